"""The centres as they glide, with their trails, their ellipses and the lines to their rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from kmeans_gui.analysis.panel import Panel, some_rows
from kmeans_gui.ui import theme
from kmeans_gui.ui.views.strokes import font, kept, pen, pixel_ratio, polygon, tinted, write
from kmeans_gui.workflow import palette

if TYPE_CHECKING:
    from kmeans_gui.workflow.replay import Frame

RADIUS = 9.0
MOST_LINES = 1_000
# With more centres than this, trails and ellipses are a tangle, and slow to draw.
MOST_DECORATED = 100
_SMALLEST_NUMBERED = 6.5
_TRAIL_SEGMENTS = 600


def gliding(frame: Frame, glide: float) -> np.ndarray:
    """(k, d): where the centres are at this moment."""
    before = frame.trail[-2:][0]
    return frame.centers if glide >= 1 else before + glide * (frame.centers - before)


def badge_radius(panel: Panel, k: int) -> float:
    room = panel.viewport.width * panel.viewport.height
    return float(np.clip(min(np.sqrt(room) / 24, np.sqrt(room / k) / 9), 2.5, RADIUS))


def paint_badge(painter: QPainter, at: QPointF, style: int, radius: float, is_start: bool = False) -> None:
    """A centre, with its number where that fits. A starting centre is hollow."""
    colours, colour = theme.current(), palette.colour(style)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tinted(colours.background, 0.9))
    painter.drawEllipse(at, radius * 1.25, radius * 1.25)
    painter.setPen(pen(colour, 2.4) if is_start else pen(colours.text, max(1.0, radius / 6)))
    painter.setBrush(QColor(colours.background) if is_start else QColor(colour).darker(112))
    painter.drawEllipse(at, radius, radius)
    if radius >= _SMALLEST_NUMBERED and 0 <= style < 99:
        numerals = font(bold=True)
        numerals.setPixelSize(round(radius * (1.35 if style < 9 else 1.12)))
        painter.setFont(numerals)
        painter.setPen(QColor(colours.text if is_start else "white"))
        write(painter, str(style + 1), at.x(), at.y())


def paint(
    painter: QPainter, panels: list[Panel], frame: Frame, glide: float, ellipses: bool, trails: bool
) -> None:
    centers = gliding(frame, glide)
    for panel in panels:
        with kept(painter, clip=panel.viewport):
            if ellipses and frame.covariances is not None:
                _paint_ellipses(painter, panel, frame.covariances, centers)
            if trails:
                _paint_trails(painter, panel, frame, centers, _TRAIL_SEGMENTS // len(panels))
            _paint_badges(painter, panel, centers)


def _paint_badges(painter: QPainter, panel: Panel, centers: np.ndarray) -> None:
    radius = badge_radius(panel, len(centers))
    for cluster, pixel in enumerate(panel.pixels_of(centers).tolist()):
        if panel.viewport.holds(pixel):
            paint_badge(painter, QPointF(*pixel), cluster, radius)


def _paint_trails(painter: QPainter, panel: Panel, frame: Frame, centers: np.ndarray, most: int) -> None:
    k, d = centers.shape
    trail = np.concatenate([frame.trail[:-1], centers[None]])
    paths = panel.pixels_of(trail.reshape(-1, d)).reshape(-1, k, 2)
    colours, width = theme.current(), badge_radius(panel, k) / RADIUS
    for cluster in range(k):
        stops = _stops(paths[:, cluster])[-max(2, most // k) :]
        if len(stops) > 1:
            line = polygon(stops)
            painter.setPen(pen(colours.background, 4 * width, 0.7))
            painter.drawPolyline(line)
            painter.setPen(pen(colours.text, max(1.0, 1.4 * width), 0.8))
            painter.drawPolyline(line)
            painter.setBrush(QColor(palette.colour(cluster)))
            for pixel in stops[:-1].tolist():
                painter.drawEllipse(QPointF(*pixel), 2.8 * width, 2.8 * width)


def _stops(path: np.ndarray) -> np.ndarray:
    """The ends of a path, and the places between them that lie visibly apart."""
    travelled = np.hypot(*np.diff(path, axis=0, prepend=path[:1]).T).cumsum()
    is_stop = np.diff(travelled // 7, prepend=-1) > 0
    is_stop[-1] |= travelled[-1] > 0
    return path[is_stop]


def _paint_ellipses(painter: QPainter, panel: Panel, covariances: np.ndarray, centers: np.ndarray) -> None:
    # The covariance of all the data is as wide as the plot at two standard deviations.
    radius = 2 if len(covariances) == len(centers) else 1
    for cluster, outline in enumerate(panel.ellipses(centers, covariances, radius)):
        painter.setPen(pen(palette.colour(cluster), 1.4 if panel.viewport.width > 250 else 1.0))
        painter.setBrush(tinted(palette.colour(cluster), 0.07))
        painter.drawPolygon(polygon(outline))


def paint_lines(painter: QPainter, panels: list[Panel], frame: Frame, glide: float) -> None:
    """From rows to their centres."""
    if frame.labels is None:
        return
    rows = some_rows(len(frame.labels), MOST_LINES * 2 // max(2, len(panels)))
    own, centers = frame.labels[rows], gliding(frame, glide)
    for panel in panels:
        lines = np.stack([panel.pixels_of_rows(rows), panel.pixels_of(centers)[own]], axis=1)
        with kept(painter, clip=panel.viewport):
            for cluster in np.unique(own).tolist():
                path = arrayToQPath(*lines[own == cluster].reshape(-1, 2).T, connect="pairs")
                painter.strokePath(path, pen(palette.colour(cluster), 1 / (pixel_ratio(painter) or 1), 0.45))
