import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from kmeans_gui import __version__
from kmeans_gui.errors import StudioError
from kmeans_gui.workflow.launcher import install_launcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="would change this user's real menu")
needs_desktop_tools = pytest.mark.skipif(
    not all(map(shutil.which, ["gio", "update-desktop-database", "update-mime-database"])),
    reason="needs gio, desktop-file-utils and shared-mime-info",
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return tmp_path / "HOME"


@pytest.fixture
def entry(tmp_path):
    return tmp_path / "XDG_DATA_HOME/applications/kmeans-studio.desktop"


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def pretend_frozen(monkeypatch, folder):
    """An app that prints its arguments, one a line."""
    folder.mkdir()
    program = folder / "K-Means Studio"
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))


@needs_desktop_tools
@pytest.mark.parametrize(
    "folder", ["apps", "my apps é", 'it\'s "$HOME" `id` \\ ;', "100%f a=b", "two\nlines"]
)
def test_the_entry_is_valid_and_hands_a_file_to_the_app(tmp_path, monkeypatch, entry, folder):
    pretend_frozen(monkeypatch, tmp_path / folder)
    table = tmp_path / "sales $1 'new'.csv"
    table.touch()
    assert "Open with" in install_launcher()
    assert output_of("desktop-file-validate", entry) == ""
    assert output_of("gio", "launch", entry, table) == f"{table}\n"


@needs_desktop_tools
def test_tables_gain_open_with_and_keep_their_default(tmp_path):
    applications = tmp_path / "XDG_DATA_DIRS/applications"
    applications.mkdir()
    (applications / "sheets.desktop").write_text(
        "[Desktop Entry]\nType=Application\nName=Sheets\nExec=true %f\nMimeType=text/csv;\n"
    )
    output_of("update-desktop-database", applications)
    for _ in range(2):
        install_launcher()
        default, *others = output_of("gio", "mime", "text/csv").splitlines()
        assert default.endswith("sheets.desktop")
        assert "\tkmeans-studio.desktop" in others


@needs_desktop_tools
def test_a_project_opens_in_the_app(tmp_path):
    install_launcher()
    project = Path(shutil.make_archive(tmp_path / "work", "zip", tmp_path / "HOME")).rename(
        tmp_path / "a.kmeans"
    )
    kind = output_of("gio", "info", "-a", "standard::content-type", project).split()[-1]
    assert output_of("gio", "mime", kind).splitlines()[0].endswith("kmeans-studio.desktop")


def test_tables_are_not_claimed_where_their_default_cannot_be_kept(tmp_path, monkeypatch, entry):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs gio" in install_launcher()
    assert "MimeType=application/x-kmeans-studio-project;\n" in entry.read_text()
    assert "<svg" in (tmp_path / "XDG_DATA_HOME/icons/hicolor/scalable/apps/kmeans-studio.svg").read_text()


def test_a_folder_that_cannot_be_made_is_named(entry):
    entry.parent.touch()
    with pytest.raises(StudioError, match=r"Cannot add the launcher.*applications"):
        install_launcher()


def test_the_mac_launcher_starts_this_install_whatever_lies_in_the_current_folder(
    tmp_path, monkeypatch, home
):
    monkeypatch.setattr(sys, "platform", "darwin")
    install_launcher()
    install_launcher()
    contents = home / "Applications/K-Means Studio.app/Contents"
    description = plistlib.loads((contents / "Info.plist").read_bytes())
    (tmp_path / "argparse.py").write_text("raise SystemExit(3)")
    program = contents / "MacOS" / description["CFBundleExecutable"]
    assert output_of(program, "--version", cwd=tmp_path).strip() == __version__
    with Image.open(contents / "Resources" / description["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"


def test_the_mac_launcher_never_replaces_the_full_app(monkeypatch, home):
    monkeypatch.setattr(sys, "platform", "darwin")
    contents = home / "Applications/K-Means Studio.app/Contents"
    (contents / "MacOS").mkdir(parents=True)
    (contents / "MacOS/K-Means Studio").touch()
    with pytest.raises(StudioError, match="another copy"):
        install_launcher()
    assert not (contents / "Info.plist").exists()


def test_what_windows_says_about_a_failure_reaches_the_user(tmp_path, monkeypatch):
    powershell = tmp_path / "powershell"
    powershell.write_text('#!/bin/sh\necho "No shortcut to $LINK_PROGRAM\nAt line 4" >&2; exit 1\n')
    powershell.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(StudioError, match=r"No shortcut to .*pythonw\.exe$"):
        install_launcher()
