"""What goes into the bundle, of all that PyInstaller finds. A file is (name in the bundle, source, kind)."""

import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

File = tuple[str, str, str]

_PROJECT = Path(__file__).resolve().parents[2] / "pyproject.toml"
_UNUSED_MODULES = (
    *(
        "_hashlib",
        "_ssl",
        "_uuid",
        "ssl",
        "curses",
        "readline",
        "sqlite3",
        "tkinter",
        "pydoc_data",
        "lib2to3",
    ),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "numpy.f2py", "pyqtgraph.opengl"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL.ImageQt"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
)
_UNUSED_FILES = re.compile(
    r"""
    /translations/ | opengl32sw | Qt6?(Network|Pdf|Qml|Quick|VirtualKeyboard)
    | /plugins/(egldevice|generic|network|tls|wayland-graphics|xcbgl)
    | /plugins/imageformats/(?!(lib)?qsvg) | virtualkeyboard
    | /plugins/platforms/(?!(lib)?q(cocoa|offscreen|wayland|windows|xcb))
    """,
    re.VERBOSE,
)
# Every Linux desktop has these, and its themes, fonts and drivers work only with its own copies.
_DESKTOP_LIBRARIES = re.compile(
    r"lib(X11|X11-xcb|xcb|dbus-1|fontconfig|freetype|gcc_s|stdc\+\+|z|zstd|wayland-\w+|g\w+-2\.0)\.so"
)
# Qt links to these without drawing through them. PyInstaller leaves them out, and a desktop may lack them.
_GL_LIBRARIES = re.compile(r"lib(EGL|GL|GLX|GLdispatch)\.so")


def distributions() -> list[metadata.Distribution]:
    """The project's run-time dependencies, and theirs."""
    waiting = tomllib.loads(_PROJECT.read_text(encoding="utf-8"))["project"]["dependencies"]
    found: dict[str, metadata.Distribution] = {}
    while waiting:
        requirement = Requirement(waiting.pop())
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            distribution = metadata.distribution(requirement.name)
            if distribution.name not in found:
                found[distribution.name] = distribution
                waiting += distribution.requires or []
    return [found[name] for name in sorted(found, key=str.lower)]


def unused_modules() -> list[str]:
    """Libraries import whatever else is installed, pandas or SciPy say, so all else is ruled out."""
    wanted = {"kmeans-gui", "pyinstaller", *(each.name for each in distributions())}
    strangers = [
        name for name, owners in metadata.packages_distributions().items() if wanted.isdisjoint(owners)
    ]
    return [*_UNUSED_MODULES, *strangers]


def used_files(binaries: list[File], datas: list[File]) -> tuple[list[File], list[File]]:
    binaries, datas = ([file for file in files if _is_used(file)] for files in (binaries, datas))
    if sys.platform != "linux":
        return binaries, datas
    binaries = _linked(binaries + _gl_libraries(binaries))
    names = {name for name, _, _ in binaries}
    return binaries, [file for file in datas if file[2] != "SYMLINK" or file[1] in names]


def _is_used(file: File) -> bool:
    return not _UNUSED_FILES.search(Path(file[0]).as_posix())


def _gl_libraries(binaries: list[File]) -> list[File]:
    gui = next(source for name, source, _ in binaries if "libQt6Gui" in name)
    linked = re.findall(r"(\S+) => (/\S+)", _output("ldd", gui))
    return [(name, source, "BINARY") for name, source in linked if _GL_LIBRARIES.match(name)]


def _linked(binaries: list[File]) -> list[File]:
    """The modules and plug-ins, and the libraries that they need beyond the desktop's own."""
    by_name = {Path(file[0]).name: file for file in binaries}
    waiting = [
        file
        for file in binaries
        if file[2] == "EXTENSION" or re.search("/plugins/|libpython|libllvmlite", file[0])
    ]
    kept = set(waiting)
    while waiting:
        name, source, _ = waiting.pop()
        if "libqgtk3" in name:  # It borrows the desktop's GTK, and Qt does without it where there is none.
            continue
        for needed in re.findall(r"NEEDED\s+(\S+)", _output("objdump", "-p", source)):
            if needed in by_name and by_name[needed] not in kept and not _DESKTOP_LIBRARIES.match(needed):
                kept.add(by_name[needed])
                waiting.append(by_name[needed])
    return sorted(kept)


def _output(*command: str) -> str:
    return subprocess.check_output(command, text=True)
