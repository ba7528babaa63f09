"""A plain table of text, for the file's rows and for lists of clusters and runs.

It paints its cells itself: Qt's own way asks the model seven questions a cell, each a call into Python.
"""

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Slot
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from kmeans_gui.ui import theme
from kmeans_gui.ui.charts.chart import LEFT, RIGHT, SWATCH_ROOM, Ink, tint
from kmeans_gui.ui.crashes import guarded
from kmeans_gui.ui.lists.entries import Entries, Index
from kmeans_gui.ui.widgets import described

PADDING = 8
_ARROW_ROOM = 14
_ROWS_MEASURED = 30
_BOLDER = 1.15


class _Cells(QStyledItemDelegate):
    def __init__(self, entries: Entries) -> None:
        super().__init__(entries)
        self._entries = entries

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, heading = (
            self._entries.painted(index.row(), index.column()),
            self._entries.headings[index.column()],
        )
        ink, box, state = Ink(painter, option.font), QRectF(option.rect), option.state
        if fill := selection_fill() if QStyle.StateFlag.State_Selected in state else entry.fill:
            painter.fillRect(box, QColor(fill))
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), QColor(ink.theme.window))
        if QStyle.StateFlag.State_HasFocus in state:
            ink.box(box.adjusted(0.5, 0.5, -0.5, -1.5), edge=ink.theme.accent, width=1, radius=2)
        box.adjust(PADDING, 0, -PADDING, -1)
        if entry.style is None:
            ink.elision = Qt.TextElideMode.ElideRight  # A gap in a number or a sentence would misread.
            align = RIGHT if heading.is_number else LEFT
            ink.text(box, entry.text, align, entry.colour, "bold" if entry.is_bold else "plain")
        else:
            ink.name(box, entry.text, entry.style)


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, entries: Entries) -> None:
        super().__init__(orientation)
        self._entries, self._is_across = entries, orientation == Qt.Orientation.Horizontal

    def sizeHint(self) -> QSize:
        metrics, has_notes = self.fontMetrics(), any(heading.note for heading in self._entries.headings[:1])
        return QSize(2 * PADDING, metrics.height() * (1 + has_notes) + PADDING)

    @guarded
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        ink, box = Ink(painter, self.font()), QRectF(rect)
        painter.fillRect(box, QColor(ink.theme.window))
        if self._is_across:
            self._paint_heading(ink, box, section)
        else:
            ink.note(box.adjusted(0, 0, -PADDING, -1), f"{self._entries.row_number(section):,}", RIGHT)

    def _paint_heading(self, ink: Ink, box: QRectF, section: int) -> None:
        heading = self._entries.headings[section]
        ink.line(box.right() - 0.5, box.top() + 5, box.right() - 0.5, box.bottom() - 5)
        ink.line(box.left(), box.bottom() - 0.5, box.right(), box.bottom() - 0.5)
        box, align = box.adjusted(PADDING, 3, -PADDING, -4), RIGHT if heading.is_number else LEFT
        if heading.note:
            box.setHeight(box.height() / 2)
            below = box.translated(0, box.height())
            ink.text(
                below, heading.note, align, ink.theme.accent if heading.is_key else ink.theme.muted, "small"
            )
            if section == self.sortIndicatorSection() and self.isSortIndicatorShown():
                arrow = "▲" if self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else "▼"
                ink.text(below, arrow, LEFT if heading.is_number else RIGHT, face="small")
        ink.text(box, heading.text, align, face="bold" if heading.is_key else "plain")


def selection_fill() -> str:
    return tint(theme.current().accent, 0.24)


class Listing(QTableView):
    def __init__(self, name: str, tip: str, entries: Entries | None = None) -> None:
        super().__init__()
        described(self, name, tip)
        self.entries = entries = entries or Entries()
        entries.setParent(self)
        entries.restyled.connect(self.repaint_all)
        # Left scrolled past the end of a shorter list, Qt would paint the number of every row in it.
        entries.modelAboutToBeReset.connect(self._rewind)
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, entries))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, entries))
        self.setItemDelegate(_Cells(entries))
        self.setModel(entries)
        self._rows_height = 0
        self.horizontalScrollBar().rangeChanged.connect(self._fix_height)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + PADDING)

    @Slot()
    def _rewind(self) -> None:
        self.verticalScrollBar().setValue(0)

    @Slot()
    def repaint_all(self) -> None:
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def fit_columns(self, widest: int, columns: range = range(16)) -> None:
        """Size the first columns to their headings and first cells: quick, however large the table."""
        measure, rows = self.fontMetrics().horizontalAdvance, range(min(self.entries.n_rows, _ROWS_MEASURED))
        for column, heading in zip(columns, self.entries.headings[columns.start :], strict=False):
            needed = [
                measure(heading.text[:widest]) * (_BOLDER if heading.note else 1),
                measure(heading.note) + _ARROW_ROOM,
            ]
            for entry in (self.entries.entry(row, column) for row in rows):
                width = measure(entry.text[:widest]) * (_BOLDER if entry.is_bold else 1)
                needed.append(width + (0 if entry.style is None else SWATCH_ROOM))
            self.setColumnWidth(column, min(round(max(needed)) + 2 * PADDING + 2, widest))

    def show_row_numbers(self, highest: int) -> None:
        self.verticalHeader().setFixedWidth(
            self.fontMetrics().horizontalAdvance(f"{highest:,}") + 2 * PADDING
        )
        self.verticalHeader().show()

    def fit_height(self, most_rows: int) -> None:
        """Take no more height than the rows need. Where there are more, half a row hints at them."""
        rows = self.entries.n_rows if self.entries.n_rows <= most_rows else most_rows - 0.5
        needed = (
            self.horizontalHeader().sizeHint().height() + rows * self.verticalHeader().defaultSectionSize()
        )
        self._rows_height = round(needed) + 1
        self._fix_height()

    @Slot()
    def _fix_height(self) -> None:
        bar = self.horizontalScrollBar()
        if self._rows_height:
            self.setFixedHeight(self._rows_height + (bar.sizeHint().height() if bar.maximum() else 0))

    def keyboardSearch(self, search: str) -> None:
        """Qt's search as you type would read every row on the GUI thread."""
