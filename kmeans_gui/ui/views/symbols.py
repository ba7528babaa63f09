"""How a single row looks in each role, and how thousands are stamped at once."""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPixmap, QTransform

from kmeans_gui.analysis.picture import Role
from kmeans_gui.ui import theme
from kmeans_gui.ui.views.strokes import kept, pen, pixel_ratio, tinted
from kmeans_gui.workflow import palette

# Each symbol is enlarged to carry about as much ink as the circle.
_ENLARGED = {"s": 0.88, "t": 1.1, "t1": 1.1, "d": 1.3, "p": 1.12, "star": 1.45}
# Below this diameter, shapes cannot be told apart.
_SMALLEST_SHAPE = 4.0


def paint_symbol(painter: QPainter, at: QPointF, style: int, role: Role, diameter: float) -> None:
    """`diameter` is that of a plain row."""
    colours, colour, size = theme.current(), palette.colour(style), _size(role, diameter)
    thin = min(1.2, diameter / 5)
    if role is Role.DISAGREEING:
        painter.setPen(pen(colours.text, thin, 0.85))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, size / 2, size / 2)
        return
    if role is Role.PLAIN:
        painter.setPen(pen(colours.background, 0.6, 0.7) if size > 5 else Qt.PenStyle.NoPen)
        painter.setBrush(tinted(colour, 0.85 if size > 5 else 0.7))
    elif role in (Role.NEW, Role.FAR):
        painter.setPen(pen(colour, 2.2))
        painter.setBrush(QColor(colours.background))
    else:
        painter.setPen(pen(colours.text, thin))
        painter.setBrush(QBrush(QColor(colour)))
    symbol = palette.symbol(style) if size >= _SMALLEST_SHAPE else "o"
    scale = size * _ENLARGED.get(symbol, 1)
    painter.drawPath(QTransform(scale, 0, 0, scale, at.x(), at.y()).map(Symbols[symbol]))
    if role is Role.FAR:
        painter.setPen(pen(colours.text, 1.5))
        for slope in (1, -1):
            arm = QPointF(1, slope) * size * 0.6
            painter.drawLine(QLineF(at - arm, at + arm))


def paint_symbols(
    painter: QPainter,
    pixels: np.ndarray,
    styles: np.ndarray,
    role: Role,
    diameter: float,
    opacity: np.ndarray,
) -> None:
    """As shapes in a drawing; on pixels as stamps, which is twenty times quicker."""
    ratio = pixel_ratio(painter)
    if ratio is None:
        with kept(painter):
            for pixel, style, alpha in zip(pixels.tolist(), styles.tolist(), opacity.tolist(), strict=True):
                painter.setOpacity(alpha)
                paint_symbol(painter, QPointF(*pixel), style, role, diameter)
    elif len(pixels):
        looks, look_of = _looks(styles)
        stamps = _stamps(looks, role, round(diameter * 4) / 4, ratio, theme.current())
        side = stamps.height()
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(pixels))
        # Centre; corner and size of the stamp; scales; angle; opacity.
        fields = fragments.ndarray()
        fields[:] = 0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 0
        fields[:, :2], fields[:, 2], fields[:, 9] = pixels, look_of * side, opacity
        with kept(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPixmapFragments(*fragments.drawargs(), stamps)  # type: ignore[call-arg]


def _looks(styles: np.ndarray) -> tuple[tuple[int, ...], np.ndarray]:
    """The styles that differ in colour or symbol, and which of them each mark has. The palette repeats."""
    used, inverse = np.unique(styles, return_inverse=True)
    first: dict[tuple[str, str], int] = {}
    alike = [
        first.setdefault((palette.colour(style), palette.symbol(style)), style) for style in used.tolist()
    ]
    looks, look_of = np.unique(alike, return_inverse=True)
    return tuple(looks.tolist()), look_of[inverse]


def _size(role: Role, diameter: float) -> float:
    match role:
        case Role.PLAIN:
            return diameter
        case Role.DISAGREEING:
            return diameter * 1.4 + 2
        case Role.NEW | Role.FAR:
            return max(diameter * 1.2, 7)
        case _:
            return diameter * 1.1 + 1.5


@lru_cache(maxsize=64)
def _stamps(styles: tuple[int, ...], role: Role, diameter: float, ratio: float, _: theme.Theme) -> QPixmap:
    """A row of square pictures, one a style, in device pixels."""
    side = math.ceil((_size(role, diameter) * max(_ENLARGED.values()) + 2) * ratio)
    stamps = QPixmap(side * len(styles), side)
    stamps.fill(Qt.GlobalColor.transparent)
    with QPainter(stamps) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for index, style in enumerate(styles):
            paint_symbol(painter, QPointF(index + 0.5, 0.5) * side / ratio, style, role, diameter)
    return stamps
