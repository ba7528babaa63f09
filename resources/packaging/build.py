"""Builds the double-click app for this system, and packs it as an archive in dist/."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from kmeans_gui import APP_NAME, __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD, DIST = ROOT / "build" / "bundle", ROOT / "dist"

_SYSTEM, _SUFFIX = {"win32": ("windows", ".zip"), "darwin": ("macos", ".zip")}.get(
    sys.platform, ("linux", ".tar.xz")
)
ARCHIVE = DIST / f"kmeans-studio-{__version__}-{_SYSTEM}-{platform.machine().lower()}{_SUFFIX}"
FOLDER_NAME = f"{APP_NAME}.app" if sys.platform == "darwin" else APP_NAME


def stage() -> Path:
    """The package laid out as in a wheel: PyInstaller cannot see into an editable install."""
    source = BUILD / "source"
    shutil.rmtree(source, ignore_errors=True)
    unwanted = shutil.ignore_patterns("__pycache__", HERE.name)
    shutil.copytree(ROOT / "kmeans_gui", source / "kmeans_gui", ignore=unwanted)
    shutil.copytree(ROOT / "resources", source / "kmeans_gui" / "resources", ignore=unwanted)
    return source


def freeze(source: Path) -> Path:
    folders = ("--workpath", BUILD / "work", "--distpath", BUILD)
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *folders, HERE / "app.spec"],
        cwd=source,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(source), str(HERE)])},
        check=True,
    )
    return BUILD / FOLDER_NAME


def pack(folder: Path) -> None:
    draft = BUILD / ARCHIVE.name
    if sys.platform == "darwin":  # ditto keeps the links and the signature.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, draft], check=True)
    elif sys.platform == "win32":
        shutil.make_archive(str(draft.with_suffix("")), "zip", folder.parent, folder.name)
    else:
        with tarfile.open(draft, "w:xz", preset=2) as archive:
            archive.add(folder, folder.name, filter=_readable_by_all)
    DIST.mkdir(exist_ok=True)
    shutil.move(draft, ARCHIVE)


def _readable_by_all(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if entry.mode & 0o100 else 0o644
    entry.mode, entry.uid, entry.gid, entry.uname, entry.gname = mode, 0, 0, "", ""
    return entry


if __name__ == "__main__":
    argparse.ArgumentParser(prog="./run bundle", description=__doc__).parse_args()
    print("Freezing the app; this takes a few minutes...", flush=True)
    pack(freeze(stage()))
    print(f"Wrote {ARCHIVE} ({ARCHIVE.stat().st_size / 1e6:.0f} MB).")
