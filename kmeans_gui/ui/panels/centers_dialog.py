"""Starting centres, typed as numbers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from kmeans_gui.errors import StudioError
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.widgets import Notice, Text, described
from kmeans_gui.workflow.typed_centers import centers_as_text, parse_centers


class CentersDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        assert session.dataset
        self._session = session
        self._names = session.dataset.prepared.encoding.names
        self.setWindowTitle("Starting centres")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(460, 280)
        hint = Text()
        hint.summarise(
            ["One centre a line, in the file's units, with a number for each of:", ", ".join(self._names)],
            400,
        )
        self.editor = described(QPlainTextEdit(tabChangesFocus=True), "Centres", "One centre a line.")
        self.editor.setPlainText(centers_as_text(session.recipe.start_centers or ()))
        self.editor.setPlaceholderText(
            ", ".join(f"{number + 1}.5" for number in range(min(len(self._names), 9)))
        )
        self.problem = Notice()
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (hint, self.editor, self.problem, buttons):
            layout.addWidget(widget)

    def accept(self) -> None:
        try:
            self._session.place_centers(parse_centers(self.editor.toPlainText(), len(self._names)))
        except StudioError as problem:
            self.problem.say(str(problem))
        else:
            super().accept()
