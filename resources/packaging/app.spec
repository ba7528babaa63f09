# PyInstaller's recipe for Linux, Windows and macOS. build.py runs it in the staged source.
import sys
from pathlib import Path

import contents
import notices
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from kmeans_gui import APP_NAME, __version__
from kmeans_gui.workflow.launcher import MAC_ID, mac_document_types

here = Path(SPECPATH)
PROGRAMS = {APP_NAME: "start_window", "kmeans-cli": "start_command"}
ICON = {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform)
icon = ICON and str(here.parent / ICON)

found = Analysis(
    [str(here / f"{script}.py") for script in PROGRAMS.values()],
    # Views, for one, are imported by name.
    hiddenimports=collect_submodules("kmeans_gui", on_error="raise"),
    datas=collect_data_files("kmeans_gui.resources"),
    # Compiled kernels are checked against their source, which stays the same when the folder moves.
    module_collection_mode={"kmeans_gui": "pyz+py"},
    excludes=contents.unused_modules(),
    runtime_hooks=[str(here / "environment.py")],
)
binaries, datas = contents.used_files(found.binaries, found.datas)
modules = PYZ(found.pure)


def program(name):
    others = set(PROGRAMS.values()) - {PROGRAMS[name]}
    scripts = [script for script in found.scripts if script[0] not in others]
    return EXE(
        modules, scripts, name=name, icon=icon, console=name != APP_NAME, exclude_binaries=True, upx=False
    )


folder = COLLECT(*map(program, PROGRAMS), binaries, datas, name=APP_NAME, upx=False)
licences = notices.text(binaries)
(Path(folder.name) / notices.NAME).write_text(licences, encoding="utf-8")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        [(notices.NAME, str(Path(folder.name) / notices.NAME), "DATA")],
        name=f"{APP_NAME}.app",
        icon=icon,
        version=__version__,
        bundle_identifier=MAC_ID,
        info_plist={
            "CFBundleExecutable": APP_NAME,
            "CFBundleDocumentTypes": mac_document_types(),
            "LSBackgroundOnly": False,  # PyInstaller would infer it from the command line's console.
            "NSHighResolutionCapable": True,
        },
    )
