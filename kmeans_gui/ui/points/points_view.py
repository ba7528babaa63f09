"""What Scatter, Pairs and 3D have in common: rows, centres and a legend that follow the session."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRect, Slot
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from kmeans_gui.analysis.coordinates import Coordinates, locate
from kmeans_gui.analysis.panel import Panel
from kmeans_gui.analysis.viewport import Pixel
from kmeans_gui.plurals import count
from kmeans_gui.ui.colour_choice import ColourChoice
from kmeans_gui.ui.follower import View
from kmeans_gui.ui.points import centres
from kmeans_gui.ui.points.cast import Cast, shown_agreement
from kmeans_gui.ui.points.errands import Errands
from kmeans_gui.ui.points.legend import Legend, legend_of
from kmeans_gui.ui.points.point_layer import PointLayer
from kmeans_gui.ui.points.pointing import Pointing
from kmeans_gui.ui.points.show_menu import ShowMenu
from kmeans_gui.ui.points.stage import Stage
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Line
from kmeans_gui.workflow.axes import axis_of

if TYPE_CHECKING:
    from kmeans_gui.workflow.dataset import Dataset

# The view's own controls, its size, a pan or a zoom: all lead through `refresh`, once for many events.
OWN_CHANGE = Change.COLOURING
VIEWPOINT = Change.GLIDE
_ROWS = Change.GROUPS | Change.SELECTED | Change.NEW_ROWS | Change.THEME
_QUICK_CELLS = 500_000
# Rings on more rows than this, or on a quarter of all, would cover the plot and say nothing.
_MOST_RINGS = 100


class PointsView(View):
    """A subclass says which axes to measure and how to arrange its panels, and paints around the rows."""

    plays = True
    # What the mouse does here, without and with a selection.
    usual_advice = ""
    selection_advice = "Shift+drag adds · Click an empty place to clear"

    def __init__(self, session: Session, *options: str) -> None:
        super().__init__(session)
        self.dataset: Dataset | None = None
        self.keys: tuple[str, ...] = ()
        self.coordinates: Coordinates | None = None
        self.panels: list[Panel] = []
        self.cast: Cast | None = None
        self.stage = Stage(self._paint_still, self._paint_motion)
        self.errands = Errands(session.jobs)
        self.points = PointLayer(self.errands, self.stage.redraw)
        self.legend: Legend = legend_of(None, self.stage.rect())
        self.show_menu = ShowMenu("trails", "lines", "ellipses", "disagreeing", *options)
        self.hint = Line(muted=True, scale=0.9)
        self.pointing = Pointing(self)
        self.show_menu.changed.connect(self.reconsider)
        self.stage.resized.connect(self.reconsider)

    def lay_out(self, choices: QWidget, *buttons: QWidget) -> None:
        controls = QHBoxLayout()
        controls.setContentsMargins(8, 4, 8, 4)
        controls.setSpacing(6)
        controls.addWidget(choices, 100)
        controls.addStretch(1)
        for control in (ColourChoice(self.session), self.show_menu, *buttons):
            controls.addWidget(control)
        self.hint.setContentsMargins(8, 2, 8, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(controls)
        column.addWidget(self.stage, 1)
        column.addWidget(self.hint)
        self.setTabOrder(buttons[-1] if buttons else self.show_menu, self.stage)

    def axis_keys(self, dataset: Dataset) -> tuple[str, ...]:
        raise NotImplementedError

    def arrange(self, coordinates: Coordinates, area: QRect) -> list[Panel]:
        raise NotImplementedError

    def advice(self) -> str:
        selected = self.session.selected
        if selected is None:
            return self.usual_advice
        return f"{count(int(np.count_nonzero(selected)), 'row')} selected · {self.selection_advice}"

    def tip_at(self, pixel: Pixel) -> str:
        """For a place outside the panels."""
        group = self.legend.group_at(pixel)
        return "" if group is None else f"{self.legend.groups.names[group]}\nClick to select its rows."

    def follow(self, change: Change) -> None:
        """Update what the subclass adds. The coordinates, the cast and the panels are in place."""

    def paint_below(self, painter: QPainter) -> None:
        """What lies under the rows. It is kept until `stage.redraw`."""
        raise NotImplementedError

    def paint_between(self, painter: QPainter) -> None:
        """What lies over the rows and the trails, and under the centres."""

    def paint_above(self, painter: QPainter) -> None:
        """What lies over the centres, and may move with them."""

    def figure(self) -> QWidget | None:
        self.catch_up()
        self.pointing.leave()
        return self.stage if self.coordinates else None

    def state(self) -> dict[str, Any]:
        return {"show": dict(self.show_menu.chosen)}

    def restore(self, state: dict[str, Any]) -> None:
        shown = state.get("show")
        choices = shown.items() if isinstance(shown, dict) else ()
        self.show_menu.chosen = {name: choice for name, choice in choices if isinstance(choice, bool)}
        self.reconsider()

    @Slot()
    def reconsider(self) -> None:
        self.mark(OWN_CHANGE)

    def mark(self, change: Change) -> None:
        if change & Change.DATA:
            self.forget()  # At once, so that a hidden view keeps no old table in memory.
        super().mark(change)

    def refresh(self, change: Change) -> None:
        if change != VIEWPOINT:
            self._choose_axes(change)
            self.offer_options()
            self.hint.setText(self.advice() if self.keys else "")
        panels = self.panels
        if self.coordinates:
            self._stage_rows(self.coordinates, change)
            self.follow(change)
        # A glide leaves the still as it is, and a new frame's comes with its rows.
        if change & ~(Change.FRAME | Change.GLIDE) or panels != self.panels:
            self.stage.redraw()
        elif not self.errands.is_running("pictures") or change == Change.GLIDE:
            self.stage.update(self.plot_area)

    def offer_options(self) -> None:
        frame, agreement, offer = self.session.frame, shown_agreement(self.session), self.show_menu.offer
        is_legible = frame is None or len(frame.centers) <= centres.MOST_DECORATED
        offer("trails", is_legible, True)
        offer("lines", True, False)
        offer("ellipses", is_legible and frame is not None and frame.covariances is not None, True)
        has_classes = self.dataset is not None and self.dataset.prepared.reference is not None
        n_rows = agreement.counts.sum() if agreement else 0
        is_telling = not agreement or (1 - agreement.accuracy) * n_rows <= min(_MOST_RINGS, n_rows / 4)
        offer("disagreeing", has_classes, bool(is_telling))

    @property
    def is_drawn(self) -> bool:
        """Whether the picture is that of the session as it is now."""
        self.catch_up()
        return self.isVisible() and not self.errands.is_running()

    @property
    def plot_area(self) -> QRect:
        return self.stage.rect().adjusted(0, 0, -self.legend.box.width(), 0)

    @property
    def legend_keys(self) -> list[str]:
        """Marks that the subclass adds, to be explained in the legend."""
        return []

    def forget(self) -> None:
        self.errands.drop()
        self.points.clear()
        self.pointing.leave()
        self.dataset, self.keys, self.coordinates, self.cast, self.panels = None, (), None, None, []

    def _choose_axes(self, change: Change) -> None:
        dataset, prediction = self.session.shown, self.session.prediction
        keys = self.axis_keys(dataset) if dataset else ()
        has_new_rows = prediction is not None or (self.cast is not None and self.cast.prediction is not None)
        if keys != self.keys or (change & Change.NEW_ROWS and (has_new_rows or not self.coordinates)):
            self.forget()
            self.dataset, self.keys = dataset, keys
            if dataset and keys:
                matrix, new_rows = dataset.prepared.matrix, prediction.matrix if prediction else None
                work = partial(locate, matrix, [axis_of(dataset, key) for key in keys], new_rows)
                n_cells = matrix.size + (0 if new_rows is None else new_rows.size)
                is_quick = n_cells <= _QUICK_CELLS
                self.errands.run("coordinates", work, partial(self._take, is_late=not is_quick), is_quick)

    def _take(self, coordinates: Coordinates, is_late: bool) -> None:
        self.coordinates = coordinates
        if is_late:
            self.reconsider()

    def _stage_rows(self, coordinates: Coordinates, change: Change) -> None:
        """Draw the rows anew only if they, or their panels, have changed; a glide changes neither."""
        shown_cast = self.cast
        if change & _ROWS or not self.cast:
            self.cast = Cast.of(self.session, coordinates, self.show_menu.shows("disagreeing"))
        if change != VIEWPOINT:
            self.legend = legend_of(self.cast, self.stage.rect(), self.legend_keys)
        panels = self.arrange(coordinates, self.plot_area)
        if panels != self.panels or self.cast is not shown_cast:
            self.panels = panels
            self.points.show(self.cast, panels, self.stage.devicePixelRatioF())
            self.pointing.look_again()

    def _paint_still(self, painter: QPainter) -> None:
        if self.cast:
            self.paint_below(painter)
            self.points.paint(painter)
            self.legend.paint(painter)

    def _paint_motion(self, painter: QPainter) -> None:
        if not self.cast:
            return
        frame, glide = self.cast.frame, self.session.glide
        if frame:
            centres.paint_traces(painter, self.panels, frame, glide, self.show_menu.shows)
        self.paint_between(painter)
        if frame:
            centres.paint_badges(painter, self.panels, frame, glide)
        self.paint_above(painter)
        self.pointing.paint(painter)
