"""The objective by iteration, one curve a start. Clicking a curve replays that start."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout

from kmeans_gui.ui import theme
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.panels.canvas import Canvas
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.session import Change
from kmeans_gui.ui.widgets import Choice, Text, described
from kmeans_gui.workflow.curves import Curve, curve, joined, nearest
from kmeans_gui.workflow.wording import number, objective_name

_LIVE_REDRAW_MS = 200
_TIP = (
    "How the objective falls, for every start. The best start is blue, and diamonds mark its refinements. "
    "Click a curve to replay that start."
)


class ConvergencePanel(Follower):
    follows = Change.FRAME | Change.RESULT | Change.THEME

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback.session)
        self._playback = playback
        self.curves: dict[int, Curve] = {}
        self._drawn: object = None
        self.canvas = described(Canvas(), "Convergence chart", _TIP)
        self.plot = self.canvas.plot
        self._others, self._shown, self._best = (
            pg.PlotCurveItem(connect="finite", antialias=True) for _ in range(3)
        )
        self._refinements, self._here = pg.ScatterPlotItem(symbol="d", size=9), pg.ScatterPlotItem(size=9)
        for item in (self._others, self._shown, self._best, self._refinements, self._here):
            self.plot.addItem(item)
        self.canvas.scene().sigMouseClicked.connect(self._replay_clicked)
        self.starts = Choice(
            "Start to replay", "Every start with its final objective. Choose one to replay it."
        )
        self.starts.activated.connect(lambda index: playback.replay(index))
        self._invitation = Text("A run will show here how the clusters tighten, step by step.", muted=True)
        self._rest = QTimer(self, singleShot=True, interval=_LIVE_REDRAW_MS)
        self._rest.timeout.connect(lambda: self.mark(Change.FRAME))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 2)
        layout.setSpacing(4)
        layout.addWidget(self._invitation, alignment=Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self.starts)
        playback.changed.connect(lambda: self.mark(Change.FRAME))

    def refresh(self, change: Change) -> None:
        playback, is_running = self._playback, self.session.is_running
        if is_running and self._rest.isActive() and not change & (Change.RESULT | Change.THEME):
            return
        drawn = (self.session.fit, is_running, playback.start, sum(map(len, playback.histories.values())))
        if drawn != self._drawn or change & Change.THEME:
            self._drawn = drawn
            self._measure_curves(keep=is_running and not change & Change.RESULT)
            self._draw_curves()
            self._list_starts()
        if is_running:
            self._rest.start()
        self._mark_position()

    def _measure_curves(self, keep: bool) -> None:
        known = self.curves if keep else {}
        self.curves = {
            start: known[start] if start in known and len(known[start].x) == len(steps) else curve(steps)
            for start, steps in self._playback.histories.items()
        }

    def _draw_curves(self) -> None:
        colours, playback = theme.current(), self._playback
        faint = QColor(colours.muted)
        faint.setAlpha(110)
        best = [each for start, each in self.curves.items() if start == playback.best]
        shown = [each for start, each in self.curves.items() if start == playback.start != playback.best]
        for item, curves, pen in (
            (self._others, list(self.curves.values()), pg.mkPen(faint)),
            (self._shown, shown, pg.mkPen(colours.text, width=2)),
            (self._best, best, pg.mkPen(colours.accent, width=2)),
        ):
            item.setData(*joined(curves), pen=pen, connect="finite", antialias=True)
        self._refinements.clear()
        for each in shown or best:
            marked = each.is_refinement & np.isfinite(each.y)
            self._refinements.setData(
                each.x[marked], each.y[marked], pen=colours.accent, brush=colours.background
            )
        result = self.session.result
        recipe = result.recipe if result and playback.best is not None else self.session.recipe
        x, y = joined(list(self.curves.values()))
        has_curves = bool(np.isfinite(y).any())
        if has_curves:
            self.canvas.frame(x, y, "Iteration", objective_name(recipe.settings.metric))
        self.canvas.setVisible(has_curves)
        self._invitation.setVisible(not has_curves)

    def _list_starts(self) -> None:
        fit, best = self.session.fit, self._playback.best
        starts = fit.starts if fit and best is not None else ()
        self.starts.offer(
            {
                index: f"Start {index + 1} of {len(starts)}: {number(start.objective, 6)}"
                + (" (best)" if index == best else "")
                for index, start in enumerate(starts)
            }
        )
        self.starts.show_value(self._playback.start)
        self.starts.setVisible(len(starts) > 1)

    def _mark_position(self) -> None:
        colours, shown, position = (
            theme.current(),
            self.curves.get(self._playback.start),
            self._playback.position,
        )
        self._here.clear()
        if shown and position < len(shown.x) and np.isfinite(shown.y[position]):
            self._here.setData(
                [shown.x[position]], [shown.y[position]], pen=colours.background, brush=colours.text
            )

    @Slot(object)
    def _replay_clicked(self, event: Any) -> None:
        point = self.plot.vb.mapSceneToView(event.scenePos())
        start = nearest(self.curves, point.x(), point.y(), self.plot.vb.viewPixelSize())
        if start is not None:
            self._playback.replay(start)
