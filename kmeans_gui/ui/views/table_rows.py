"""The Table tab's grid, whose selection is the session's mask.

Qt keeps a selection as a list of ranges, which half a million scattered rows would bring to a halt.
"""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from kmeans_gui.ui.session import Session
from kmeans_gui.ui.views.listing import Listing
from kmeans_gui.ui.views.table_cells import TableCells

_TIP = (
    "Click or drag to select rows here and in every plot; Shift extends and Ctrl adds. "
    "Ctrl+C copies the selected rows."
)
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_COLUMNS_FITTED = 40
_ROWS_MEASURED = 40
_WIDEST_COLUMN = 240


class TableRows(Listing):
    copy_requested = Signal()

    def __init__(self, session: Session) -> None:
        self.cells = TableCells(session)
        super().__init__("Rows of the table", _TIP, self.cells)
        self._session = session
        self.keeps_selection = False  # While only selected rows show, a plain click must not hide the others.
        self._anchor = 0
        self._base: np.ndarray | None = None  # what was selected before the range that is being swept
        self._adds = True
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setCornerButtonEnabled(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().show()
        self.verticalHeader().sectionPressed.connect(self._press_number)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(110)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def fit_table(self) -> None:
        """Size the first columns to their names and first cells, which is quick however large the table."""
        table, measure = self._session.table, self.fontMetrics().horizontalAdvance
        assert table
        self.verticalHeader().setFixedWidth(measure(f"{table.n_rows:,}") + 16)
        self.setColumnWidth(0, measure("Cluster 00") + 56)
        for index, column in enumerate(table.columns[:_COLUMNS_FITTED], start=1):
            longest = max(table.text(column.name, 0, min(_ROWS_MEASURED, table.n_rows)), key=len, default="")
            needed = max(
                measure(column.name[:80]) * 1.15 + 22, measure(longest[:80]) + 16, measure("reference") + 26
            )
            self.setColumnWidth(index, min(round(needed), _WIDEST_COLUMN))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.indexAt(event.position().toPoint()).isValid():
            self._pick(event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before = self.currentIndex().row()
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self.currentIndex().row() != before:
            self._pick(_SHIFT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.forget_anchor()
            self._sweep_to(self.cells.n_rows - 1)
        elif event.key() == Qt.Key.Key_Space:
            self._pick(_CONTROL)
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() != before and not event.modifiers() & _CONTROL:
                self._pick(event.modifiers())

    def keyboardSearch(self, search: str) -> None:
        """Qt's search as you type would read every row on the GUI thread."""

    def forget_anchor(self) -> None:
        self._anchor, self._base, self._adds = 0, None, True

    def _press_number(self, place: int) -> None:
        self.setCurrentIndex(self.cells.index(place, max(self.columnAt(0), 0)))
        self._pick(QApplication.keyboardModifiers())

    def _pick(self, modifiers: Qt.KeyboardModifier) -> None:
        place, selected = self.currentIndex().row(), self._session.selected
        if place < 0 or (self.keeps_selection and modifiers != _CONTROL):
            return
        if not modifiers & _SHIFT:
            self._anchor, self._base = place, selected if modifiers & _CONTROL else None
            self._adds = self._base is None or not self._base[self.cells.table_row(place)]
        self._sweep_to(place)

    def _sweep_to(self, place: int) -> None:
        assert self._session.table
        first, last = sorted((self._anchor, place))
        mask = np.zeros(self._session.table.n_rows, bool) if self._base is None else self._base.copy()
        if last - first + 1 == len(mask):
            mask[:] = self._adds
        else:
            mask[self.cells.table_rows(first, last + 1)] = self._adds
        self._session.update(selected=mask if mask.any() else None)
