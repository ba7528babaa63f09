"""Puts the app in the desktop's application menu, for this user alone."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import platformdirs

from kmeans_gui import APP_NAME, __version__
from kmeans_gui.errors import FileError, StudioError
from kmeans_gui.files import replacing
from kmeans_gui.tables.options import EXTENSIONS
from kmeans_gui.workflow.project import SUFFIX

APP_ID = "kmeans-studio"
MAC_ID = f"app.{APP_ID}"

_SUMMARY = "Find the groups in a table"
_PROJECT_TYPE = f"application/x-{APP_ID}-project"
_TABLE_TYPES = (
    "text/csv",
    "text/tab-separated-values",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "application/vnd.ms-excel",
    "application/vnd.ms-excel.sheet.macroEnabled.12",
    "application/vnd.ms-excel.sheet.binary.macroEnabled.12",
    "application/vnd.oasis.opendocument.spreadsheet",
    "application/vnd.apache.parquet",
)
_MIME_PACKAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_PROJECT_TYPE}">
    <comment>{APP_NAME} project</comment>
    <icon name="{APP_ID}"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet"><glob pattern="*.parquet"/></mime-type>
</mime-info>
"""
# The values arrive in the environment, so that no path is ever read as PowerShell.
_SHORTCUT_SCRIPT = """
$ErrorActionPreference = 'Stop'
$path = Join-Path ([Environment]::GetFolderPath('Programs')) $env:LINK_NAME
$link = (New-Object -ComObject WScript.Shell).CreateShortcut($path)
$link.TargetPath = $env:LINK_PROGRAM
$link.Arguments = $env:LINK_ARGUMENTS
$link.IconLocation = $env:LINK_ICON
$link.Description = $env:LINK_SUMMARY
$link.Save()
"""


def install_launcher() -> str:
    """Add the entry, or point it at this copy of the app. Returns a sentence for the status bar."""
    install = {"win32": _add_to_start_menu, "darwin": _add_to_applications}.get(sys.platform, _add_to_menu)
    try:
        return install()
    except OSError as error:
        raise FileError(
            f"Cannot add the launcher: {error.filename}: {error.strerror}. Check that you may write there."
        ) from error


def mac_document_types() -> list[dict[str, object]]:
    """For an Info.plist: projects are ours, and tables only get an entry under Open With."""
    kinds = (
        (f"{APP_NAME} project", (SUFFIX,), "Editor", "Owner"),
        ("Table", EXTENSIONS, "Viewer", "Alternate"),
    )
    return [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in suffixes],
            "CFBundleTypeRole": role,
            "LSHandlerRank": rank,
        }
        for name, suffixes, role, rank in kinds
    ]


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    python = str(Path(sys.executable).with_name("pythonw.exe")) if sys.platform == "win32" else sys.executable
    return [python, "-P", "-m", "kmeans_gui"]  # -P: a numpy.py beside the user's table is not imported.


def _icon(suffix: str) -> Path:
    return Path(str(files("kmeans_gui.resources") / f"icon{suffix}"))


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)


def _call(*command: str | Path, **variables: str) -> str:
    done = subprocess.run(
        command,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode:
        cause = done.stderr.strip().partition("\n")[0]
        raise StudioError(f"Cannot add the launcher, because {command[0]} failed: {cause}")
    return done.stdout


def _add_to_menu() -> str:
    """Linux, and other desktops that follow freedesktop.org."""
    data, entry = platformdirs.user_data_path(), f"{APP_ID}.desktop"
    # Where nobody has chosen a default, the user's own entries outrank the system's, so ours would
    # take over every table. Tables are claimed only where gio can hand them back.
    table_types = _TABLE_TYPES if shutil.which("gio") and shutil.which("update-desktop-database") else ()
    defaults = {kind: _default_for(kind) for kind in table_types}
    _write(data / "icons/hicolor/scalable/apps" / f"{APP_ID}.svg", _icon(".svg").read_bytes())
    _write(data / "mime/packages" / f"{APP_ID}.xml", _MIME_PACKAGE.encode())
    _write(data / "applications" / entry, os.fsencode(_desktop_entry((_PROJECT_TYPE, *table_types))))
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            _call(tool, data / folder)
    for kind, default in defaults.items():
        if default and _default_for(kind) != default:
            _call("gio", "mime", kind, default)
    if not table_types:
        return f"Added {APP_NAME} to the application menu. “Open with” needs gio and desktop-file-utils."
    return f"Added {APP_NAME} to the application menu, and to “Open with” for tables and projects."


def _default_for(kind: str) -> str | None:
    found = re.match(r"Default application for \S+ (.+)", _call("gio", "mime", kind, LC_ALL="C"))
    return found[1] if found else None


def _desktop_entry(types: tuple[str, ...]) -> str:
    command = _command()
    # GLib looks for the program before it turns %% back into %, so such a path cannot come first.
    words = ["/bin/sh", "-c", 'exec "$0" "$@"', *command] if re.search("[%=]", command[0]) else command
    values = {
        "Type": "Application",
        "Name": APP_NAME,
        "GenericName": "Cluster analysis",
        "Comment": _SUMMARY,
        "Icon": APP_ID,
        "TryExec": command[0],  # The entry disappears with the app.
        "Exec": " ".join([*map(_exec_word, words), "%f"]),
        "Categories": "Science;Math;DataVisualization;",
        "Keywords": "kmeans;cluster;segment;statistics;",
        "MimeType": "".join(f"{kind};" for kind in types),
        "StartupWMClass": APP_NAME,
    }
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
    return "[Desktop Entry]\n" + "".join(f"{key}={text.translate(escapes)}\n" for key, text in values.items())


def _exec_word(word: str) -> str:
    if re.fullmatch(r"[\w/.-]+", word):
        return word
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _add_to_start_menu() -> str:
    program, *arguments = _command()
    _call(
        *("powershell", "-NoProfile", "-NonInteractive", "-Command", _SHORTCUT_SCRIPT),
        LINK_NAME=f"{APP_NAME}.lnk",
        LINK_PROGRAM=program,
        LINK_ARGUMENTS=subprocess.list2cmdline(arguments),
        LINK_ICON=f"{_icon('.ico')},0",
        LINK_SUMMARY=_SUMMARY,
    )
    return f"Added {APP_NAME} to the Start menu."


def _add_to_applications() -> str:
    if getattr(sys, "frozen", False):
        return f"{APP_NAME} is an app already: drag it into the Applications folder."
    app = Path.home() / "Applications" / f"{APP_NAME}.app"
    script = app / "Contents/MacOS" / APP_ID
    if any(app.glob("Contents/MacOS/*")) and not script.exists():
        raise FileError(f"{app} is another copy of the app. Use that one, or remove it first.")
    description = {
        "CFBundleName": APP_NAME,
        "CFBundleIdentifier": f"{MAC_ID}.launcher",
        "CFBundleShortVersionString": __version__,
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": "icon.icns",
    }
    _write(script, os.fsencode(f'#!/bin/sh\nexec {shlex.join(_command())} "$@"\n'))
    script.chmod(0o755)
    _write(app / "Contents/Resources/icon.icns", _icon(".icns").read_bytes())
    _write(app / "Contents/Info.plist", plistlib.dumps(description))
    return f"Added {APP_NAME} to {app.parent}."
