"""A plain table of text, for lists of clusters, runs and previewed rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from kmeans_gui.ui import theme
from kmeans_gui.ui.widgets import described, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
ALIGN_TEXT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
ALIGN_NUMBER = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Heading:
    text: str
    tip: str = ""
    is_number: bool = False
    is_bold: bool = False


@dataclass(frozen=True)
class Entry:
    """One cell. Its tooltip is its text, unless it has a `tip`. `style` puts a group's symbol before it."""

    text: str
    tip: str = ""
    style: int | None = None
    colour: str = ""
    fill: str = ""
    is_bold: bool = False


class Entries(QAbstractTableModel):
    """Asks for a cell's entry only when it is in sight."""

    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[Heading] = ()
        self.n_rows = 0
        self._entry: Callable[[int, int], Entry] = lambda *_: Entry("")
        self._last: tuple[tuple[int, int], Entry] | None = None

    def show(self, headings: Sequence[Heading], n_rows: int, entry: Callable[[int, int], Entry]) -> None:
        """The cursor and the scrolling stay as they are while the shape does."""
        is_reshaped = (len(headings), n_rows) != (len(self.headings), self.n_rows)
        if is_reshaped:
            self.beginResetModel()
        self.headings, self.n_rows, self._entry, self._last = headings, n_rows, entry, None
        if is_reshaped:
            self.endResetModel()
        elif headings and n_rows:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(n_rows - 1, len(headings) - 1))

    def forget(self) -> None:
        """The entries have changed, and the shape has not."""
        self._last = None

    def clear(self) -> None:
        self.show((), 0, lambda *_: Entry(""))

    def entry(self, row: int, column: int) -> Entry:
        # Qt asks for seven roles of one cell in a row.
        if self._last is None or self._last[0] != (row, column):
            self._last = (row, column), self._entry(row, column)
        return self._last[1]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.n_rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return self.headerData(index.column(), Qt.Orientation.Horizontal, role)
        read = _ROLES.get(role)
        return read(self.entry(index.row(), index.column())) if read else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        heading = self.headings[section]
        if role == Role.TextAlignmentRole:
            return ALIGN_NUMBER if heading.is_number else ALIGN_TEXT
        if role == Role.ToolTipRole:
            return tooltip(heading.tip or heading.text)
        if role == Role.FontRole:
            return _bold() if heading.is_bold else None
        return heading.text if role == Role.DisplayRole else None


def _bold() -> QFont:
    font = QFont()
    font.setBold(True)
    return font


_ROLES: dict[int, Callable[[Entry], object]] = {
    Role.DisplayRole: lambda entry: entry.text,
    Role.EditRole: lambda entry: entry.text,
    Role.ToolTipRole: lambda entry: tooltip(entry.tip or entry.text),
    Role.DecorationRole: lambda entry: None if entry.style is None else theme.swatch(entry.style),
    Role.ForegroundRole: lambda entry: QColor(entry.colour) if entry.colour else None,
    Role.BackgroundRole: lambda entry: QColor(entry.fill) if entry.fill else None,
    Role.FontRole: lambda entry: _bold() if entry.is_bold else None,
}


class Listing(QTableView):
    def __init__(self, name: str, tip: str, entries: Entries | None = None) -> None:
        super().__init__()
        described(self, name, tip)
        self.entries = entries or Entries()
        self.entries.setParent(self)
        self.setModel(self.entries)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)

    def fit_columns(self, widest: int, columns: range | None = None) -> None:
        for column in range(len(self.entries.headings)) if columns is None else columns:
            needed = max(self.sizeHintForColumn(column), self.horizontalHeader().sectionSizeHint(column))
            self.setColumnWidth(column, min(needed + 8, widest))

    def fit_height(self, most_rows: int) -> None:
        """Take no more height than the rows need. Where there are more, half a row hints at them."""
        rows = self.entries.n_rows if self.entries.n_rows <= most_rows else most_rows - 0.5
        needed = (
            self.horizontalHeader().sizeHint().height() + rows * self.verticalHeader().defaultSectionSize()
        )
        self.setFixedHeight(round(needed) + 2)
