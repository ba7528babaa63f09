"""How a single row looks in each role."""

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QTransform

from kmeans_gui.analysis.picture import Role
from kmeans_gui.ui import theme
from kmeans_gui.ui.points.stamps import Shape
from kmeans_gui.ui.points.strokes import pen, tinted
from kmeans_gui.workflow import palette

# Each symbol is enlarged to carry about as much ink as the circle.
_ENLARGED = {"s": 0.88, "t": 1.1, "t1": 1.1, "d": 1.3, "p": 1.12, "star": 1.45}
_HALO = 1.9
# Below this diameter, shapes cannot be told apart.
_SMALLEST_SHAPE = 4.0


def paint_symbol(painter: QPainter, at: QPointF, style: int, role: Role, diameter: float) -> None:
    """`diameter` is that of a plain row."""
    colours, colour, size = theme.current(), palette.colour(style), _size(role, diameter)
    thin = min(1.2, diameter / 5)
    if role is Role.DISAGREEING:
        painter.setPen(pen(colours.text, thin * 0.85, 0.7))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, size / 2, size / 2)
        return
    if role is Role.MOVED and diameter >= _SMALLEST_SHAPE:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tinted(colour, 0.25))
        painter.drawEllipse(at, size * _HALO / 2, size * _HALO / 2)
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


def symbol_shape(role: Role, diameter: float) -> Shape:
    diameter = round(diameter * 4) / 4  # A zoom then finds its stamps ready more often.
    spread = _HALO if role is Role.MOVED else max(_ENLARGED.values())
    return Shape(paint_symbol, (role, diameter), _size(role, diameter) * spread + 2)


def _size(role: Role, diameter: float) -> float:
    match role:
        case Role.PLAIN:
            return diameter
        case Role.DISAGREEING:
            return diameter * 1.4 + 1.2
        case Role.NEW | Role.FAR:
            return max(diameter * 1.2, 7)
        case _:
            return diameter * 1.15 + 1
