"""The Pairs tab: several columns, each against each, with their distributions on the diagonal."""

from __future__ import annotations

from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRect, Signal, Slot
from PySide6.QtGui import QColor, QPainter

from kmeans_gui.analysis.coordinates import Coordinates
from kmeans_gui.analysis.density import densities
from kmeans_gui.analysis.panel import Panel, Plane, some_rows
from kmeans_gui.analysis.picture import MOST_MARKS
from kmeans_gui.analysis.viewport import Pixel, Viewport, padded
from kmeans_gui.ui import theme
from kmeans_gui.ui.points.column_choice import ColumnChoice
from kmeans_gui.ui.points.points_view import PointsView
from kmeans_gui.ui.points.scales import Scales
from kmeans_gui.ui.points.stage import Drag
from kmeans_gui.ui.points.strokes import font, kept, pen, polygon, rectangle, tinted, write
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.axes import column_key

if TYPE_CHECKING:
    from kmeans_gui.ui.points.cast import Cast
    from kmeans_gui.workflow.dataset import Dataset

# More rows would hardly change a curve.
_CURVE_ROWS = 20_000
_GAP = 5
_MARGIN = 8
# A column's curves by style.
Curves = dict[int, np.ndarray]


class PairsView(PointsView):
    pair_chosen = Signal(int, int)
    usual_advice = "Click a plot to open it in Scatter · Drag to select rows"
    selection_advice = "Drag to add · Click the diagonal to clear"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.columns = ColumnChoice(session)
        self.curves: list[Curves] = []
        self._cells: list[list[Viewport]] = []
        self._curves_of: Cast | None = None
        self._scales = Scales(0.8)
        self.lay_out(self.columns)
        self.stage.setAccessibleName("Scatter plots of each pair of columns")
        self.columns.changed.connect(self.reconsider)
        self.stage.clicked.connect(self._click)
        self.stage.dragged.connect(self.pointing.drag)

    def state(self) -> dict[str, Any]:
        return super().state() | {"columns": list(self.columns.chosen)}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        columns = state.get("columns")
        self.columns.chosen = tuple(map(str, columns)) if isinstance(columns, list) else ()

    def forget(self) -> None:
        super().forget()
        self.curves, self._curves_of = [], None

    def mark(self, change: Change) -> None:
        if change & Change.TABLE:
            self.columns.chosen = ()
        if change & Change.DATA:
            self.columns.forget()
        super().mark(change)

    def axis_keys(self, dataset: Dataset) -> tuple[str, ...]:
        return tuple(map(column_key, self.columns.names_for(dataset)))

    def tip_at(self, pixel: Pixel) -> str:
        """The whole of a name that the diagonal may have shortened."""
        axes = self.coordinates.axes if self.coordinates else ()
        titles = (axis.title for index, axis in enumerate(axes) if self._cells[index][index].holds(pixel))
        return next(titles, "") or super().tip_at(pixel)

    def arrange(self, coordinates: Coordinates, area: QRect) -> list[Panel]:
        spans = [padded(low, high, 0.07) for low, high in zip(coordinates.low, coordinates.high, strict=True)]
        count = len(spans)
        height = max(1, (area.height() - _MARGIN - self._scales.line_height) // count - _GAP)
        left = max(self._scales.left_margin(span, height) for span in spans) if count > 1 else _MARGIN
        width = max(1, (area.width() - left - _GAP) // count - _GAP)
        self._cells = [
            [
                Viewport(x, y, left + column * (width + _GAP), _MARGIN + row * (height + _GAP), width, height)
                for column, x in enumerate(spans)
            ]
            for row, y in enumerate(spans)
        ]
        return [
            Panel(Plane(coordinates, (x, y)), self._cells[y][x]) for x, y in permutations(range(count), 2)
        ]

    def follow(self, change: Change) -> None:
        cast, spans = self.cast, [cell.x for cell in self._cells[0]]
        if not cast or cast is self._curves_of:
            return
        self._curves_of = cast

        def work(_: object) -> list[Curves]:
            rows = some_rows(cast.coordinates.values.shape[1], _CURVE_ROWS)
            styles, codes = (-1, *cast.groups.styles), cast.codes[rows]
            found = (
                densities(values, codes, len(styles) - 1, span)
                for values, span in zip(cast.coordinates.values[:, rows], spans, strict=True)
            )
            return [{styles[group + 1]: curve for group, curve in curves.items()} for curves in found]

        self.errands.run("curves", work, self._take_curves, cast.coordinates.values.shape[1] <= MOST_MARKS)

    def paint_below(self, painter: QPainter) -> None:
        assert self.coordinates
        for panel in self.panels:
            self._scales.paint_frame(painter, panel.viewport)
        for index, axis in enumerate(self.coordinates.axes):
            self._paint_diagonal(painter, index, axis.title)
            self._scales.paint_bottom(painter, self._cells[-1][index], overhang=0)
            if self.panels:
                self._scales.paint_left(painter, self._cells[index][0], are_ends_free=False)

    def _paint_diagonal(self, painter: QPainter, index: int, title: str) -> None:
        colours, box = theme.current(), rectangle(self._cells[index][index])
        painter.fillRect(box, tinted(colours.window, 0.6))
        self._scales.paint_frame(painter, self._cells[index][index])
        room = box.height() - self._scales.line_height - 6
        curves = self.curves[index] if self.curves else {}
        for style, curve in curves.items():
            outline = np.column_stack(
                [np.linspace(box.left(), box.right(), len(curve)), box.bottom() - curve * room]
            )
            seen = np.flatnonzero(curve * room > 0.2)
            if len(seen):
                with kept(painter):
                    outline = outline[max(0, seen[0] - 1) : seen[-1] + 2]
                    ends = [[outline[-1, 0], box.bottom()], [outline[0, 0], box.bottom()]]
                    painter.setPen(pen(palette.colour(style), 1, 0))
                    painter.setBrush(tinted(palette.colour(style), 0.3 if len(curves) <= 8 else 0.12))
                    painter.drawPolygon(polygon(np.vstack([outline, ends])))
                    painter.setPen(pen(palette.colour(style)))
                    painter.drawPolyline(polygon(outline))
        painter.setFont(font(0.88, bold=True))
        painter.setPen(QColor(colours.text))
        write(painter, title, box.center().x(), box.top() + 3 + self._scales.line_height / 2, box.width() - 6)

    def _take_curves(self, curves: list[Curves]) -> None:
        self.curves = curves
        if not self.errands.is_running("pictures"):  # They will bring a redraw of their own.
            self.stage.redraw()

    @Slot(object)
    def _click(self, click: Drag) -> None:
        panel = self.pointing.panel_at(click.now)
        if panel and self.dataset and not click.selects:
            names = self.dataset.prepared.encoding.names
            self.pair_chosen.emit(
                *(names.index(panel.plane.coordinates.axes[each].title) for each in panel.plane.pair)
            )
        else:
            self.pointing.click(click)
