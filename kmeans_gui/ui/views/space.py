"""The 3D tab: three columns or components in a box that the user turns."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRect, Qt, Slot
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QPushButton

from kmeans_gui.analysis.coordinates import Coordinates, group_means
from kmeans_gui.analysis.panel import Panel, Plane
from kmeans_gui.analysis.viewport import Pixel, Viewport
from kmeans_gui.ui.points import centres
from kmeans_gui.ui.points.axis_choice import AxisChoices
from kmeans_gui.ui.points.points_view import VIEWPOINT, PointsView
from kmeans_gui.ui.points.space_box import paint_box, paint_names
from kmeans_gui.ui.points.stage import Drag
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import described

if TYPE_CHECKING:
    from kmeans_gui.workflow.dataset import Dataset

# Azimuth and elevation in degrees, and zoom.
_HOME = (32.0, 18.0, 1.0)
_KEY_DEGREES = 6
_DEGREES_A_PIXEL = 0.45
# Half the room that the turned box and its labels need, in half-sides of the box.
_REACH = np.array([1.95, 1.72])
# A wide plot is worth a slightly flat box.
_MOST_FLATTENED = 1.3
_QUICK_ROWS = 100_000


class SpaceView(PointsView):
    usual_advice = "Drag or use the arrow keys to turn · Scroll to zoom · Click or Shift+drag to select rows"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "names")
        self.axes = AxisChoices("XYZ")
        self.azimuth, self.elevation, self.zoom = _HOME
        self.reset = described(QPushButton("Reset"), "Reset the view", "Turn the box back, and zoom out.")
        self.reset.setFixedWidth(self.fontMetrics().horizontalAdvance("Reset") + 16)  # Three lists need room.
        self._class_means: np.ndarray | None = None
        self.lay_out(self.axes, self.reset)
        self.stage.setAccessibleName("3D plot")
        self.stage.setAccessibleDescription("The arrow keys turn the plot, and 0 turns it back.")
        self.stage.keys = {
            Qt.Key.Key_Left: partial(self._turn, _KEY_DEGREES, 0),
            Qt.Key.Key_Right: partial(self._turn, -_KEY_DEGREES, 0),
            Qt.Key.Key_Up: partial(self._turn, 0, -_KEY_DEGREES),
            Qt.Key.Key_Down: partial(self._turn, 0, _KEY_DEGREES),
            Qt.Key.Key_0: self._go_home,
        }
        self.axes.changed.connect(self.reconsider)
        self.reset.clicked.connect(self._go_home)
        self.stage.clicked.connect(self.pointing.click)
        self.stage.double_clicked.connect(self._go_home)
        self.stage.dragged.connect(self._drag)
        self.stage.scrolled.connect(self._zoom_by)

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "axes": list(self.axes.chosen),
            "eye": [self.azimuth, self.elevation, self.zoom],
        }

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.axes.restore(state.get("axes"))
        match state.get("eye"):
            case [float(azimuth), float(elevation), float(zoom)] if np.isfinite(azimuth + elevation + zoom):
                self._look(azimuth, elevation, zoom)

    def forget(self) -> None:
        super().forget()
        self._class_means = None

    def mark(self, change: Change) -> None:
        if change & Change.TABLE:
            self.axes.chosen = ()
        super().mark(change)

    def axis_keys(self, dataset: Dataset) -> tuple[str, ...]:
        keys, has_three = self.axes.keys_for(dataset), dataset.prepared.matrix.shape[1] >= 3
        for control in (self.axes, self.show_menu, self.reset):
            control.setEnabled(has_three)
        self.stage.notice = "" if has_three else "3D needs three columns.\nTick more of them, or use Scatter."
        return keys if has_three else ()

    def offer_options(self) -> None:
        super().offer_options()
        self.show_menu.offer("names", True, True)

    def arrange(self, coordinates: Coordinates, area: QRect) -> list[Panel]:
        size = np.array([area.width(), area.height()])
        scales = size / _REACH
        x, y = (size / np.minimum(scales, scales[::-1] * (_MOST_FLATTENED, 1)) / self.zoom).tolist()
        viewport = Viewport((-x, x), (-y - 0.1, y - 0.1), 0, 0, area.width(), area.height())
        return [Panel(Plane(coordinates, angles=(self.azimuth, self.elevation)), viewport)]

    def follow(self, change: Change) -> None:
        assert self.cast
        coordinates, groups = self.cast.coordinates, self.cast.groups
        if groups.kind == "class" and self._class_means is None and change != VIEWPOINT:
            work = partial(group_means, coordinates.values, self.cast.codes, len(groups.names))
            self.errands.run("means", work, self._take_means, coordinates.values.shape[1] <= _QUICK_ROWS)

    def paint_below(self, painter: QPainter) -> None:
        paint_box(painter, self.panels[0])

    def paint_above(self, painter: QPainter) -> None:
        assert self.cast
        panel, groups, frame = self.panels[0], self.cast.groups, self.cast.frame
        if not self.show_menu.shows("names"):
            return
        if groups.kind == "cluster" and frame:
            pixels = panel.pixels_of(centres.gliding(frame, self.session.glide))
            paint_names(painter, panel, groups, pixels, centres.badge_radius(panel, len(pixels)) + 3)
        elif groups.kind == "class" and self._class_means is not None:
            paint_names(painter, panel, groups, panel.pixels_at(self._class_means), centres.RADIUS + 3)

    def _take_means(self, means: np.ndarray) -> None:
        self._class_means = means
        self.stage.update()

    def _look(self, azimuth: float, elevation: float, zoom: float) -> None:
        self.azimuth, self.elevation = azimuth % 360, min(90.0, max(-90.0, elevation))
        self.zoom = min(20.0, max(0.5, zoom))
        self.mark(VIEWPOINT)

    def _turn(self, azimuth: float, elevation: float) -> None:
        self._look(self.azimuth + azimuth, self.elevation + elevation, self.zoom)

    @Slot()
    def _go_home(self) -> None:
        self._look(*_HOME)

    @Slot(object, float)
    def _zoom_by(self, _: Pixel, steps: float) -> None:
        self._look(self.azimuth, self.elevation, self.zoom * 1.15**steps)

    @Slot(object)
    def _drag(self, drag: Drag) -> None:
        if drag.selects:
            self.pointing.drag(drag)
        else:
            self._turn(
                (drag.last[0] - drag.now[0]) * _DEGREES_A_PIXEL,
                (drag.now[1] - drag.last[1]) * _DEGREES_A_PIXEL,
            )
