"""A panel of box plots for each feature, with a box for each group."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize

from kmeans_gui.ui.charts.chart import RIGHT, SWATCH_ROOM, Chart, Ink, in_sight, tint
from kmeans_gui.ui.widgets import described
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.groups import Groups
from kmeans_gui.workflow.scales import Scale, span_around

if TYPE_CHECKING:
    from kmeans_gui.analysis.distributions import Boxes
    from kmeans_gui.workflow.portrait import Portrait

CAPTION = (
    "A box holds the middle half of a group's rows, around the median. Whiskers reach the rest, "
    "outliers apart, and a dot marks the farthest outlier if it fits."
)
_NARROWEST_PLOT = 160
_GUTTER = 22
_TALLEST_BAND = 56
_TALLEST_WIDGET = 2**24 - 1


class BoxPlots(Chart):
    """`boxes` is filled in as the features are measured; until then a feature's panel is blank."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Box plots", CAPTION)
        self.grow_with_width()
        self.boxes: dict[int, Boxes] = {}
        self.show_features(None, Groups(), [])

    def show_features(self, portrait: Portrait | None, groups: Groups, features: list[int]) -> None:
        self._portrait, self._names, self._styles, self.features = (
            portrait,
            groups.names,
            groups.styles,
            features,
        )
        self._left = self.room_for(groups.names, 120) + SWATCH_ROOM + 8
        self.updateGeometry()
        self.update()

    def reveal(self, features: set[int]) -> None:
        """Repaint if any of these newly measured features is in sight."""
        if any(
            self.features[index] in features for index in self._panels_in(self.visibleRegion().boundingRect())
        ):
            self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._left + _NARROWEST_PLOT // 2, 0)

    def heightForWidth(self, width: int) -> int:
        panel = self._frame_height + len(self._names) * (self.line_height + 3)
        return min(self._shape(width)[0] * panel, _TALLEST_WIDGET)

    def draw(self, ink: Ink, area: QRect) -> Iterator[float]:
        for index in self._panels_in(area):
            self._draw_panel(ink, area, self._panel(index), self.features[index])
            yield index / len(self.features)

    def tip_at(self, point: QPoint) -> str:
        across, first = self._shape(self.width())[1], self._panel(0)
        index = int(point.y() // first.height()) * across + int(point.x() // (first.width() + _GUTTER))
        if self._portrait is None or index >= len(self.features):
            return ""
        feature, plot, text = self.features[index], self._plot(self._panel(index)), self._portrait.text
        name = self._portrait.encoding.names[feature]
        group = math.floor((point.y() - plot.top()) / plot.height() * len(self._names))
        if feature not in self.boxes or not 0 <= group < len(self._names):
            return name
        box = {part: text(values[group], feature) for part, values in vars(self.boxes[feature]).items()}
        heading = f"{self._names[group]}\n{name}: mean {text(self._portrait.means[group, feature], feature)}"
        if self._portrait.is_share[feature]:
            return heading
        return heading + ", median {median}\nMiddle half: {q1} to {q3}\nAll: {minimum} to {maximum}".format(
            **box
        )

    def _draw_panel(self, ink: Ink, area: QRect, panel: QRectF, feature: int) -> None:
        assert self._portrait
        self._draw_title(ink, panel, feature)
        if feature not in self.boxes:
            return
        plot, boxes, is_share = (
            self._plot(panel),
            self.boxes[feature],
            self._portrait.is_share[feature],
        )
        scale = Scale((0, 100) if is_share else _extent(boxes), plot.left(), plot.right())
        self._draw_axis(ink, plot, scale, "%" if is_share else "")
        band = plot.height() / len(self._names)
        for group in in_sight(area.top(), area.bottom(), plot.top(), band, len(self._names)):
            top, style = plot.top() + group * band, self._styles[group]
            ink.name(QRectF(panel.left(), top, self._left - 8, band), self._names[group], style)
            if not self._portrait.profiles.sizes[group]:
                continue
            lane = QRectF(plot.left(), top + band * 0.18, plot.width(), band * 0.64)
            if is_share:
                lane.setRight(scale.place(100 * self._portrait.means[group, feature]))
                ink.box(lane, palette.colour(style), radius=2)
            else:
                _draw_box(ink, lane, scale, boxes, group, palette.colour(style))

    def _draw_title(self, ink: Ink, panel: QRectF, feature: int) -> None:
        assert self._portrait
        box = QRectF(panel.left(), panel.top() + 6, panel.width(), self.line_height)
        separation = f"separation {self._portrait.profiles.separation[feature]:.0%}"
        ink.note(box, separation, RIGHT)
        box.setWidth(box.width() - ink.width(separation, "small") - 8)
        ink.text(box, self._portrait.encoding.names[feature], face="bold")

    def _draw_axis(self, ink: Ink, plot: QRectF, scale: Scale, unit: str) -> None:
        widest = max(ink.width(label + unit, "small") for _, label in scale.ticks(4))
        for x, label in scale.ticks(plot.width() / (widest + 26)):
            ink.line(x, plot.top(), x, plot.bottom(), tint(ink.theme.line, 0.6))
            room = ink.width(label + unit, "small") + 2
            left = min(x - room / 2, self.width() - room)
            ink.note(QRectF(left, plot.bottom() + 2, room, self.line_height), label + unit)

    @property
    def _frame_height(self) -> int:
        """What a panel takes for its title and its axis."""
        return 2 * self.line_height + 22

    def _shape(self, width: int) -> tuple[int, int]:
        fitting = (width + _GUTTER) // (self._left + _NARROWEST_PLOT + _GUTTER)
        across = max(min(fitting, math.ceil(math.sqrt(len(self.features)))), 1)
        return max(math.ceil(len(self.features) / across), 1), across

    def _panels_in(self, area: QRect) -> range:
        n_rows, across = self._shape(self.width())
        rows = in_sight(area.top(), area.bottom(), 0, self._panel(0).height(), n_rows)
        return range(rows.start * across, min(rows.stop * across, len(self.features)))

    def _panel(self, index: int) -> QRectF:
        rows, across = self._shape(self.width())
        width = (self.width() + _GUTTER) / across
        height = max(min(self.height() / rows, self._frame_height + len(self._names) * _TALLEST_BAND), 1)
        return QRectF(index % across * width, index // across * height, width - _GUTTER, height)

    def _plot(self, panel: QRectF) -> QRectF:
        return panel.adjusted(self._left, self.line_height + 12, -10, -self.line_height - 10)


def _extent(boxes: Boxes) -> tuple[float, float]:
    """The whiskers, and outliers near them: one wild value must not squeeze every box into a line."""
    if np.isnan(boxes.low).all():
        return 0, 1
    low, high = np.nanmin(boxes.low), np.nanmax(boxes.high)
    reach = (high - low) / 3 or math.inf
    return span_around(
        boxes.minimum.min(where=boxes.minimum >= low - reach, initial=low),
        boxes.maximum.max(where=boxes.maximum <= high + reach, initial=high),
    )


def _draw_box(ink: Ink, lane: QRectF, scale: Scale, boxes: Boxes, group: int, colour: str) -> None:
    x = {part: scale.place(values[group]) for part, values in vars(boxes).items()}
    y, cap = lane.center().y(), lane.height() / 5
    ink.line(x["low"], y, x["high"], y, colour, 1.4)
    for whisker, extreme in (("low", "minimum"), ("high", "maximum")):
        ink.line(x[whisker], y - cap, x[whisker], y + cap, colour, 1.4)
        if x[extreme] != x[whisker] and lane.left() <= x[extreme] <= lane.right():
            ink.dot(x[extreme], y, 2.2, colour)
    ink.box(
        QRectF(x["q1"], lane.top(), x["q3"] - x["q1"], lane.height()), tint(colour, 0.4), colour, radius=2
    )
    ink.line(x["median"], lane.top() + 1.5, x["median"], lane.bottom() - 1.5, ink.theme.text, 2)
