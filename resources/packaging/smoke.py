"""Proves the archive in dist/ as a stranger would meet it: unpacked elsewhere, read-only, with no Python.

The command line is checked on every system. On Linux the window is too, by real keys on a virtual screen,
and as the user `nobody` if this runs as root.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from build import ARCHIVE, FOLDER_NAME, ROOT
from screen import Screen, virtual_screen, wait_for

from kmeans_gui import APP_NAME
from kmeans_gui.ui.tabs import VIEWS

_IRIS_SIZES = {"1": 62, "2": 50, "3": 38}
_MARKS = {"picture.png": b"IDAT", "picture.svg": b"<svg", "animation.gif": b"GIF89a", "report.html": b"<svg"}
_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def check(is_true: object, claim: str) -> None:
    if not is_true:
        sys.exit(f"FAILED  {claim}")
    print(f"ok      {claim}", flush=True)


class Stranger:
    """A user with an empty home, and the unpacked app."""

    def __init__(self, archive: Path, place: Path) -> None:
        self.home, self._install = place / "home", place / "unpacked here"
        self.home.mkdir()
        self._unpack(archive)
        if _IS_ROOT:
            place.chmod(0o755)
            shutil.chown(self.home, "nobody")

    def _unpack(self, archive: Path) -> None:
        self._install.mkdir()
        if sys.platform == "win32":
            shutil.unpack_archive(archive, self._install)
        else:
            subprocess.run(["tar", "-xf", archive, "-C", self._install], check=True)
            subprocess.run(["chmod", "-R", "a-w", self._install / FOLDER_NAME], check=True)

    def move_app(self) -> None:
        self._install = self._install.rename(self._install.with_name("moved é"))

    def kernels(self) -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in self.home.glob("**/kernels/*")}

    @contextmanager
    def running(self, program: str, *arguments: str, **variables: str) -> Iterator[subprocess.Popen]:
        folder = self._install / FOLDER_NAME / ("Contents/MacOS" if sys.platform == "darwin" else "")
        variables |= {"HOME": str(self.home), "PATH": str(self.home), "LANG": "C.UTF-8"}
        if sys.platform == "win32":
            variables = {**os.environ, **variables, "NUMBA_CACHE_DIR": str(self.home / "kernels")}
        user = {"user": "nobody", "group": 65534, "extra_groups": []} if _IS_ROOT else {}
        options = {"cwd": self.home, "env": variables, "stdout": subprocess.DEVNULL, **user}
        with subprocess.Popen([folder / program, *arguments], **options) as process:
            try:
                yield process
                status = process.wait(180)
            finally:
                process.kill()
                for log in self.home.rglob("*.log"):
                    sys.exit(f"FAILED  {program} logged an error:\n{log.read_text(encoding='utf-8')}")
        check(status == 0, f"{' '.join([program, *arguments])} exits with 0")

    def command(self, line: str) -> None:
        with self.running("kmeans-cli", *line.split()):
            pass

    def check_labels(self, name: str) -> None:
        with (self.home / name).open(encoding="utf-8-sig", newline="") as file:
            sizes = Counter(row["cluster"] for row in csv.DictReader(file))
        check(sizes == _IRIS_SIZES, f"{name} has clusters of 62, 50 and 38 rows (found {dict(sizes)})")


def export(screen: Screen, keys: str, title: str, target: Path) -> None:
    def dialog_opens() -> list[str]:
        """The keys do nothing until there is a result."""
        return screen.find(title) or screen.press(keys) or []

    wait_for(dialog_opens, f"the dialog {title}", pause=1)
    screen.focus(title)
    screen.press("ctrl+a")
    screen.type(str(target))
    screen.press("Return")
    wait_for(target.exists, target.name)
    screen.focus(f". {APP_NAME}$")


def work_the_window(user: Stranger, screen: Screen) -> None:
    with user.running(APP_NAME, **screen.variables):
        screen.focus(f"^{APP_NAME}$")
        wait_for(screen.is_painted, "the window to be painted")
        screen.press("alt+s", "Return")  # The first of the samples.
        screen.focus(f"^Iris.* {APP_NAME}$")
        screen.press("ctrl+r")
        export(screen, "ctrl+e", "Export labels", user.home / "labels.csv")
        screen.press("ctrl+q")
    user.check_labels("labels.csv")


def tour_the_window(user: Stranger, screen: Screen) -> None:
    """Modules that load on first use are the ones that a bundle is apt to lack."""
    with user.running(APP_NAME, "iris.kmeans", **screen.variables):
        screen.focus(f"^iris.kmeans.* {APP_NAME}$")
        screen.press(*(f"ctrl+{number}" for number in range(len(VIEWS), 0, -1)))
        export(screen, "ctrl+p", "Export picture", user.home / "picture.png")
        export(screen, "ctrl+p", "Export picture", user.home / "picture.svg")
        export(screen, "ctrl+shift+e", "Export report", user.home / "report.html")
        screen.press("alt+f")
        export(screen, "n", "Export animation", user.home / "animation.gif")
        screen.press("ctrl+q")
    for name, mark in _MARKS.items():
        check(mark in (user.home / name).read_bytes(), f"{name} is what its name says")


def work_the_command_line(user: Stranger) -> None:
    shutil.copyfile(ROOT / "resources/samples/iris.csv", user.home / "iris.csv")
    (user.home / "iris.csv").chmod(0o644)
    user.command("fit iris.csv -k 3 -o iris.xlsx --save iris.kmeans --report iris.html")
    check("<svg" in (user.home / "iris.html").read_text(encoding="utf-8"), "the report has figures")
    user.command("fit iris.xlsx -k 3 --labels-only -o from-workbook.csv")
    user.check_labels("from-workbook.csv")
    user.command("fit iris.csv -k 3 --metric gaussian -o iris.parquet")
    user.command("predict iris.kmeans iris.csv -o assigned.csv")
    user.check_labels("assigned.csv")
    user.command("sweep iris.parquet -k 2..4")


def check_kernels_are_kept(user: Stranger) -> None:
    before = user.kernels()
    user.move_app()
    user.command("fit iris.csv -k 3 -o again.csv")
    check(before and user.kernels() == before, "nothing is compiled again, even after the app has moved")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run smoke", description=__doc__)
    parser.add_argument("archive", nargs="?", type=Path, default=ARCHIVE)
    archive = parser.parse_args().archive
    if not archive.is_file():
        parser.error(f"there is no {archive}; ./run bundle builds it")
    with tempfile.TemporaryDirectory() as place:
        user = Stranger(archive, Path(place))
        if sys.platform == "linux":
            with virtual_screen() as screen:
                work_the_window(user, screen)
                first = user.kernels().items()
                work_the_command_line(user)
                tour_the_window(user, screen)
            check(first and first <= user.kernels().items(), "later starts reuse the first one's kernels")
        else:
            work_the_command_line(user)
        check_kernels_are_kept(user)


if __name__ == "__main__":
    main()
