"""The decision regions under a scatter plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QPainter

from kmeans_gui.analysis.panel import Panel
from kmeans_gui.analysis.regions import region_image, region_labels
from kmeans_gui.progress import Token
from kmeans_gui.ui.points.cast import rgb
from kmeans_gui.ui.points.point_layer import paint_pixels
from kmeans_gui.ui.points.strokes import kept, rectangle_in
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.replay import Frame

if TYPE_CHECKING:
    from kmeans_gui.ui.points.points_view import PointsView


class RegionLayer:
    """The regions change when the centres have arrived, so a glide costs nothing here."""

    def __init__(self, view: PointsView) -> None:
        self.image: np.ndarray | None = None
        self._view = view
        self._drawn_for: Panel | None = None
        self._asked: tuple[Panel, Frame, float] | None = None

    def clear(self) -> None:
        self._view.errands.drop("regions")
        self.image = self._drawn_for = self._asked = None

    def follow(self) -> None:
        view, frame = self._view, self._view.session.frame
        if not (frame and view.show_menu.shows("regions")):
            self.clear()
            return
        panel, ratio = view.panels[0], view.stage.devicePixelRatioF()
        if view.session.glide < 1 or self._asked == (panel, frame, ratio):
            return
        self._asked = panel, frame, ratio

        def work(token: Token) -> np.ndarray:
            labels = region_labels(panel, lambda points: frame.model.predict(points, token), ratio)
            return region_image(
                labels, np.array([rgb(palette.colour(each)) for each in range(len(frame.centers))])
            )

        def take(image: np.ndarray) -> None:
            self.image, self._drawn_for = image, panel
            view.stage.redraw()

        view.errands.run("regions", work, take)

    def paint(self, painter: QPainter, panel: Panel) -> None:
        if self.image is not None and self._drawn_for:
            with kept(painter, clip=panel.viewport):
                paint_pixels(painter, self.image, rectangle_in(panel.viewport, self._drawn_for.viewport))
