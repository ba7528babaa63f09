"""A table of shaded cells whose headings stay in sight as it scrolls: the heat map, and count tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy

from kmeans_gui.ui.views.chart import CENTRE, SWATCH_ROOM, Chart, Ink, in_sight, tint
from kmeans_gui.ui.views.keys import ACCEPT, ARROWS
from kmeans_gui.ui.widgets import described

_PADDING = 10
_WIDEST_HEADING = 190


@dataclass(frozen=True)
class Cell:
    """`bar` draws a share from 0 to 1 behind the text."""

    text: str
    fill: str = ""
    bar: float | None = None
    is_bold: bool = False
    is_muted: bool = False


@dataclass(frozen=True)
class Headings:
    """`styles` gives the palette symbol before each name that has one."""

    names: Sequence[str] = ()
    styles: Sequence[int | None] = ()

    def style(self, index: int) -> int | None:
        return self.styles[index] if self.styles else None


@dataclass(frozen=True)
class Sheet:
    """Cells are asked for by row and column, and only when they are in sight."""

    rows: Headings
    columns: Headings
    cell: Callable[[int, int], Cell]
    tip: Callable[[int, int], str]
    widest_text: str
    corner: str = ""


_BLANK = Sheet(Headings(), Headings(), lambda *_: Cell(""), lambda *_: "", "")


class Grid(Chart):
    cell_chosen = Signal(int, int)

    def __init__(self, name: str, tip: str, tallest_row: int = 34, widest_column: int = 150) -> None:
        super().__init__()
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._tallest_row, self._widest_column = tallest_row, widest_column
        self.show_sheet(_BLANK)

    def show_sheet(self, sheet: Sheet) -> None:
        self.sheet, self.cursor_cell = sheet, (0, 0)
        swatch = SWATCH_ROOM if sheet.rows.styles else 0
        self._left = self.room_for([sheet.corner, *sheet.rows.names], _WIDEST_HEADING) + swatch + _PADDING
        self._top = self.line_height + _PADDING
        heading = self.room_for(sheet.columns.names, 5 * self.line_height) + SWATCH_ROOM + 4
        self._narrowest = max(self.room_for([sheet.widest_text], 200) + _PADDING, heading)
        self.setMaximumHeight(self._top + len(sheet.rows.names) * max(self._tallest_row, self._top))
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        rows, columns = self._shape
        return QSize(self._left + columns * self._narrowest, self._top + rows * (self.line_height + 8))

    def cell_box(self, row: int, column: int) -> QRectF:
        width, height = self._pitch
        return QRectF(self._left + column * width, self._top + row * height, width, height)

    def draw(self, ink: Ink, area: QRect) -> None:
        (n_rows, n_columns), (width, height) = self._shape, self._pitch
        rows = in_sight(area.top(), area.bottom(), self._top, height, n_rows)
        columns = in_sight(area.left(), area.right(), self._left, width, n_columns)
        for row in rows:
            for column in columns:
                _draw_cell(
                    ink, self.cell_box(row, column).adjusted(1, 1, -1, -1), self.sheet.cell(row, column)
                )
        if ink.is_on_screen and self.hasFocus() and rows:
            ink.box(self.cell_box(*self.cursor_cell).adjusted(1, 1, -1, -1), edge=ink.theme.text, width=1.6)
        self._draw_headings(ink, area, rows, columns)

    def _draw_headings(self, ink: Ink, area: QRect, rows: range, columns: range) -> None:
        sheet, paper, (width, height) = self.sheet, QColor(ink.theme.background), self._pitch
        ink.painter.fillRect(area.left(), area.top(), self._left, area.height(), paper)
        for row in rows:
            box = QRectF(area.left(), self._top + row * height, self._left - _PADDING, height)
            ink.name(box, sheet.rows.names[row], sheet.rows.style(row))
        ink.painter.fillRect(area.left(), area.top(), area.width(), self._top, paper)
        for column in columns:
            box = QRectF(self._left + column * width + 1, area.top(), width - 2, self._top)
            ink.name(box, sheet.columns.names[column], sheet.columns.style(column), CENTRE)
        corner = QRectF(area.left(), area.top(), self._left, self._top)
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
    def _pitch(self) -> tuple[int, int]:
        rows, columns = self._shape
        width = min((self.width() - self._left) // max(columns, 1), self._widest_column)
        return max(width, self._narrowest), max((self.height() - self._top) // max(rows, 1), 1)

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


def _draw_cell(ink: Ink, box: QRectF, cell: Cell) -> None:
    colour = ink.theme.muted if cell.is_muted else ink.theme.text
    if cell.fill:
        ink.box(box, cell.fill)
        if QColor(cell.fill).lightness() < 135:
            colour = colour if cell.is_muted else "#ffffff"
    if cell.bar is not None:
        inset = max(box.height() - 22, 0) / 2 + 2
        track = box.adjusted(2, inset, -6, -inset)
        ink.box(track, tint(ink.theme.muted, 0.1))
        ink.box(track.adjusted(0, 0, (cell.bar - 1) * track.width(), 0), tint(ink.theme.muted, 0.38))
    ink.text(box.adjusted(2, 0, -2, 0), cell.text, CENTRE, colour, "bold" if cell.is_bold else "plain")
