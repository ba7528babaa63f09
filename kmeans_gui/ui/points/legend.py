"""The names of the groups and the meaning of the marks, beside the plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from kmeans_gui.analysis.picture import Role
from kmeans_gui.analysis.viewport import Pixel
from kmeans_gui.ui import theme
from kmeans_gui.ui.points.cast import Cast
from kmeans_gui.ui.points.centres import paint_badge
from kmeans_gui.ui.points.strokes import elided, font
from kmeans_gui.ui.points.symbols import paint_symbol
from kmeans_gui.workflow.groups import Groups

UNASSIGNED, CENTRE, START = "No cluster yet", "Centre", "Starting centre"
KEYS = {
    Role.MOVED: "Changed cluster",
    Role.SELECTED: "Selected",
    Role.DISAGREEING: "Class differs",
    Role.NEW: "New row",
    Role.FAR: "New, and far off",
}
_ROLE_OF = {text: role for role, text in KEYS.items()} | {UNASSIGNED: Role.PLAIN}
_SYMBOL_ROOM = 20
_MARGIN = 8
_MOST_SHARE = 0.36
_NARROWEST_COLUMN = 84
# Room is kept for the keys that come and go during playback, so that the plot keeps its size.
_KEPT_KEYS = 3


@dataclass(frozen=True)
class _Layout:
    width: int
    columns: int
    rows: int
    row_height: float


class Legend:
    """Long names lose their middle, and groups that do not fit are counted in the last line."""

    def __init__(self, groups: Groups, title: str, keys: list[str], area: QRect) -> None:
        self.groups, self.title, self.keys = groups, title, keys
        self._font = font(0.92 if len(groups.names) <= 12 else 0.85)
        self._metrics = QFontMetricsF(self._font)
        self._layout = self._fit(area)
        self.box = QRect(area.right() + 1 - self._layout.width, 0, self._layout.width, area.height())
        room = self._layout.columns * self._layout.rows
        self.n_listed = len(groups.names) if len(groups.names) <= room else room - 1

    def group_at(self, pixel: Pixel) -> int | None:
        return next((group for group in range(self.n_listed) if self.cell(group).contains(*pixel)), None)

    def cell(self, index: int) -> QRectF:
        layout = self._layout
        column, row = divmod(index, layout.rows)
        width = (layout.width - _MARGIN) / layout.columns
        top = _MARGIN + (row + 1) * layout.row_height
        return QRectF(self.box.left() + column * width, top, width, layout.row_height)

    def paint(self, painter: QPainter) -> None:
        colours, names, height = theme.current(), self.groups.names, self._layout.row_height
        line = QRectF(self.box.left(), _MARGIN, self.box.width() - _MARGIN, height)
        if names:
            painter.setFont(font(0.92, bold=True))
            self._write(painter, line, self.title, colours.text, indent=4)
            line.translate(0, (self._layout.rows + 1.5) * height)
        painter.setFont(self._font)
        for group in range(self.n_listed):
            paint_symbol(painter, _symbol_place(self.cell(group)), self.groups.styles[group], Role.PLAIN, 9)
            self._write(painter, self.cell(group), names[group], colours.text)
        if unlisted := len(names) - self.n_listed:
            self._write(painter, self.cell(self.n_listed), f"{unlisted:,} more", colours.muted)
        for key in self.keys:
            _paint_key(painter, _symbol_place(line), key)
            self._write(painter, line, key, colours.muted)
            line.translate(0, height)

    def _fit(self, area: QRect) -> _Layout:
        names, text_height = self.groups.names, self._metrics.height()
        lines = len(names), max(len(self.keys), _KEPT_KEYS) + 1.5
        height = area.height() - 2 * _MARGIN
        row_height = min(text_height * 1.35, max(text_height, height / sum(lines)))
        most_rows = max(1, int(height / row_height - lines[1] + 0.01))
        most_width = area.width() * _MOST_SHARE
        columns = max(1, min(math.ceil(len(names) / most_rows), int(most_width / _NARROWEST_COLUMN)))
        rows = max(1, min(most_rows, math.ceil(len(names) / columns)))
        wanted = max(self._width(*names[: columns * rows]) * columns, self._width(*KEYS.values()))
        width = min(wanted + _MARGIN, most_width if columns > 1 else most_width * 0.75)
        row_height = min(text_height * 1.35, max(text_height, height / (rows + lines[1])))
        return _Layout(math.ceil(width), columns, rows, row_height)

    def _width(self, *texts: str) -> float:
        return max(map(self._metrics.horizontalAdvance, texts), default=0) + _SYMBOL_ROOM + 5

    def _write(
        self, painter: QPainter, line: QRectF, text: str, colour: str, indent: int = _SYMBOL_ROOM
    ) -> None:
        metrics = QFontMetricsF(painter.font())
        painter.setPen(QColor(colour))
        start = QPointF(line.left() + indent, line.center().y() + metrics.capHeight() / 2)
        painter.drawText(start, elided(text, metrics, line.width() - indent - 3))


def legend_of(cast: Cast | None, area: QRect, more_keys: Sequence[str] = ()) -> Legend:
    if cast is None:
        return Legend(Groups(), "", [], area)
    reference, groups = cast.prepared.reference, cast.groups
    plain = {UNASSIGNED: groups.codes is None, CENTRE: cast.frame is not None}
    keys = [
        *(key for key, applies in plain.items() if applies),
        *more_keys,
        *(KEYS[role] for role in cast.roles),
    ]
    return Legend(groups, reference.name if reference and groups.kind == "class" else "Clusters", keys, area)


def _symbol_place(line: QRectF) -> QPointF:
    return QPointF(line.left() + _SYMBOL_ROOM / 2 - 1, line.center().y())


def _paint_key(painter: QPainter, at: QPointF, key: str) -> None:
    if key in _ROLE_OF:
        paint_symbol(painter, at, -1, _ROLE_OF[key], 6.5)
    else:
        paint_badge(painter, at, -1, 6, is_start=key == START)
