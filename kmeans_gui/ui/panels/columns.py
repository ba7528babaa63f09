"""The list of the table's columns, each with a tick and the reason for its role."""

from PySide6.QtCore import QAbstractTableModel, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from kmeans_gui.ui import theme
from kmeans_gui.ui.crashes import guarded
from kmeans_gui.ui.lists.entries import ROOT, Index, Role
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.widgets import described, tooltip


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

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        name, selection = self._columns[index.row()].name, self._session.selection
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self._reason(name) if index.column() else name
        if role == Role.ToolTipRole:
            return tooltip(f"{name}\n{self._reason(name)}")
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


class _Ticks(QStyledItemDelegate):
    """Roomier rows, and an edge for the tick boxes: Qt's own is lost on a dark background."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(4, 4)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() == 0:  # Long names often differ only at the end.
            option.textElideMode = Qt.TextElideMode.ElideMiddle

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if index.column() == 0 and index.flags() & Qt.ItemFlag.ItemIsUserCheckable:
            self.initStyleOption(option, index)
            part = QStyle.SubElement.SE_ItemViewItemCheckIndicator
            box = option.widget.style().subElementRect(part, option, option.widget)
            painter.save()
            painter.setPen(QColor(theme.DISABLED))
            painter.drawRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5))
            painter.restore()


class ColumnView(QTreeView):
    def __init__(self, columns: ColumnList) -> None:
        super().__init__(rootIsDecorated=False, headerHidden=True, uniformRowHeights=True)
        described(self, "Columns", "The ticked columns are clustered.")
        self.setModel(columns)
        self.setItemDelegate(_Ticks(self))
        self.setMinimumHeight(40)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.header().setResizeContentsPrecision(100)

    def fit_names(self) -> None:
        self.setColumnWidth(
            0, min(self.sizeHintForColumn(0) + 4, self.viewport().width() - self._room_for_reasons)
        )

    @property
    def _room_for_reasons(self) -> int:
        return max(self.fontMetrics().horizontalAdvance("measurement") + 8, self.width() // 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_names()
