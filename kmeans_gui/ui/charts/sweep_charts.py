"""Four criteria against k, with one cursor across them: a click or Enter chooses that k."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from kmeans_gui.ui.charts.chart import LEFT, RIGHT, Chart, Ink, tint
from kmeans_gui.ui.keys import ACCEPT, ARROWS
from kmeans_gui.ui.widgets import described
from kmeans_gui.workflow import wording
from kmeans_gui.workflow.scales import Scale, span_around

if TYPE_CHECKING:
    from kmeans_gui.analysis.sweep import Sweep, SweepPoint

_GUTTER = 24


@dataclass(frozen=True)
class _Criterion:
    field: str
    name: str
    hint: str
    meaning: str

    def curve(self, points: dict[int, SweepPoint]) -> dict[int, float]:
        values = {k: getattr(point, self.field) for k, point in points.items()}
        return {k: value for k, value in values.items() if value is not None and math.isfinite(value)}


def _criteria(metric: str, is_sample: bool) -> tuple[_Criterion, ...]:
    return (
        _Criterion(
            "objective",
            wording.objective_name(metric),
            "look for the elbow",
            "What k-means makes small. More clusters lower it; past the elbow they gain little.",
        ),
        _Criterion(
            "silhouette",
            "Silhouette (sample)" if is_sample else "Silhouette",
            "higher is better",
            "How much nearer the rows are to their own cluster than to the next, from -1 to 1.",
        ),
        _Criterion(
            "calinski_harabasz",
            "Calinski–Harabasz",
            "higher is better",
            "The spread between the clusters over the spread within them, allowing for their number.",
        ),
        _Criterion(
            "davies_bouldin",
            "Davies–Bouldin",
            "lower is better",
            "How wide each cluster and its closest rival are, against the gap between them.",
        ),
    )


class SweepCharts(Chart):
    k_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        described(
            self,
            "Criteria by number of clusters",
            "Click a k, or use the arrow keys and Enter, to run with it.",
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseTracking(True)
        self.cursor_k: int | None = None
        self.show_sweep(None, range(1, 2), "euclidean", None, None)

    def show_sweep(
        self, sweep: Sweep | None, ks: range, metric: str, suggested: int | None, current: int | None
    ) -> None:
        self.points = {point.k: point for point in sweep.points} if sweep else {}
        self._criteria = _criteria(metric, bool(sweep and sweep.is_sample))
        self._ks, self._suggested, self._current = ks, suggested, current
        self._curves = [criterion.curve(self.points) for criterion in self._criteria]
        scales = [_upward(values, QRectF(0, 0, 1, 1)) for values in self._curves if values]
        self._axis_room = self.room_for(
            ["0.00", *(label for each in scales for _, label in each.ticks(5))], 90
        )
        self._point_at(self.cursor_k)

    def minimumSizeHint(self) -> QSize:
        return QSize(360, 18 * self.line_height)

    def draw(self, ink: Ink, area: QRect) -> Iterator[float]:
        for index, (criterion, values) in enumerate(zip(self._criteria, self._curves, strict=True)):
            plot = self._plot(index)
            self._draw_title(ink, plot, criterion)
            self._draw_k_axis(ink, plot)
            if values:
                self._draw_curve(ink, plot, values)
            yield index / len(self._criteria)
        self._draw_key(ink)

    def _draw_title(self, ink: Ink, plot: QRectF, criterion: _Criterion) -> None:
        box = QRectF(
            plot.left() - self._axis_room,
            plot.top() - self.line_height - 8,
            plot.width() + self._axis_room,
            self.line_height,
        )
        ink.text(box, criterion.name, face="bold")
        box.setLeft(box.left() + ink.width(criterion.name, "bold") + 8)
        if ink.is_on_screen and self.cursor_k:
            ink.text(box, f"k = {self.cursor_k}: {self._text(criterion, self.cursor_k)}", RIGHT)
        else:
            ink.note(box, criterion.hint, RIGHT)

    def _draw_k_axis(self, ink: Ink, plot: QRectF) -> None:
        across, slot = self._across(plot), plot.width() / len(self._ks)
        bands = (
            (self._suggested, tint(ink.theme.accent, 0.16)),
            (ink.is_on_screen and self.cursor_k, tint(ink.theme.muted, 0.2)),
        )
        for k, fill in bands:
            if k:
                width = min(max(slot, 4), 30)
                ink.box(QRectF(across.place(k) - width / 2, plot.top(), width, plot.height()), fill)
        ink.line(plot.left(), plot.bottom(), plot.right(), plot.bottom())
        every = math.ceil((ink.width(str(self._ks[-1]), "small") + 8) / slot)
        for k in self._ks[::every]:
            ink.note(QRectF(across.place(k) - 30, plot.bottom() + 3, 60, self.line_height), str(k))
        ink.note(QRectF(plot.left() - 26, plot.bottom() + 3, 20, self.line_height), "k", RIGHT)

    def _draw_curve(self, ink: Ink, plot: QRectF, values: dict[int, float]) -> None:
        up = _upward(values, plot)
        for y, label in up.ticks(plot.height() / 34):
            ink.line(plot.left(), y, plot.right(), y, tint(ink.theme.line, 0.6))
            ink.note(
                QRectF(plot.left() - self._axis_room - 30, y - 10, self._axis_room + 24, 20), label, RIGHT
            )
        places = {k: QPointF(self._across(plot).place(k), up.place(value)) for k, value in values.items()}
        ink.curve(list(places.values()), ink.theme.accent)
        for k, place in places.items():
            if k == self._current:
                ink.dot(place.x(), place.y(), 6.5, ink.theme.background, ink.theme.text)
            if k == self._current or plot.width() > 7 * len(self._ks):
                ink.dot(place.x(), place.y(), 3.4, ink.theme.accent)

    def _draw_key(self, ink: Ink) -> None:
        box = QRectF(0, self.height() - self.line_height, self.width(), self.line_height)
        if self._suggested:
            ink.box(QRectF(box.left(), box.top(), 14, box.height()), tint(ink.theme.accent, 0.25))
            ink.note(box.adjusted(20, 0, 0, 0), "suggested", LEFT)
            box.setLeft(box.left() + ink.width("suggested", "small") + 36)
        if self._current in self.points:
            ink.dot(box.left() + 7, box.center().y(), 5, ink.theme.background, ink.theme.text)
            ink.note(box.adjusted(20, 0, 0, 0), "your setting", LEFT)
        if ink.is_on_screen and self.points:
            ink.note(box, "Click a k to run with it", RIGHT)

    def tip_at(self, point: QPoint) -> str:
        criterion, k = self._criteria[self._panel_at(point)], self._k_at(point)
        return (self.points[k].problem if k else None) or f"{criterion.name}: {criterion.meaning}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._k_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (k := self._k_at(event.position().toPoint())):
            self.k_chosen.emit(k)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.points and event.key() in ARROWS:
            wanted = self.cursor_k + sum(ARROWS[event.key()]) if self.cursor_k else self._suggested or 0
            self._point_at(min(max(wanted, min(self.points)), max(self.points)))
        elif self.cursor_k and event.key() in ACCEPT:
            self.k_chosen.emit(self.cursor_k)
        else:
            super().keyPressEvent(event)

    def _point_at(self, k: int | None) -> None:
        self.cursor_k = k if k in self.points else None
        if self.cursor_k:
            self.setAccessibleDescription(self._summary(self.cursor_k))
        self.update()

    def _summary(self, k: int) -> str:
        lines = [f"{criterion.name}: {self._text(criterion, k)}" for criterion in self._criteria]
        return "\n".join([f"k = {k}", *([problem] if (problem := self.points[k].problem) else lines)])

    def _text(self, criterion: _Criterion, k: int) -> str:
        value = criterion.curve(self.points).get(k)
        return "not applicable" if value is None else wording.number(value)

    def _plot(self, panel: int) -> QRectF:
        width, height = (self.width() + _GUTTER) / 2, (self.height() - self.line_height) / 2
        whole = QRectF(panel % 2 * width, panel // 2 * height, width - _GUTTER, height)
        return whole.adjusted(self._axis_room, self.line_height + 14, 0, -self.line_height - 10)

    def _across(self, plot: QRectF) -> Scale:
        return Scale((self._ks[0] - 0.5, self._ks[-1] + 0.5), plot.left(), plot.right())

    def _panel_at(self, point: QPoint) -> int:
        return 2 * (point.y() > (self.height() - self.line_height) / 2) + (point.x() > self.width() / 2)

    def _k_at(self, point: QPoint) -> int | None:
        plot = self._plot(self._panel_at(point))
        k = self._ks[0] + math.floor((point.x() - plot.left()) / plot.width() * len(self._ks))
        return k if k in self.points and plot.top() <= point.y() <= plot.bottom() + self.line_height else None


def _upward(values: dict[int, float], plot: QRectF) -> Scale:
    return Scale(span_around(min(values.values()), max(values.values()), 0.09), plot.bottom(), plot.top())
