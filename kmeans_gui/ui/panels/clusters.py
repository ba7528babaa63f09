"""The list of clusters: symbol, editable name, size and description."""

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from kmeans_gui.plurals import count
from kmeans_gui.ui import theme
from kmeans_gui.ui.crashes import guarded
from kmeans_gui.ui.lists.entries import ROOT, Index, Role
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.widgets import brief, tooltip
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.result import Result

_INDENT = 26
_PADDING = 12
_MOST_LINES = 3


class ClusterList(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.result: Result | None = None
        self.names: tuple[str, ...] = ()

    def show(self, result: Result | None) -> None:
        """New names or scores leave the list as it is, so that they do not interrupt typing."""
        is_other = not (self.result and result and self.result.fit is result.fit)
        if is_other:
            self.beginResetModel()
        self.result, self.names = result, result.names if result else ()
        if is_other:
            self.endResetModel()

    def description(self, cluster: int) -> str:
        return self.result.scores.descriptions[cluster] if self.result and self.result.scores else ""

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    @guarded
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
    """A cluster's name, size and description, and a bar for its size."""

    def __init__(self, clusters: ClusterList, view: QWidget) -> None:
        super().__init__(clusters)
        self._clusters, self._view = clusters, view

    @property
    def _lines(self) -> int:
        """For the description: as many as leave all the clusters in sight."""
        room = self._view.height() // max(len(self._clusters.names), 1) - _PADDING
        return min(max(room // self._view.fontMetrics().height() - 1, 1), _MOST_LINES)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, (1 + self._lines) * option.fontMetrics.height() + _PADDING)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(
            option.rect.adjusted(_INDENT - 4, 0, -4, -self._lines * option.fontMetrics.height() - 6)
        )

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        assert self._clusters.result
        cluster, sizes = index.row(), self._clusters.result.fit.sizes
        colours, metrics, left = theme.current(), option.fontMetrics, option.rect.left()
        first = QRect(
            left + _INDENT, option.rect.top() + 3, option.rect.width() - _INDENT - 6, metrics.height()
        )
        bar = QRect(
            first.left(), first.bottom() + 2, max(1, int(first.width() * sizes[cluster] / sizes.max())), 3
        )
        below = QRect(first.left(), bar.bottom() + 3, first.width(), self._lines * metrics.height())
        size = f"{sizes[cluster]:,}"

        def fitted(text: str, width: float) -> str:
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))

        painter.save()
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, QColor(colours.window))
        theme.swatch(cluster).paint(painter, QRect(left + 5, first.top(), 16, first.height()))
        painter.fillRect(bar, QColor(palette.colour(cluster)))
        painter.setPen(QColor(colours.text))
        painter.drawText(
            first, fitted(self._clusters.names[cluster], first.width() - metrics.horizontalAdvance(size) - 10)
        )
        painter.drawText(first, Qt.AlignmentFlag.AlignRight, size)
        painter.setPen(QColor(colours.muted))
        description = brief(
            self._clusters.description(cluster), self._clusters.result.prepared.encoding.names
        )
        lines = _packed(description, metrics, below.width(), self._lines)
        painter.drawText(below, "\n".join(fitted(line, below.width()) for line in lines))
        painter.restore()


def _packed(description: str, metrics: QFontMetrics, width: int, most_lines: int) -> list[str]:
    """Lines that break between phrases. The last takes whatever is left."""
    first, *rest = description.split(", ")
    lines = [first]
    for phrase in rest:
        lines[-1] += ","
        if len(lines) < most_lines and metrics.horizontalAdvance(f"{lines[-1]} {phrase},") > width:
            lines.append(phrase)
        else:
            lines[-1] += f" {phrase}"
    return lines
