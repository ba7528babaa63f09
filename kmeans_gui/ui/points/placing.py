"""Placing, moving and removing the starting centres with the mouse."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from kmeans_gui.analysis.panel import Panel, nearest
from kmeans_gui.analysis.viewport import Pixel
from kmeans_gui.ui.points.centres import RADIUS, paint_badge
from kmeans_gui.ui.points.stage import Drag
from kmeans_gui.ui.points.strokes import kept
from kmeans_gui.ui.session import Session
from kmeans_gui.workflow.recipe import Centers

ADVICE = "Click to place a starting centre · Drag one to move it · Right-click one to remove it"


class Placing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._held: tuple[int, Pixel] | None = None
        # The first half of a double-click on an empty place adds a centre, which the second must not remove.
        self._has_just_added = False

    @property
    def is_on(self) -> bool:
        return self._session.recipe.start_centers is not None and not self._session.is_running

    @property
    def centers(self) -> Centers:
        """The starting centres, if the plot shows the columns that they belong to."""
        return self._session.recipe.start_centers or () if self.is_on and self._shows_their_columns() else ()

    def held_at(self, panel: Panel, pixel: Pixel) -> int | None:
        if not self.centers:
            return None
        pixels = self._pixels(panel)
        index = nearest(pixels, pixel)
        return index if np.hypot(*pixels[index] - pixel) <= RADIUS + 3 else None

    def click(self, panel: Panel, pixel: Pixel) -> None:
        self._has_just_added = self.held_at(panel, pixel) is None
        if not self._shows_their_columns():
            # The result is of other columns. It makes way, and the plot turns to the chosen ones.
            self._session.place_centers(self._session.recipe.start_centers or ())
        elif self._has_just_added:
            self._put(len(self.centers), panel, pixel)

    def double_click(self, panel: Panel, pixel: Pixel) -> None:
        if not self._has_just_added:
            self.remove(panel, pixel)

    def remove(self, panel: Panel, pixel: Pixel) -> None:
        if (index := self.held_at(panel, pixel)) is not None:
            self._session.place_centers(self.centers[:index] + self.centers[index + 1 :])

    def drag(self, panel: Panel, drag: Drag) -> bool:
        """Whether the drag moves a centre. The session hears of it when it is dropped."""
        index = self._held[0] if self._held else self.held_at(panel, drag.start)
        if index is None or index >= len(self.centers) or not (self._held or drag.last == drag.start):
            self._held = None
            return False
        x, y = (self._pixels(panel)[index] + drag.now - drag.start).clip(*panel.viewport.corners).tolist()
        self._held = None if drag.is_done else (index, (x, y))
        if drag.is_done:
            self._put(index, panel, (x, y))
        return True

    def paint(self, painter: QPainter, panel: Panel) -> None:
        with kept(painter, clip=panel.viewport):
            for index, pixel in enumerate(self._pixels(panel).tolist() if self.centers else ()):
                at = self._held[1] if self._held and self._held[0] == index else pixel
                paint_badge(painter, QPointF(*at), index, RADIUS, is_start=True)

    def _shows_their_columns(self) -> bool:
        shown, chosen = self._session.shown, self._session.dataset
        if not (shown and chosen and shown.prepared.encoding.names == chosen.prepared.encoding.names):
            return False
        return all(
            len(center) == shown.prepared.matrix.shape[1]
            for center in self._session.recipe.start_centers or ()
        )

    def _pixels(self, panel: Panel) -> np.ndarray:
        assert self._session.shown
        return panel.pixels_of(self._session.shown.prepared.encoding.from_units(np.array(self.centers)))

    def _put(self, index: int, panel: Panel, pixel: Pixel) -> None:
        assert self._session.shown
        prepared = self._session.shown.prepared
        center = tuple(prepared.encoding.to_units(panel.point_at(pixel, prepared.matrix)[None])[0].tolist())
        self._session.place_centers((*self.centers[:index], center, *self.centers[index + 1 :]))
