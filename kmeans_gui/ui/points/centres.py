"""The centres as they glide, with their trails, their ellipses and the lines to their rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from kmeans_gui.analysis.panel import Panel, some_rows
from kmeans_gui.ui import theme
from kmeans_gui.ui.points.stamps import NUMBERED_STYLES, Shape, stamp
from kmeans_gui.ui.points.strokes import font, hairline, joined, kept, pen, polygon, tinted, write
from kmeans_gui.workflow import palette

if TYPE_CHECKING:
    from kmeans_gui.workflow.replay import Frame

RADIUS = 9.0
MOST_LINES = 1_000
# With more centres than this, trails and ellipses are a tangle, and slow to draw.
MOST_DECORATED = 100
_SMALLEST_NUMBERED = 6.5
_STOPS_APART = 7
_MOST_BOLD_STOPS = 200


def gliding(frame: Frame, glide: float) -> np.ndarray:
    """(k, d): where the centres are at this moment."""
    before = frame.trail[-2:][0]
    return frame.centers if glide >= 1 else before + glide * (frame.centers - before)


def badge_radius(panel: Panel, k: int) -> float:
    room = panel.viewport.width * panel.viewport.height
    return min(RADIUS, max(2.5, round(2 * min(room**0.5 / 24, (room / k) ** 0.5 / 9)) / 2))


def paint_badge(painter: QPainter, at: QPointF, style: int, radius: float, is_start: bool = False) -> None:
    """A centre, with its number where that fits. A starting centre is hollow."""
    colours, colour = theme.current(), palette.colour(style)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tinted(colours.background, 0.9))
    painter.drawEllipse(at, radius * 1.25, radius * 1.25)
    painter.setPen(pen(colour, 2.4) if is_start else pen(colours.text, max(1.0, radius / 6)))
    painter.setBrush(QColor(colours.background) if is_start else QColor(colour).darker(112))
    painter.drawEllipse(at, radius, radius)
    if radius >= _SMALLEST_NUMBERED and 0 <= style < NUMBERED_STYLES:
        numerals = font(bold=True)
        numerals.setPixelSize(round(radius * (1.35 if style < 9 else 1.12)))
        painter.setFont(numerals)
        painter.setPen(QColor(colours.text if is_start else "white"))
        write(painter, str(style + 1), at.x(), at.y())


def paint_traces(
    painter: QPainter, panels: list[Panel], frame: Frame, glide: float, shows: Callable[[str], bool]
) -> None:
    centers = gliding(frame, glide)
    for panel in panels:
        with kept(painter, clip=panel.viewport):
            if shows("lines") and frame.labels is not None:
                _paint_lines(painter, panel, frame.labels, centers, MOST_LINES // len(panels))
            if shows("ellipses") and frame.covariances is not None:
                _paint_ellipses(painter, panel, frame.covariances, centers)
            if shows("trails"):
                _paint_trails(painter, panel, np.concatenate([frame.trail[:-1], centers[None]]))


def paint_badges(painter: QPainter, panels: list[Panel], frame: Frame, glide: float) -> None:
    centers = gliding(frame, glide)
    for panel in panels:
        with kept(painter, clip=panel.viewport):
            radius = badge_radius(panel, len(centers))
            badge = Shape(paint_badge, (radius,), 2.5 * radius + 2)
            stamp(painter, badge, panel.pixels_of(centers), np.arange(len(centers)))


def _paint_trails(painter: QPainter, panel: Panel, trail: np.ndarray) -> None:
    """Wide strokes are slow, so small or crowded panels get a hairline alone."""
    n_steps, k, d = trail.shape
    paths = panel.pixels_of(trail.reshape(-1, d)).reshape(n_steps, k, 2).transpose(1, 0, 2)
    travelled = np.linalg.norm(np.diff(paths, axis=1, prepend=paths[:, :1]), axis=2).cumsum(axis=1)
    is_stop = np.diff(travelled // _STOPS_APART, prepend=-1) > 0
    is_stop[:, -1] = True
    stops, goes_on = paths[is_stop], np.nonzero(is_stop)[1] < n_steps - 1
    colours, path = theme.current(), joined(stops, goes_on)
    if badge_radius(panel, k) < _SMALLEST_NUMBERED or len(stops) > _MOST_BOLD_STOPS:
        painter.strokePath(path, hairline(painter, colours.text, 0.8))
        return
    painter.strokePath(path, QPen(tinted(colours.background, 0.7), 3.6))
    painter.strokePath(path, QPen(tinted(colours.text, 0.8), 1.4))
    stamp(painter, Shape(_paint_stop, (), 8), stops[goes_on], np.zeros(goes_on.sum(), int))


def _paint_stop(painter: QPainter, at: QPointF, _: int) -> None:
    painter.setPen(pen(theme.current().text, 1.3, 0.8))
    painter.setBrush(QColor(theme.current().background))
    painter.drawEllipse(at, 2.4, 2.4)


def _paint_ellipses(painter: QPainter, panel: Panel, covariances: np.ndarray, centers: np.ndarray) -> None:
    # The covariance of all the data is as wide as the plot at two standard deviations.
    radius = 2 if len(covariances) == len(centers) else 1
    is_bold = badge_radius(panel, len(centers)) >= _SMALLEST_NUMBERED
    for cluster, outline in enumerate(panel.ellipses(centers, covariances, radius)):
        colour = palette.colour(cluster)
        painter.setPen(QPen(QColor(colour), 1.4) if is_bold else hairline(painter, colour, 1))
        painter.setBrush(tinted(colour, 0.07) if is_bold else Qt.BrushStyle.NoBrush)
        painter.drawPolygon(polygon(outline))


def _paint_lines(painter: QPainter, panel: Panel, labels: np.ndarray, centers: np.ndarray, most: int) -> None:
    rows = some_rows(len(labels), most)
    own = labels[rows]
    lines = np.stack([panel.pixels_of_rows(rows), panel.pixels_of(centers)[own]], axis=1)
    for cluster in np.unique(own).tolist():
        ends = lines[own == cluster].reshape(-1, 2)
        path = joined(ends, np.arange(len(ends)) % 2 == 0)
        painter.strokePath(path, hairline(painter, palette.colour(cluster), 0.45))
