"""Painting one shape thousands of times. On pixels it is stamped, which is many times quicker."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap

from kmeans_gui.ui import theme
from kmeans_gui.ui.points.strokes import kept, pixel_ratio
from kmeans_gui.workflow import palette

# Styles below this may carry their number; the others differ only in colour and symbol.
NUMBERED_STYLES = 99


class Shape(NamedTuple):
    """`paint(painter, at, style, *settings)` stays within a square of this `side`."""

    paint: Callable[..., None]
    settings: tuple[Hashable, ...]
    side: float


def stamp(
    painter: QPainter, shape: Shape, pixels: np.ndarray, styles: np.ndarray, opacity: np.ndarray | float = 1.0
) -> None:
    ratio = pixel_ratio(painter)
    with kept(painter):
        if ratio is None:
            opacities = np.broadcast_to(opacity, len(pixels)).tolist()
            for pixel, style, each in zip(pixels.tolist(), styles.tolist(), opacities, strict=True):
                painter.setOpacity(each)
                shape.paint(painter, QPointF(*pixel), style, *shape.settings)
        elif len(pixels):
            looks, look_of = _looks(styles)
            sheet = _sheet(shape, looks, ratio, theme.current())
            side = sheet.height()
            fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
            fragments.resize(len(pixels))
            # Centre; corner and size on the sheet; scales; angle; opacity.
            fields = fragments.ndarray()
            fields[:] = 0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 0
            fields[:, :2], fields[:, 2], fields[:, 9] = pixels, look_of * side, opacity
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]


def _looks(styles: np.ndarray) -> tuple[tuple[int, ...], np.ndarray]:
    """The styles that look different, and which of them each mark has. The palette repeats."""
    used = np.flatnonzero(np.bincount(styles + 1)) - 1
    looks: dict[object, tuple[int, int]] = {}
    look_of = np.zeros(used[-1] + 2, int)
    for style in used.tolist():
        look = style if style < NUMBERED_STYLES else (palette.colour(style), palette.symbol(style))
        look_of[style + 1], _ = looks.setdefault(look, (len(looks), style))
    return tuple(style for _, style in looks.values()), look_of[styles + 1]


@lru_cache(maxsize=128)
def _sheet(shape: Shape, styles: tuple[int, ...], ratio: float, _: theme.Theme) -> QPixmap:
    """A row of square pictures, one a style, in device pixels."""
    side = math.ceil(shape.side * ratio)
    sheet = QPixmap(side * len(styles), side)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for index, style in enumerate(styles):
            shape.paint(painter, QPointF(index + 0.5, 0.5) * side / ratio, style, *shape.settings)
    return sheet
