"""How long the user waits: for the window, for --help, for the first run, and for the bundled app.

Windows are timed from outside, from starting the process to painted pixels on a virtual X screen.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measure import best_seconds, duration, heading, row
from kmeans_gui import APP_NAME
from resources.packaging.build import ARCHIVE, ROOT
from resources.packaging.screen import Screen, virtual_screen, wait_for

_ROUNDS = 7
_SCRIPTS = Path(sys.executable).parent
_BARE_WINDOW = """
import pyqtgraph
app = pyqtgraph.mkQApp()
plot = pyqtgraph.PlotWidget()
plot.resize(1280, 720)
plot.show()
app.exec()
"""
_IRIS = str(ROOT / "resources/samples/iris.csv")


def run(folder: Path | None) -> None:
    _help()
    if not shutil.which("Xvfb"):
        print("\nThe window's times are left out: they need Linux with Xvfb.")
        return
    with virtual_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        _window(screen, Path(scratch, "warm"))
        _first_run(screen, Path(scratch, "first"))
        if ARCHIVE.exists():
            _bundle(screen, Path(scratch, "bundle"))
        else:
            print("\nThe bundled app is left out: ./run bundle builds it.")


def _environment(screen: Screen, home: Path) -> dict[str, str]:
    """A user whose settings and compiled kernels are in `home`."""
    places = dict.fromkeys(("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(home))
    return os.environ | places | screen.variables | {"NUMBA_CACHE_DIR": str(home / "kernels")}


def _seconds_to_paint(screen: Screen, home: Path, *command: str | Path) -> float:
    wait_for(lambda: not screen.is_painted(), "the last window to go")
    began = time.perf_counter()
    with subprocess.Popen(command, env=_environment(screen, home)) as process:
        try:
            wait_for(screen.is_painted, "a window", pause=0.005, seconds=30)
            return time.perf_counter() - began
        finally:
            process.kill()


def _help() -> None:
    def answer(*command: str | Path) -> str:
        return subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True).stderr

    ours = ("-m", "kmeans_gui.cli", "--help")
    imported = {line.split("|")[-1].strip() for line in answer("-X", "importtime", *ours).splitlines()}
    heavy = imported & {"numba", "numpy", "polars", "PySide6"}
    seconds, floor = (
        best_seconds(partial(answer, *each), _ROUNDS) for each in (ours, ("-c", "import click"))
    )
    heading(
        "`kmeans-cli --help`", "Time", "Python importing Click", "Of numba, numpy, polars and Qt it imports"
    )
    row(duration(seconds), duration(floor), ", ".join(sorted(heavy)) or "none")


def _window(screen: Screen, home: Path) -> None:
    commands = ([_SCRIPTS / "kmeans-gui"], [sys.executable, "-c", _BARE_WINDOW])
    # In turns, so that both meet the same load. The first round only warms the caches.
    _, *rounds = ([_seconds_to_paint(screen, home, *each) for each in commands] for _ in range(_ROUNDS + 1))
    ours, bare = map(median, zip(*rounds, strict=True))
    heading("Warm start to a painted window", "kmeans-gui", "Bare pyqtgraph window", "Ratio", "Target")
    row(duration(ours), duration(bare), f"{ours / bare:.2f}x", "1.5x")


def _first_run(screen: Screen, home: Path) -> None:
    heading(
        "Iris, with Run pressed the moment that it is shown",
        *("Launch", "Launch to table", "Run to moving centres", "Target"),
    )
    for launch in ("First ever (compiles)", "Later"):
        command = [sys.executable, "-m", "benchmarks.startup"]
        began = time.time()
        output = subprocess.check_output(command, env=_environment(screen, home), cwd=ROOT, timeout=180)
        shown, moving = map(float, output.split())
        row(launch, duration(shown - began), duration(moving - shown), "5 s")


def _bundle(screen: Screen, place: Path) -> None:
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(place, filter="data")
        unpacked = sum(member.size for member in archive)
    heading("The bundled app", "Archive", "Unpacked")
    row(f"{ARCHIVE.stat().st_size / 1e6:.0f} MB", f"{unpacked / 1e6:.0f} MB")

    app, home = place / APP_NAME, place / "home"
    command = [app / "kmeans-cli", "fit", _IRIS, "-k", "3"]
    fit = partial(subprocess.check_output, command, env=_environment(screen, home))
    paint = partial(_seconds_to_paint, screen, home, app / APP_NAME)
    _forget(app)
    heading("Starting the bundled app", "Launch", "To a painted window", "`kmeans-cli fit` on Iris")
    row("First (read from disk, compiles)", duration(paint()), duration(best_seconds(fit, 1)))
    row("Later", duration(median(paint() for _ in range(_ROUNDS))), duration(best_seconds(fit)))


def _forget(folder: Path) -> None:
    """Drop the files from the system's memory, as after a restart."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _play_iris() -> None:
    """The real start-up with a hasty user. Prints when Iris is shown, and when its centres first move."""
    from PySide6.QtCore import QTimer

    from kmeans_gui.ui import app
    from kmeans_gui.ui.session import Change

    create_window = app.create_window

    def watched_window() -> app.MainWindow:
        window = create_window()

        def press_run() -> None:
            print(time.time(), flush=True)
            window.menus.actions["Run"].trigger()

        def notice(change: Change) -> None:
            if change & Change.FRAME and window.playback.position > 0:
                print(time.time(), flush=True)
                window.session.changed.disconnect(notice)
                QTimer.singleShot(0, window.close)

        window.controller.opened.connect(lambda _: QTimer.singleShot(0, press_run))
        window.session.changed.connect(notice)
        return window

    app.create_window, sys.argv[1:] = watched_window, [_IRIS]
    app.main()


if __name__ == "__main__":
    _play_iris()
