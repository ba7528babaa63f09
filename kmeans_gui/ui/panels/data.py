"""Which columns are clustered, and why."""

from PySide6.QtCore import QAbstractTableModel, QSize, Qt, Slot
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import (
    QApplication,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QTreeView,
    QVBoxLayout,
)

from kmeans_gui.ui import theme
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.views.listing import ROOT, Index, Role
from kmeans_gui.ui.widgets import Choice, Notice, Paragraph, Text, described, flat_button, tooltip
from kmeans_gui.workflow.wording import MISSING_NAMES, count


class ColumnList(QAbstractTableModel):
    """A row for each of the table's columns: a tick with its name, and the reason for its role."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.reload()

    def reload(self) -> None:
        self.beginResetModel()
        self._columns = self._session.table.columns if self._session.table else ()
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        column, flags = self._columns[index.row()], Qt.ItemFlag.ItemIsEnabled
        return (
            flags | Qt.ItemFlag.ItemIsUserCheckable if column.is_numeric or column.can_be_category else flags
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        name, selection = self._columns[index.row()].name, self._session.selection
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self._reason(name) if index.column() else name
        if role == Role.ToolTipRole:
            return tooltip(f"{name}\n{self._reason(name)}")
        if role == Role.SizeHintRole:
            return QSize(0, QFontMetrics(QApplication.font()).height() + 6) if index.column() else None
        if role == Role.CheckStateRole and index.column() == 0:
            return (
                Qt.CheckState.Checked if selection and name in selection.features else Qt.CheckState.Unchecked
            )
        if role == Role.ForegroundRole and (index.column() or not self._can_tick(index)):
            return QColor(theme.current().muted)
        return None

    def toggle(self, index: Index) -> None:
        selection, name = self._session.selection, self._columns[index.row()].name
        if selection and self._can_tick(index):
            self.tick({*selection.features} ^ {name})

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        self.toggle(index)
        return True

    def tick(self, names: set[str]) -> None:
        """Cluster just these columns. The reference is never one of them, so it makes way."""
        assert self._session.selection
        reference = self._session.selection.reference
        features = tuple(column.name for column in self._columns if column.name in names)
        self._session.change_selection(features=features, reference=None if reference in names else reference)

    def _can_tick(self, index: Index) -> bool:
        return bool(self.flags(index) & Qt.ItemFlag.ItemIsUserCheckable)

    def _reason(self, name: str) -> str:
        selection, proposal = self._session.selection, self._session.proposal
        if not selection or not proposal:
            return ""
        if name == selection.reference:
            return (
                proposal.reasons.get(name, "") if name == proposal.selection.reference else "your reference"
            )
        if (name in selection.features) != (name in proposal.selection.features):
            return "your choice"
        return "not used" if name == proposal.selection.reference else proposal.reasons.get(name, "")


class DataPanel(Follower):
    follows = Change.TABLE | Change.CHOICES | Change.THEME

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.summary = Text(muted=True)
        self.model = ColumnList(session)
        self.columns = self._column_view()
        self.reference = Choice(
            "Reference",
            "Known classes, such as the species. They are never clustered; the result is compared with them.",
        )
        self.reference.activated.connect(self._choose_reference)
        self.missing = Choice(
            "Missing cells",
            "A row that is left out gets no cluster, but stays in the export.",
            MISSING_NAMES,
        )
        self.missing.activated.connect(lambda: session.change_selection(missing=self.missing.value))
        self.notes, self.problem = Paragraph(muted=True), Notice()

        top = QHBoxLayout()
        top.setSpacing(0)
        top.addWidget(self.summary, 1)
        top.addWidget(
            flat_button("None", "No columns", "Untick every column.", lambda: self.model.tick(set()))
        )
        top.addWidget(
            flat_button("Reset", "Proposed columns", "Go back to the proposed columns.", self._reset)
        )
        self._form = QFormLayout()
        self._form.addRow("Reference", self.reference)
        self._form.addRow("Missing", self.missing)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 0, 6, 6)
        layout.setSpacing(5)
        layout.addLayout(top)
        layout.addWidget(self.columns, 1)
        layout.addWidget(self.problem)
        layout.addWidget(self.notes)
        layout.addLayout(self._form)

    def _column_view(self) -> QTreeView:
        view = described(QTreeView(), "Columns", "The ticked columns are clustered.")
        view.setModel(self.model)
        view.setRootIsDecorated(False)
        view.setHeaderHidden(True)
        view.setUniformRowHeights(True)
        view.setMinimumHeight(70)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.header().setResizeContentsPrecision(100)
        return view

    def refresh(self, change: Change) -> None:
        table, selection, dataset = self.session.table, self.session.selection, self.session.dataset
        if not table or not selection:
            return
        if change & Change.TABLE:
            self.model.reload()
            self.columns.setColumnWidth(0, min(self.columns.sizeHintForColumn(0) + 8, 165))
        classes = [
            each.name for each in table.columns if each.can_be_category or each.name == selection.reference
        ]
        self.reference.offer({None: "None", **{name: name for name in classes}})
        self.reference.show_value(selection.reference)
        self.columns.viewport().update()
        self.summary.setText(
            f"{count(table.n_rows, 'row')}, {len(selection.features):,} of {len(table.columns):,} columns"
        )
        self.missing.show_value(selection.missing)
        features = set(selection.features)
        self._form.setRowVisible(
            self.missing, any(each.missing for each in table.columns if each.name in features)
        )
        self.problem.say(self.session.data_problem)
        self.notes.summarise((*(dataset.prepared.notes if dataset else ()), *table.notes))

    @Slot()
    def _choose_reference(self) -> None:
        assert self.session.selection
        name = self.reference.value
        features = tuple(each for each in self.session.selection.features if each != name)
        self.session.change_selection(reference=name, features=features)

    def _reset(self) -> None:
        assert self.session.proposal
        proposed = self.session.proposal.selection
        self.session.change_selection(features=proposed.features, reference=proposed.reference)
