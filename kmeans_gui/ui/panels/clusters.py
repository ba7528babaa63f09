"""The list of clusters: symbol, editable name, size and description."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from kmeans_gui.ui import theme
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.widgets import tooltip
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.wording import count

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_INDENT = 26


class ClusterList(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.result: Result | None = None
        self.names: tuple[str, ...] = ()

    def show(self, result: Result) -> None:
        """New names or scores leave the list as it is, so that they do not interrupt typing."""
        is_other = self.result is None or self.result.fit is not result.fit
        if is_other:
            self.beginResetModel()
        self.result, self.names = result, result.names
        if is_other:
            self.endResetModel()

    def description(self, cluster: int) -> str:
        return self.result.scores.descriptions[cluster] if self.result and self.result.scores else ""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        name = self.names[index.row()]
        if role in (Role.DisplayRole, Role.EditRole):
            return name
        if role not in (Role.AccessibleTextRole, Role.ToolTipRole) or not self.result:
            return None
        size = count(int(self.result.fit.sizes[index.row()]), "row")
        told = f"{name}, {size}\n{self.description(index.row())}"
        return tooltip(f"{told}\nDouble-click or press F2 to rename.") if role == Role.ToolTipRole else told

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        result = self._session.result
        if not result or not self.result or result.fit is not self.result.fit:
            return False
        self._session.revise(result.renamed(index.row(), str(value)))
        return True


class ClusterPainter(QStyledItemDelegate):
    """Two lines a cluster, over a bar that shows its share of the rows."""

    def __init__(self, clusters: ClusterList) -> None:
        super().__init__(clusters)
        self._clusters = clusters

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 13)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(_INDENT - 4, 0, -4, -option.fontMetrics.height() - 6))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        assert self._clusters.result
        cluster, sizes = index.row(), self._clusters.result.fit.sizes
        colours, metrics, left = theme.current(), option.fontMetrics, option.rect.left()
        first = QRect(
            left + _INDENT, option.rect.top() + 3, option.rect.width() - _INDENT - 6, metrics.height()
        )
        second = first.translated(0, metrics.height())
        size = f"{sizes[cluster]:,}"

        def write(line: QRect, text: str, colour: str, margin: int = 0) -> None:
            painter.setPen(QColor(colour))
            painter.drawText(
                line, metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width() - margin)
            )

        painter.save()
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, QColor(colours.window))
        theme.swatch(cluster).paint(painter, QRect(left + 5, first.top(), 16, first.height()))
        write(second, self._clusters.description(cluster), colours.muted)
        write(first, self._clusters.names[cluster], colours.text, metrics.horizontalAdvance(size) + 10)
        painter.drawText(first, Qt.AlignmentFlag.AlignRight, size)
        bar = QRect(
            second.left(), second.bottom() + 3, max(1, int(second.width() * sizes[cluster] / sizes.max())), 3
        )
        painter.fillRect(bar, QColor(palette.colour(cluster)))
        painter.restore()
