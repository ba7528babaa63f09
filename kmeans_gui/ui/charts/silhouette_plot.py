"""The sorted silhouette plot: a band for each cluster, its rows from the best fitting to the worst."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize
from PySide6.QtWidgets import QSizePolicy

from kmeans_gui.plurals import count
from kmeans_gui.ui.charts.chart import RIGHT, SWATCH_ROOM, Chart, Ink, tint
from kmeans_gui.ui.widgets import described
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.scales import Scale, rounded
from kmeans_gui.workflow.silhouette_reading import sorted_by_cluster

if TYPE_CHECKING:
    from kmeans_gui.analysis.silhouette import Silhouette

TIP = (
    "Each band is one cluster's rows, sorted by silhouette. A long, blunt band is a distinct cluster; "
    "rows left of 0 are on average nearer to another cluster than to their own."
)
_GAP = 4


class SilhouettePlot(Chart):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Silhouette plot", TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.names: tuple[str, ...] = ()

    def show_silhouette(
        self, silhouette: Silhouette, labels: np.ndarray, sizes: np.ndarray, names: tuple[str, ...]
    ) -> None:
        self._mean, self._means, self._sizes, self.names = (
            silhouette.mean,
            silhouette.by_cluster,
            sizes,
            names,
        )
        self._sorted, self._ends = sorted_by_cluster(silhouette, labels)
        self._left = self.room_for(names, 150) + SWATCH_ROOM + 14
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(280, self._margins + max(len(self.names), 4) * (self.line_height + _GAP) + 30)

    def draw(self, ink: Ink, area: QRect) -> Iterator[float]:
        edges, right = self._edges(), self.width() - ink.width("-0.000") - 14
        top, bottom = edges[0], edges[-1]
        scale = Scale((min(math.floor(self._sorted.min() * 10) / 10, 0), 1), self._left, right)
        for x, label in scale.ticks((right - self._left) / 70):
            ink.line(x, top, x, bottom, tint(ink.theme.line, 0.6))
            ink.note(QRectF(x - 20, bottom + 2, 40, self.line_height), label)
        ink.note(QRectF(right, 0, self.width() - right, self.line_height), "mean", RIGHT)
        first, last = edges.searchsorted([area.top(), area.bottom()])
        for cluster in range(max(first - 1, 0), min(last, len(self.names))):
            band = QRectF(
                0, edges[cluster] + _GAP / 2, self.width(), edges[cluster + 1] - edges[cluster] - _GAP
            )
            self._draw_band(ink, band, scale, cluster)
            yield cluster / len(self.names)
        ink.line(scale.place(0), top, scale.place(0), bottom, ink.theme.muted)
        x = scale.place(self._mean)
        ink.dashes(x, top, x, bottom, ink.theme.text)
        ink.note(QRectF(min(x, right - 30) - 50, 0, 100, self.line_height), f"all rows {self._mean:z.3f}")

    def tip_at(self, point: QPoint) -> str:
        cluster = int(self._edges().searchsorted(point.y())) - 1
        if not 0 <= cluster < len(self.names) or not len(values := self._values(cluster)):
            return ""
        return (
            f"{self.names[cluster]}: {count(int(self._sizes[cluster]), 'row')}, mean silhouette "
            f"{self._means[cluster]:z.3f}.\n"
            f"{(values < 0).mean():.1%} of them are nearer to another cluster.\n\n{TIP}"
        )

    def _draw_band(self, ink: Ink, band: QRectF, scale: Scale, cluster: int) -> None:
        ink.name(QRectF(0, band.top(), self._left - 14, band.height()), self.names[cluster], cluster)
        ink.text(band, rounded(self._means[cluster], 0.001), RIGHT)
        values = self._values(cluster)
        steps = min(len(values), int(band.height() * 3))  # More would not show, even on a slide.
        outline = [QPointF(scale.place(0), band.top())]
        for step, value in enumerate(
            values[np.linspace(0, len(values) - 1, steps).round().astype(int)].tolist()
        ):
            x = scale.place(value)
            outline += [QPointF(x, band.top() + band.height() * (step + end) / steps) for end in (0, 1)]
        ink.area([*outline, QPointF(scale.place(0), band.bottom())], palette.colour(cluster))

    def _values(self, cluster: int) -> np.ndarray:
        return self._sorted[self._ends[cluster] : self._ends[cluster + 1]]

    @property
    def _margins(self) -> int:
        return 2 * self.line_height + 4

    def _edges(self) -> np.ndarray:
        """Where the bands meet. Each is as tall as its share of the rows, but has room for its name."""
        least, room = self.line_height + _GAP, self.height() - self._margins
        wanted = np.maximum(self._sizes / self._sizes.sum() * room - least, 1e-9)
        heights = least + wanted / wanted.sum() * max(room - least * len(wanted), 0)
        return self.line_height + np.concatenate(([0], heights.cumsum()))
