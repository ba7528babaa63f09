"""Assigning new rows, from a file or typed in, to the clusters on screen."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from kmeans_gui.errors import ReadError, StudioError
from kmeans_gui.plurals import count
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.table import Table
from kmeans_gui.ui import dialogs, theme
from kmeans_gui.ui.exports import TABLE_FORMATS
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.import_dialog import ImportDialog
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Choice, Notice, Text, button, described
from kmeans_gui.workflow.prediction import (
    Prediction,
    export_prediction,
    findings,
    predict,
    typed_fields,
    typed_table,
)
from kmeans_gui.workflow.sources import named_table

_MOST_FIELDS = 100
_LONGEST_LABEL = 160  # pixels


class PredictDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Assign new rows")
        self.panel = NewRows(session, self.close)
        QVBoxLayout(self).addWidget(self.panel)
        self.panel.assign_button.setDefault(True)  # Counts only once the button is in the dialog.
        self.resize(340, 520)
        if parent:  # Over the side panels, to leave the plot in sight.
            self.move(parent.geometry().topRight() + QPoint(-self.width() - 12, 50))


class NewRows(Follower):
    follows = Change.RESULT | Change.NEW_ROWS

    def __init__(self, session: Session, close: Callable[[], object]) -> None:
        super().__init__(session)
        self.form = RowForm()
        self.open_button = button(
            "&Open a file…", "Assign every row of a table. Columns match by name.", self._open
        )
        self.assign_button = button(
            "&Assign", "Find the nearest cluster for the row typed above.", self._assign
        )
        self.export_button = button("&Export…", "Write the new rows with their clusters.", self._export)
        self.clear_button = button("C&lear", "Take the new rows out of the plots.", self._clear)
        self.message, self.problem = Text(), Notice()
        self.counts = described(QListWidget(), "New rows by cluster", "How many new rows each cluster got.")
        self.counts.setMaximumHeight(110)
        self.counts.setIconSize(QSize(14, 14))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(
            Text(
                "New rows join the nearest cluster, and show in the plots. The clusters stay as they are.",
                muted=True,
            )
        )
        layout.addLayout(_row(self.open_button, None))
        layout.addSpacing(8)
        layout.addWidget(Text("Or type one row", bold=True))
        layout.addWidget(self.form, 1)
        layout.addLayout(_row(None, self.assign_button))
        layout.addSpacing(8)
        layout.addWidget(self.problem)
        layout.addWidget(self.message)
        layout.addWidget(self.counts)
        layout.addStretch()
        layout.addLayout(_row(self.export_button, self.clear_button, None, button("Close", "", close)))

    def refresh(self, change: Change) -> None:
        result, prediction = self.session.result, self.session.prediction
        self.form.ask_for(typed_fields(result) if result else {})
        for first, second in pairwise((self.open_button, *self.form.fields.values(), self.assign_button)):
            self.setTabOrder(first, second)
        self.open_button.setEnabled(result is not None)
        self.assign_button.setEnabled(bool(self.form.fields))
        self.export_button.setEnabled(prediction is not None)
        self.clear_button.setEnabled(prediction is not None)
        self.counts.clear()
        self.counts.setVisible(prediction is not None and prediction.table.n_rows > 1)
        if not (result and prediction):
            self._say("" if result else "There are no clusters yet. Press Run first.")
            return
        self._say("\n".join(findings(result, prediction)))
        for index, (name, size) in enumerate(zip(result.names, prediction.sizes.tolist(), strict=True)):
            if size:
                self.counts.addItem(QListWidgetItem(theme.swatch(index), f"{name}: {count(size, 'row')}"))

    def open_file(self, path: Path, options: ReadOptions | None = None) -> None:
        def on_problem(problem: StudioError) -> None:
            self._complain(problem)
            if isinstance(problem, ReadError):
                dialog = ImportDialog(self.session, path, options or ReadOptions(), str(problem), self)
                dialog.accepted.connect(lambda: self.open_file(path, dialog.options))
                dialog.finished.connect(dialog.deleteLater)
                dialog.open()

        self._predict(lambda job: named_table(str(path), options or ReadOptions(), job), on_problem)

    def _open(self) -> None:
        if path := dialogs.ask_open_path(self, "Open new rows"):
            self.open_file(path)

    def _assign(self) -> None:
        if result := self.session.result:
            cells = self.form.cells()
            self._predict(lambda _: typed_table(result, cells), self._complain)

    def _predict(self, read: Callable[[Job], Table], on_problem: Callable[[StudioError], None]) -> None:
        session, result = self.session, self.session.result
        if result is None:
            return

        session.update(prediction=None)  # An earlier answer must not pass for the answer to these rows.

        def show(prediction: Prediction) -> None:
            if session.result and session.result.fit is result.fit:
                session.update(prediction=prediction)

        task = Task(lambda job: predict(result, read(job), job), show, on_problem, label="Assigning new rows")
        session.jobs.submit(self, task)

    def _export(self) -> None:
        result, prediction = self.session.result, self.session.prediction
        if not (result and prediction):
            return
        name = f"{Path(prediction.table.name).stem}-clusters.csv"
        if path := dialogs.ask_save_path(self, "Export new rows", name, TABLE_FORMATS):
            task = Task(
                lambda job: export_prediction(result, prediction, path, job),
                self._say,
                self._complain,
                label=f"Writing {path.name}",
                must_finish=True,
            )
            self.session.jobs.submit(path, task, supersede=False)

    def _clear(self) -> None:
        self.session.jobs.drop(self)
        self.session.update(prediction=None)

    def _say(self, text: str) -> None:
        self.problem.say("")
        self.message.say(text)

    def _complain(self, problem: StudioError) -> None:
        self.problem.say(str(problem))


class RowForm(QScrollArea):
    """A field for each clustered column. What was typed stays while the columns do."""

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fields: dict[str, QLineEdit | Choice] = {}
        self._asked: dict[str, str | tuple[str, ...]] = {}

    def ask_for(self, columns: dict[str, str | tuple[str, ...]]) -> None:
        """Each column has an example of a number, or its categories."""
        if columns == self._asked:
            return
        self._asked, page = columns, QWidget()
        layout = QFormLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        self.fields = (
            {} if len(columns) > _MOST_FIELDS else {name: _field(name, columns[name]) for name in columns}
        )
        for name, field in self.fields.items():
            label = Text(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _LONGEST_LABEL))
            label.setWordWrap(False)
            layout.addRow(label, field)
        if len(columns) > _MOST_FIELDS:
            layout.addRow(Text(f"{len(columns):,} columns are too many to type. Open a file.", muted=True))
        self.setWidget(page)
        self.setMaximumHeight(page.sizeHint().height())

    def cells(self) -> dict[str, str]:
        return {
            name: field.text() if isinstance(field, QLineEdit) else field.currentText()
            for name, field in self.fields.items()
        }


def _field(name: str, hint: str | tuple[str, ...]) -> QLineEdit | Choice:
    if isinstance(hint, tuple):
        return Choice(name, name, {category: category for category in hint})
    return described(QLineEdit(placeholderText=f"such as {hint}"), name, f"{name}, in the file's units")


def _row(*widgets: QWidget | None) -> QHBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout
