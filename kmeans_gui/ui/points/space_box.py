"""The walls, numbers and titles of the 3D plot, and the names at its centres."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from kmeans_gui.analysis import cube
from kmeans_gui.analysis.panel import Panel
from kmeans_gui.analysis.viewport import ticks
from kmeans_gui.ui import theme
from kmeans_gui.ui.points.strokes import elided, font, kept, pen, polygon, rectangle, tinted, write
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.groups import Groups

# The walls stand a little clear of the outermost rows.
_WALL = 1.04
# An axis that points at the eye is too short to label.
_SHORTEST_EDGE = 36
_MOST_NAMES = 40


def paint_box(painter: QPainter, panel: Panel) -> None:
    assert panel.plane.angles
    turn, colours = cube.turning(*panel.plane.angles), theme.current()
    with kept(painter, clip=panel.viewport):
        painter.setPen(pen(colours.line))
        for axis, shade in enumerate((0.45, 0.25, 0.8)):
            painter.setBrush(tinted(colours.window, shade))
            painter.drawPolygon(polygon(_pixels(panel, turn, cube.wall(turn, axis) * _WALL)))
        for axis in range(3):
            _paint_axis(painter, panel, turn, axis)


def _pixels(panel: Panel, turn: np.ndarray, corners: np.ndarray) -> np.ndarray:
    return panel.viewport.to_pixels(corners @ turn[:2].T)


def _paint_axis(painter: QPainter, panel: Panel, turn: np.ndarray, axis: int) -> None:
    colours, coordinates = theme.current(), panel.plane.coordinates
    low, high = coordinates.low[axis], coordinates.high[axis]

    def line(place: float) -> np.ndarray:
        return _pixels(panel, turn, cube.grid_line(turn, axis, place / _WALL) * _WALL)

    start, end = line(-1)[0], line(1)[0]
    length = float(np.hypot(*end - start))
    if length < _SHORTEST_EDGE:
        return
    along, middle = (end - start) / length, (start + end) / 2
    outward = np.array([-along[1], along[0]])
    outward *= 1 if outward @ (middle - _pixels(panel, turn, np.zeros(3))) >= 0 else -1
    painter.setFont(font(0.85))
    metrics = QFontMetricsF(painter.font())
    text_size = np.array(
        [max(map(metrics.horizontalAdvance, ticks((low, high), 6).values())), metrics.height()]
    )
    # How much of the edge, and of the room outside it, a number takes.
    pitch, depth = min(text_size / np.abs(along).clip(1e-9)), text_size @ np.abs(outward)
    for value, text in ticks((low, high), int(np.clip(length / (pitch + 10), 1, 6))).items():
        ruled = line(2 * (value - low) / (high - low) - 1)
        painter.setPen(pen(colours.line, 1, 0.6))
        painter.drawPolyline(polygon(ruled))
        painter.setPen(QColor(colours.muted))
        write(painter, text, *ruled[0] + outward * (depth / 2 + 3))
    painter.setFont(font(0.95))
    painter.setPen(QColor(colours.text))
    angle = -90.0 if axis == 2 else float(np.degrees(np.arctan2(along[1], along[0])) + 90) % 180 - 90
    x, y = middle + outward * (depth + 5 + metrics.height() / 2)
    write(painter, coordinates.axes[axis].title, x, y, max(length * 1.2, 130), angle)


def paint_names(painter: QPainter, panel: Panel, groups: Groups, pixels: np.ndarray, gap: float) -> None:
    """Each name goes on the first free side of its centre. One that finds none is left to the legend."""
    colours, area = theme.current(), rectangle(panel.viewport)
    painter.setFont(font(0.9 if len(pixels) <= 12 else 0.78, bold=len(pixels) <= 12))
    metrics = QFontMetricsF(painter.font())
    places = [QPointF(*pixel) for pixel in pixels[:_MOST_NAMES].tolist()]
    taken = [QRectF(at.x() - gap + 4, at.y() - gap + 4, 2 * gap - 8, 2 * gap - 8) for at in places]
    for at, name, style in zip(places, groups.names, groups.styles, strict=False):
        name = elided(name, metrics, 130 if len(pixels) <= 12 else 80)
        box = QRectF(0, 0, metrics.horizontalAdvance(name) + 8, metrics.height() + 1)
        across, down = QPointF(gap + box.width() / 2, 0), QPointF(0, gap + box.height() / 2)
        for offset in (-down, across, down, -across):
            box.moveCenter(at + offset)
            if area.contains(at) and area.contains(box) and not any(map(box.intersects, taken)):
                taken.append(QRectF(box))
                painter.setPen(pen(palette.colour(style)))
                painter.setBrush(tinted(colours.background, 0.85))
                painter.drawRoundedRect(box, 4, 4)
                painter.setPen(QColor(colours.text))
                write(painter, name, box.center().x(), box.center().y())
                break
