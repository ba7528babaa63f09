"""The content of a plain table: headings, and cells that are asked for only when they are in sight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from kmeans_gui.ui.crashes import guarded
from kmeans_gui.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
_TEXT_ROLES = (Role.DisplayRole, Role.EditRole, Role.ToolTipRole, Role.AccessibleTextRole)


@dataclass(frozen=True)
class Heading:
    """`note` is a second, smaller line, and takes the accent colour if `is_key`."""

    text: str
    tip: str = ""
    is_number: bool = False
    note: str = ""
    is_key: bool = False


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
    # Not dataChanged, which would also wipe a name that is being typed.
    restyled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[Heading] = ()
        self.n_rows = 0
        self.entry: Callable[[int, int], Entry] = lambda *_: Entry("")

    def show(self, headings: Sequence[Heading], n_rows: int, entry: Callable[[int, int], Entry]) -> None:
        """The cursor and the scrolling stay as they are while the shape does."""
        is_reshaped = (len(headings), n_rows) != (len(self.headings), self.n_rows)
        if is_reshaped:
            self.beginResetModel()
        self.headings, self.n_rows, self.entry = headings, n_rows, entry
        if is_reshaped:
            self.endResetModel()
        else:
            self.restyled.emit()

    def clear(self) -> None:
        self.show((), 0, lambda *_: Entry(""))

    def painted(self, row: int, column: int) -> Entry:
        """What to paint now, which may stand in for an entry that is slow to get."""
        return self.entry(row, column)

    def row_number(self, row: int) -> int:
        return row + 1

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.n_rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _TEXT_ROLES:
            return None
        return _text(self.entry(index.row(), index.column()), role)

    @guarded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role not in _TEXT_ROLES:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return _text(self.headings[section], role) if 0 <= section < len(self.headings) else None
        return f"{self.row_number(section):,}" if 0 <= section < self.n_rows else None


def _text(item: Heading | Entry, role: int) -> str:
    return tooltip(item.tip or item.text) if role == Role.ToolTipRole else item.text
