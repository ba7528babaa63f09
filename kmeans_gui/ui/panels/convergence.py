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
    "A dotted part is estimated from a sample of the rows, and so can lie too low. "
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
        lines = self._others, self._sampled, self._shown, self._best = [pg.PlotCurveItem() for _ in range(4)]
        self._refinements, self._here = pg.ScatterPlotItem(symbol="d", size=9), pg.ScatterPlotItem(size=9)
        for item in (*lines, self._refinements, self._here):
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
        ratio = self.devicePixelRatioF()  # pyqtgraph's pens count in device pixels.
        lead, dotted = colours.text if shown else colours.accent, Qt.PenStyle.DotLine
        for item, points, pen in (
            (self._others, joined(list(self.curves.values())), pg.mkPen(faint, width=ratio)),
            (self._sampled, joined(shown or best, [True]), pg.mkPen(lead, width=2 * ratio, style=dotted)),
            (self._shown, joined(shown, [False]), pg.mkPen(colours.text, width=2 * ratio)),
            (self._best, joined(best, [False]), pg.mkPen(colours.accent, width=2 * ratio)),
        ):
            item.setData(*points, pen=pen, connect="finite", antialias=True)
        self._here.setData([0], [0], pen=colours.background, brush=colours.text)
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
            is_sampled = any(each.is_sampled[0] for each in shown or best)
            self.canvas.frame(
                x,
                y,
                "Iteration (dotted: sample)" if is_sampled else "Iteration",
                objective_name(recipe.settings.metric),
            )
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
        shown, position = self.curves.get(self._playback.start), self._playback.position
        if shown and position < len(shown.x) and np.isfinite(shown.y[position]):
            self._here.setPos(shown.x[position], shown.y[position])
            self._here.show()
        else:
            self._here.hide()

    @Slot(object)
    def _replay_clicked(self, event: Any) -> None:
        point = self.plot.vb.mapSceneToView(event.scenePos())
        start = nearest(self.curves, point.x(), point.y(), self.plot.vb.viewPixelSize())
        if start is not None:
            self._playback.replay(start)
