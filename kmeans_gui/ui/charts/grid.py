"""A table of shaded cells whose headings stay in sight as it scrolls: the heat map, and count tables."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea

from kmeans_gui.ui.charts.chart import SWATCH_ROOM, Chart, Ink, in_sight
from kmeans_gui.ui.charts.sheet import BLANK, Posture, Sheet
from kmeans_gui.ui.keys import ACCEPT, ARROWS
from kmeans_gui.ui.widgets import described

_PADDING = 10
_WIDEST_HEADING = 190


class Grid(Chart):
    cell_chosen = Signal(int, int)

    def __init__(self, name: str, tip: str, tallest_row: int = 34, widest_column: int = 150) -> None:
        super().__init__()
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.grow_with_width()
        self._tallest_row, self._widest_column = tallest_row, widest_column
        self.cursor_cell = 0, 0
        self.show_sheet(BLANK)

    def show_sheet(self, sheet: Sheet) -> None:
        self.sheet = sheet
        if self.cursor_cell[0] >= self._shape[0] or self.cursor_cell[1] >= self._shape[1]:
            self.cursor_cell = 0, 0
        swatch = SWATCH_ROOM if sheet.rows.styles else 0
        self._left = self.room_for([sheet.corner, *sheet.rows.names], _WIDEST_HEADING) + swatch + _PADDING
        self._heading = self.room_for(sheet.columns.names, _WIDEST_HEADING // 2)
        self._narrowest = (
            self.room_for([sheet.widest_text], 200) + 6 if sheet.widest_text else self.line_height
        )
        self._limit_height()
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._left + self._shape[1] * self._narrowest, 0)

    def heightForWidth(self, width: int) -> int:
        return self._posture_at(width)[1] + self._shape[0] * (self.line_height + 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._limit_height()

    def _limit_height(self) -> None:
        self.setMaximumHeight(self._top + self._shape[0] * max(self._tallest_row, self.line_height + 8))

    def cell_box(self, row: int, column: int) -> QRectF:
        width, height = self._pitch
        return QRectF(self._left + column * width, self._top + row * height, width, height)

    def draw(self, ink: Ink, area: QRect) -> Iterator[float]:
        (n_rows, n_columns), (width, height), first = self._shape, self._pitch, self.cell_box(0, 0)
        rows = in_sight(area.top(), area.bottom(), first.top(), height, n_rows)
        columns = in_sight(area.left(), area.right(), first.left(), width, n_columns)
        first.adjust(1, 1, -1, -1)
        for row in rows:
            for column in columns:
                self.sheet.cell(row, column).draw(ink, first.translated(column * width, row * height))
            yield row / n_rows
        if ink.is_on_screen and self.hasFocus() and rows:
            ink.box(self.cell_box(*self.cursor_cell).adjusted(1, 1, -1, -1), edge=ink.theme.text, width=1.6)
        yield from self._draw_headings(ink, area, rows, columns)

    def _draw_headings(self, ink: Ink, area: QRect, rows: range, columns: range) -> Iterator[float]:
        sheet, paper, (width, height) = self.sheet, QColor(ink.theme.background), self._pitch
        posture, top = self._posture_at(self.width())
        ink.painter.fillRect(area.left(), area.top(), self._left, area.height(), paper)
        for row in rows:
            box = QRectF(area.left(), top + row * height, self._left - _PADDING, height)
            ink.name(box, sheet.rows.names[row], sheet.rows.style(row))
            yield 1.0
        ink.painter.fillRect(area.left(), area.top(), area.width(), top, paper)
        for column in columns:
            box = QRectF(self._left + column * width + 1, area.top(), width - 2, top)
            sheet.columns.draw_above(ink, box, column, posture)
        corner = QRectF(area.left(), area.top(), self._left, top)
        ink.painter.fillRect(corner, paper)
        ink.text(corner, sheet.corner, colour=ink.theme.muted)

    def tip_at(self, point: QPoint) -> str:
        if cell := self._cell_at(point):
            return self.sheet.tip(*cell)
        row, column = self._slots_at(point)
        if row is not None:
            return self.sheet.rows.names[row]
        return "" if column is None else self.sheet.columns.names[column]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            cell := self._cell_at(event.position().toPoint())
        ):
            self._move_to(*cell)
            self.cell_chosen.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (row, column), (n_rows, n_columns) = self.cursor_cell, self._shape
        if n_rows and event.key() in ARROWS:
            down, right = ARROWS[event.key()]
            self._move_to(min(max(row + down, 0), n_rows - 1), min(max(column + right, 0), n_columns - 1))
            self._reveal_cursor()
        elif n_rows and event.key() in ACCEPT:
            self.cell_chosen.emit(row, column)
        else:
            super().keyPressEvent(event)

    def _move_to(self, row: int, column: int) -> None:
        self.cursor_cell = row, column
        self.setAccessibleDescription(self.sheet.tip(row, column))
        self.update()

    def _reveal_cursor(self) -> None:
        page = self.parentWidget()
        while page and not isinstance(page, QScrollArea):
            page = page.parentWidget()
        if isinstance(page, QScrollArea) and (sheet := page.widget()):
            box = self.cell_box(*self.cursor_cell).toRect()
            centre = self.mapTo(sheet, box.center())
            page.ensureVisible(centre.x(), centre.y(), self._left + box.width(), self._top + box.height())

    @property
    def _shape(self) -> tuple[int, int]:
        return len(self.sheet.rows.names), len(self.sheet.columns.names)

    @property
    def _top(self) -> int:
        return self._posture_at(self.width())[1]

    @property
    def _pitch(self) -> tuple[int, int]:
        return self._column_at(self.width()), max((self.height() - self._top) // max(self._shape[0], 1), 1)

    def _column_at(self, width: int) -> int:
        return max(min((width - self._left) // max(self._shape[1], 1), self._widest_column), self._narrowest)

    def _posture_at(self, width: int) -> tuple[Posture, int]:
        """How the columns' headings fit at this width, and the height that they then take."""
        room = self._column_at(width) - 2
        if room >= self._heading + SWATCH_ROOM:
            return Posture.BESIDE_SYMBOL, self.line_height + _PADDING
        if room >= self._heading:
            return Posture.OVER_SYMBOL, 2 * self.line_height + _PADDING
        return Posture.UPRIGHT, self._heading + SWATCH_ROOM + _PADDING

    def _slots_at(self, point: QPoint) -> tuple[int | None, int | None]:
        """The row and the column under a point. A heading covers the cells that have scrolled beneath it."""
        corner = self.visibleRegion().boundingRect().topLeft()
        (n_rows, n_columns), (width, height) = self._shape, self._pitch
        row, column = (point.y() - self._top) // height, (point.x() - self._left) // width
        return (
            row if point.y() >= corner.y() + self._top and row < n_rows else None,
            column if point.x() >= corner.x() + self._left and column < n_columns else None,
        )

    def _cell_at(self, point: QPoint) -> tuple[int, int] | None:
        row, column = self._slots_at(point)
        return None if row is None or column is None else (row, column)
