"""The Table tab's grid, whose selection is the session's mask.

Qt keeps a selection as a list of ranges, which half a million scattered rows would bring to a halt.
"""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from kmeans_gui.ui.charts.page import Source
from kmeans_gui.ui.jobs import Task
from kmeans_gui.ui.keys import ACCEPT
from kmeans_gui.ui.lists.listing import PADDING, Listing
from kmeans_gui.ui.lists.table_cells import CLUSTER, TableCells
from kmeans_gui.ui.session import Session
from kmeans_gui.workflow.row_selection import first_chosen

_TIP = (
    "Click or drag to select rows here and in every plot; Shift extends and Ctrl adds. "
    "Ctrl+C copies the selected rows, and Enter sorts by the current column."
)
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_WIDEST_COLUMN = 240


class TableRows(Listing):
    copy_requested = Signal()

    def __init__(self, session: Session) -> None:
        self.cells = TableCells(session)
        super().__init__("Rows of the table", _TIP, self.cells)
        self._session = session
        self.keeps_selection = False  # While only selected rows show, a plain click must not hide the others.
        self._known_selection = Source()
        self._anchor = 0
        self._base: np.ndarray | None = None  # what was selected before the range that is being swept
        self._adds = True
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.verticalHeader().setSectionsClickable(True)
        self.verticalHeader().sectionPressed.connect(self._press_number)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(130)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def fit_table(self) -> None:
        measure = self.fontMetrics().horizontalAdvance
        self.show_row_numbers(self.cells.n_rows)
        self.fit_columns(_WIDEST_COLUMN)
        self.setColumnWidth(CLUSTER, max(self.columnWidth(CLUSTER), measure("Cluster 00") + 6 * PADDING))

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
        elif event.key() in ACCEPT:
            self._sort_by(self.currentIndex().column())
        elif event.key() == Qt.Key.Key_Space:
            self._pick(_CONTROL)
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() != before and not event.modifiers() & _CONTROL:
                self._pick(event.modifiers())

    def _sort_by(self, column: int) -> None:
        """As a click on the heading does: up, then down, then not at all."""
        header, up = self.horizontalHeader(), Qt.SortOrder.AscendingOrder
        if column != header.sortIndicatorSection():
            header.setSortIndicator(column, up)
        elif header.sortIndicatorOrder() == up:
            header.setSortIndicator(column, Qt.SortOrder.DescendingOrder)
        else:
            header.setSortIndicator(-1, up)

    def reveal_selection(self) -> None:
        """Scroll to a selection that was made elsewhere, unless some of it is in sight."""
        selected, rows, top = self._session.selected, self.cells.rows, max(self.rowAt(0), 0)
        if not self._known_selection.becomes(selected):
            return
        self.forget_anchor()
        in_sight = self.cells.table_rows(top, top + self.verticalScrollBar().pageStep())
        if selected is not None and not (self.keeps_selection or selected[in_sight].any()):
            task = Task(lambda _: first_chosen(selected, rows), self.verticalScrollBar().setValue)
            self._session.jobs.submit(self, task)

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
        selected = mask if mask.any() else None
        self._known_selection.becomes(selected)
        self._session.update(selected=selected)
