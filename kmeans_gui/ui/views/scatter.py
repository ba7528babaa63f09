"""The Scatter tab: any two columns or components, to zoom into, with the centres as they move."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRect, Qt, Slot
from PySide6.QtGui import QColor, QPainter

from kmeans_gui.analysis.coordinates import Coordinates
from kmeans_gui.analysis.panel import Panel, Plane
from kmeans_gui.analysis.picture import MOST_MARKS
from kmeans_gui.analysis.regions import lopsidedness
from kmeans_gui.analysis.viewport import Pixel, Range, Viewport, is_drawable, padded
from kmeans_gui.ui import theme
from kmeans_gui.ui.points import placing
from kmeans_gui.ui.points.axis_choice import AxisChoices
from kmeans_gui.ui.points.legend import START
from kmeans_gui.ui.points.points_view import VIEWPOINT, PointsView
from kmeans_gui.ui.points.region_layer import RegionLayer
from kmeans_gui.ui.points.scales import GAP, Scales
from kmeans_gui.ui.points.stage import Drag
from kmeans_gui.ui.points.strokes import font, write
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import button
from kmeans_gui.workflow.axes import column_key

if TYPE_CHECKING:
    from kmeans_gui.workflow.dataset import Dataset

ZOOM_STEP = 1.25
_MARGIN = 12
# True proportions are the default while the rows' extent is no more lopsided than this.
_MOST_LOPSIDED = 3.0


class ScatterView(PointsView):
    usual_advice = "Scroll to zoom · Drag to pan · Click or Shift+drag to select rows"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "regions", "proportions")
        self.axes = AxisChoices("XY")
        self.whole_view = button("Whole view", "Zoom out to show every row.", self.show_all)
        self.regions = RegionLayer(self)
        self.placing = placing.Placing(session)
        # The ranges in sight, with the axes that they are of; None for the whole view.
        self._zoom: tuple[tuple[str, ...], Range, Range] | None = None
        self._scales = Scales()
        self.lay_out(self.axes, self.whole_view)
        self.stage.setAccessibleName("Scatter plot")
        self.stage.setAccessibleDescription("Plus and minus zoom, and 0 shows the whole view.")
        self.stage.keys = {
            Qt.Key.Key_Plus: partial(self._zoom_by, None, 1),
            Qt.Key.Key_Equal: partial(self._zoom_by, None, 1),
            Qt.Key.Key_Minus: partial(self._zoom_by, None, -1),
            Qt.Key.Key_0: self.show_all,
        }
        self.axes.changed.connect(self.reconsider)
        self.stage.clicked.connect(self._click)
        self.stage.double_clicked.connect(self._double_click)
        self.stage.right_clicked.connect(self._right_click)
        self.stage.dragged.connect(self._drag)
        self.stage.scrolled.connect(self._zoom_by)
        self.stage.hovered.connect(self._choose_cursor)

    def show_pair(self, x: int, y: int) -> None:
        """Plot two columns of the matrix."""
        assert self.session.shown
        names = self.session.shown.prepared.encoding.names
        self.axes.chosen = column_key(names[x]), column_key(names[y])
        self.reconsider()

    @Slot()
    def show_all(self) -> None:
        self._zoom = None
        self.mark(VIEWPOINT)

    def state(self) -> dict[str, Any]:
        zoom = [*self._zoom[1], *self._zoom[2]] if self._zoom else None
        return super().state() | {
            "axes": list(self._zoom[0] if self._zoom else self.axes.chosen),
            "zoom": zoom,
        }

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.axes.restore(state.get("axes"))
        match state.get("zoom"):
            case [float(left), float(right), float(low), float(high)] if is_drawable(
                (left, right)
            ) and is_drawable((low, high)):
                self._zoom = self.axes.chosen, (left, right), (low, high)
            case _:
                self._zoom = None

    def forget(self) -> None:
        super().forget()
        self.regions.clear()

    def mark(self, change: Change) -> None:
        if change & Change.TABLE:
            self.axes.chosen = ()
        # A project's zoom is restored before its rows are first drawn, and must outlast their coming.
        has_other_rows = change & Change.TABLE or (change & Change.DATA and self.dataset)
        if has_other_rows or (change & Change.NEW_ROWS and self.session.prediction):
            self._zoom = None
        super().mark(change)

    def axis_keys(self, dataset: Dataset) -> tuple[str, ...]:
        keys = self.axes.keys_for(dataset)
        if self._zoom and self._zoom[0] != keys:
            self._zoom = None
        return keys

    def advice(self) -> str:
        return placing.ADVICE if self.placing.is_on else super().advice()

    @property
    def legend_keys(self) -> list[str]:
        return [START] if self.placing.is_on else []

    def offer_options(self) -> None:
        super().offer_options()
        coordinates = self.coordinates
        ratio = lopsidedness(coordinates) if coordinates else None
        spans_all = coordinates is not None and ratio is not None and coordinates.weights.shape[1] == 2
        is_small = coordinates is not None and coordinates.values.shape[1] <= MOST_MARKS
        # Whoever places centres by hand judges by eye which is nearest.
        is_judged = spans_all or self.session.recipe.start_centers is not None
        self.show_menu.offer("regions", spans_all, is_small)
        self.show_menu.offer("proportions", ratio is not None, is_judged and (ratio or 0) <= _MOST_LOPSIDED)

    def arrange(self, coordinates: Coordinates, area: QRect) -> list[Panel]:
        x, y = self._zoom[1:] if self._zoom else map(padded, coordinates.low, coordinates.high)
        line = self._scales.line_height
        height = max(1, area.height() - _MARGIN - 2 * line - 2 * GAP)
        left = _MARGIN if coordinates.axes[1].is_strip else line + GAP + self._scales.left_margin(y, height)
        viewport = Viewport(x, y, left, _MARGIN, max(1, area.width() - left - _MARGIN), height)
        if self.show_menu.shows("proportions"):
            viewport = viewport.in_proportion(np.linalg.norm(coordinates.weights, axis=1))
        return [Panel(Plane(coordinates), viewport)]

    def follow(self, change: Change) -> None:
        self.whole_view.setEnabled(self._zoom is not None)
        self.regions.follow()

    def paint_below(self, painter: QPainter) -> None:
        (panel,), scales = self.panels, self._scales
        viewport, (across, upward) = panel.viewport, panel.plane.coordinates.axes
        scales.paint_grid(painter, viewport, is_level_ruled=not upward.is_strip)
        self.regions.paint(painter, panel)
        if not across.is_strip:
            scales.paint_bottom(painter, viewport, overhang=_MARGIN)
        if not upward.is_strip:
            scales.paint_left(painter, viewport)
        painter.setFont(font())
        painter.setPen(QColor(theme.current().text))
        (x, y), inset = viewport.corners.mean(axis=0), scales.line_height / 2 + GAP
        write(painter, across.title, x, self.stage.height() - inset, viewport.width)
        write(painter, upward.title, inset, y, viewport.height, angle=-90)

    def paint_between(self, painter: QPainter) -> None:
        self.placing.paint(painter, self.panels[0])

    def _look(self, move: Callable[[Viewport], Viewport]) -> None:
        if not self.coordinates:
            return
        # Arranged afresh, because several events may come before the next refresh.
        viewport = move(self.arrange(self.coordinates, self.plot_area)[0].viewport)
        self._zoom = self.keys, viewport.x, viewport.y
        self.mark(VIEWPOINT)

    @Slot(object, float)
    def _zoom_by(self, pixel: Pixel | None, steps: float) -> None:
        """Around the pointer; over an axis's numbers, along that axis alone."""

        def zoom(viewport: Viewport) -> Viewport:
            at, factor = pixel or tuple(viewport.corners.mean(axis=0)), ZOOM_STEP**steps
            is_free = not self.show_menu.shows("proportions")
            holds_x = is_free and at[0] < viewport.left
            holds_y = is_free and (at[1] > viewport.corners[1, 1] or self._is_strip)
            return viewport.zoomed(at, (1 if holds_x else factor, 1 if holds_y else factor))

        self._look(zoom)

    @property
    def _is_strip(self) -> bool:
        return self.coordinates is not None and self.coordinates.axes[1].is_strip

    @Slot(object)
    def _drag(self, drag: Drag) -> None:
        if drag.selects:
            self.pointing.drag(drag)
        elif self.panels and self.placing.drag(self.panels[0], drag):
            self.stage.update()
        else:
            now = (drag.now[0], drag.last[1]) if self._is_strip else drag.now
            self._look(lambda viewport: viewport.dragged(drag.last, now))

    @Slot(object)
    def _click(self, click: Drag) -> None:
        panel = self.pointing.panel_at(click.now)
        if panel and self.placing.is_on and not click.selects:
            self.placing.click(panel, click.now)
        else:
            self.pointing.click(click)

    @Slot(object)
    def _double_click(self, pixel: Pixel) -> None:
        if not self.placing.is_on:
            self.show_all()
        elif panel := self.pointing.panel_at(pixel):
            self.placing.double_click(panel, pixel)

    @Slot(object)
    def _right_click(self, pixel: Pixel) -> None:
        if panel := self.pointing.panel_at(pixel):
            self.placing.remove(panel, pixel)

    @Slot(object)
    def _choose_cursor(self, pixel: Pixel | None) -> None:
        if pixel and self.placing.is_on and (panel := self.pointing.panel_at(pixel)):
            is_free = self.placing.held_at(panel, pixel) is None
            self.stage.setCursor(Qt.CursorShape.CrossCursor if is_free else Qt.CursorShape.SizeAllCursor)
        elif pixel:
            self.stage.unsetCursor()
