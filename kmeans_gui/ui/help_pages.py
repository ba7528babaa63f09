"""The built-in guide, and About."""

from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from kmeans_gui import APP_NAME, __version__
from kmeans_gui.tables.samples import REAL


def show_guide(parent: QWidget) -> None:
    _show(parent, "Guide", _page("guide.md"), 720, 620)


def show_about(parent: QWidget) -> None:
    samples = "\n".join(f"- **{sample.title}:** {sample.credit}" for sample in REAL)
    _show(
        parent, f"About {APP_NAME}", _page("about.md").format(version=__version__, samples=samples), 560, 480
    )


def _page(name: str) -> str:
    return (files("kmeans_gui.resources") / name).read_text(encoding="utf-8")


def _show(parent: QWidget, title: str, markdown: str, width: int, height: int) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(width, height)
    page = QTextBrowser(openLinks=False)
    page.setAccessibleName(title)
    page.document().setDocumentMargin(18)
    page.setMarkdown(markdown)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(page)
    layout.addWidget(buttons)
    dialog.show()
