"""The licence notices of everything in the bundle, as one text file."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from contents import File, distributions

NAME = "LICENCES.txt"

Notice = tuple[str, str]  # title, text

_HERE = Path(__file__).resolve().parent
_QT = """\
Copyright (C) The Qt Company Ltd. and other contributors. Used under the GNU Lesser General Public
License, version 3, which is given below with the GNU General Public License that it amends.
The libraries are unchanged and linked dynamically; you may replace them, in the PySide6 and shiboken6
folders, with builds of your own.

Source: https://download.qt.io/official_releases/qt/ and https://download.qt.io/official_releases/QtForPython/
Code of others within Qt, and its notices: https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


def text(binaries: list[File]) -> str:
    notices = [
        ("K-Means Studio", _read(_HERE.parents[1] / "LICENSE")),
        (f"Python {platform.python_version()}", _python_licence()),
        (f"Qt, PySide6 and Shiboken {metadata.version('shiboken6')}", _QT),
        *(
            notice
            for each in (*distributions(), metadata.distribution("pyinstaller"))
            for notice in _of(each)
        ),
        *_of_system(binaries),
        *((path.stem, _read(path)) for path in sorted((_HERE / "licences").iterdir())),
    ]
    rule = "=" * 79
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{body.strip()}\n" for title, body in notices)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return _read(Path(folder, "LICENSE.txt"))


def _of(distribution: metadata.Distribution) -> Iterator[Notice]:
    title = f"{distribution.name} {distribution.version}"
    for file in distribution.files or ():
        if re.search(r"\.dist-info/(licenses/|LICEN|COPYING|NOTICE)", str(file)):
            yield f"{title}: {'/'.join(file.parts[1:])}", _read(file.locate())
        elif file.name.endswith(".cyclonedx.json"):
            crates = json.loads(_read(file.locate()))["components"]
            yield f"{title}: the Rust libraries within it", "\n".join(map(_crate_line, crates))


def _crate_line(crate: dict) -> str:
    terms = ", ".join(licence.get("expression", "") for licence in crate.get("licenses", ()))
    return f"{crate['name']} {crate['version']} ({terms}) {crate.get('author', '')}".strip()


def _of_system(binaries: list[File]) -> Iterator[Notice]:
    """The libraries taken from the Linux system that makes the build."""
    if sys.platform != "linux":
        return
    sources = [
        Path(source).resolve() for name, source, _ in binaries if re.match(r"lib(?!python)[^/]+$", name)
    ]
    if not shutil.which("dpkg-query"):
        print(
            f"Add the notices of these to {NAME} by hand:", *(path.name for path in sources), file=sys.stderr
        )
        return
    search = ["dpkg-query", "--search", *(f"*/{path.name}" for path in sources)]
    owners = subprocess.run(search, stdout=subprocess.PIPE, text=True).stdout
    for package in sorted(set(re.findall(r"^[\w.+-]+(?=:)", owners, re.MULTILINE))):
        yield package, _read(Path("/usr/share/doc", package, "copyright"))
