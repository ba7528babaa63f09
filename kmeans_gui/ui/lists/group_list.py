"""The clusters or classes, each with its size and description. A cluster's name can be edited."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent

from kmeans_gui.ui.keys import ACCEPT
from kmeans_gui.ui.lists.entries import Entries, Entry, Heading, Index, Role
from kmeans_gui.ui.lists.listing import Listing
from kmeans_gui.ui.widgets import brief

if TYPE_CHECKING:
    from kmeans_gui.workflow.groups import Groups
    from kmeans_gui.workflow.portrait import Portrait

NAME, _DESCRIPTION = 0, 3
_RENAMING = "Double-click, or press Enter, to name the cluster. Legends, reports and exports use the name."
_HEADINGS = (
    Heading("Rows", is_number=True),
    Heading("Share", "The group's part of the rows", is_number=True),
    Heading("What sets it apart", "The features whose means are farthest from the mean of all rows"),
)


class _Names(Entries):
    renamed = Signal(int, str)
    can_rename = False

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if self.can_rename and index.column() == NAME else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.renamed.emit(index.row(), str(value))
        return True


class GroupList(Listing):
    def __init__(self) -> None:
        self.names = names = _Names()
        super().__init__("Groups", "Each group's size, and what sets it apart.", names)
        self.horizontalHeader().setStretchLastSection(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed)
        self.doubleClicked.connect(self._rename)

    def show_groups(self, portrait: Portrait, groups: Groups) -> None:
        sizes, names, styles = portrait.profiles.sizes, groups.names, groups.styles
        total = max(sizes.sum(), 1)
        self.names.can_rename = are_clusters = groups.kind == "cluster"

        def entry(row: int, column: int) -> Entry:
            if column == NAME:
                return Entry(names[row], f"{names[row]}\n{_RENAMING}" if are_clusters else "", styles[row])
            if column == _DESCRIPTION:
                return Entry(
                    brief(portrait.descriptions[row], portrait.encoding.names), portrait.descriptions[row]
                )
            return Entry((f"{sizes[row]:,}", f"{sizes[row] / total:.0%}")[column - 1])

        first = Heading("Name (editable)", _RENAMING) if are_clusters else Heading("Class")
        self.entries.show((first, *_HEADINGS), len(names), entry)
        self.fit_columns(200, range(len(_HEADINGS)))
        self.fit_height(6)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ACCEPT and self.state() != self.State.EditingState:
            self._rename(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _rename(self, index: QModelIndex) -> None:
        if self.names.can_rename and index.isValid():
            self.setCurrentIndex(index.siblingAtColumn(NAME))
            self.edit(self.currentIndex())
