"""The standard questions: which file, and whether to save first."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from kmeans_gui import APP_NAME
from kmeans_gui.tables.options import EXTENSIONS
from kmeans_gui.ui import preferences
from kmeans_gui.workflow.project import SUFFIX

Button = QMessageBox.StandardButton


def ask_open_path(parent: QWidget, title: str) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in (*EXTENSIONS, SUFFIX))
    filters = f"Tables and projects ({patterns});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, _folder("open_folder"), filters)
    return _chosen("open_folder", name)


def ask_save_path(parent: QWidget, title: str, suggested_name: str, formats: dict[str, str]) -> Path | None:
    """`formats` maps a format's name to its suffix, which is added where the user types none."""
    suffixes = {f"{name} (*{suffix})": suffix for name, suffix in formats.items()}
    dialog = QFileDialog(parent, title, _folder("save_folder"), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that its question about overwriting is about the real name.
    dialog.setDefaultSuffix(next(iter(formats.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(suggested_name)
    name = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _chosen("save_folder", name)


def ask_to_save(parent: QWidget, what: str) -> QMessageBox.StandardButton:
    question = f"Save your work as a project?\n\n{what} will be lost otherwise."
    return QMessageBox.question(
        parent, APP_NAME, question, Button.Save | Button.Discard | Button.Cancel, Button.Save
    )


def start_in(folder: Path) -> None:
    """Have the dialogs open beside a file, also one that was dropped or given on the command line."""
    preferences.remember("open_folder", str(folder))


def _folder(key: str) -> str:
    return preferences.text(key) or preferences.text("open_folder") or str(Path.home())


def _chosen(key: str, name: str) -> Path | None:
    if not name:
        return None
    preferences.remember(key, str(Path(name).parent))
    return Path(name)
