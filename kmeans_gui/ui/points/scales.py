"""A panel's grid, and the numbers and titles along its edges."""

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from kmeans_gui.analysis.viewport import Range, Viewport, ticks
from kmeans_gui.ui import theme
from kmeans_gui.ui.points.strokes import font, kept, pen, rectangle, write

GAP = 6


class Scales:
    def __init__(self, text_scale: float = 0.92) -> None:
        self.font = font(text_scale)
        self.metrics = QFontMetricsF(self.font)
        self.line_height = round(self.metrics.height())

    def across(self, span: Range, width: float) -> dict[float, str]:
        """As many values as fit side by side."""
        room = max(self._widest(ticks(span, 8)) + 2 * GAP, min(48, width / 5))
        return ticks(span, max(1, int(width / room)))

    def upward(self, span: Range, height: float) -> dict[float, str]:
        return ticks(span, int(np.clip(height / self.line_height / 1.4, 1, max(4, height / 44))))

    def left_margin(self, span: Range, height: float) -> int:
        """Room for the numbers of an upright axis, in steps, so that a pan seldom moves the plot."""
        return int(max(self._widest(self.upward(span, height)), 24) // 12 + 1) * 12 + GAP

    def paint_grid(self, painter: QPainter, viewport: Viewport, is_level_ruled: bool = True) -> None:
        box, colours = rectangle(viewport), theme.current()
        with kept(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(pen(colours.line, 1, 0.35))
            for x, _ in self._across(viewport):
                painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
            for y, _ in self._upward(viewport) if is_level_ruled else ():
                painter.drawLine(QLineF(box.left(), y, box.right(), y))
        self.paint_frame(painter, viewport)

    def paint_frame(self, painter: QPainter, viewport: Viewport) -> None:
        painter.setPen(pen(theme.current().line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rectangle(viewport).adjusted(-0.5, -0.5, 0.5, 0.5))

    def paint_bottom(self, painter: QPainter, viewport: Viewport, overhang: float = GAP) -> None:
        self._prepare(painter)
        box = rectangle(viewport)
        for x, text in self._across(viewport):
            if min(x - box.left(), box.right() - x) + overhang >= self.metrics.horizontalAdvance(text) / 2:
                write(painter, text, x, box.bottom() + 3 + self.line_height / 2)

    def paint_left(self, painter: QPainter, viewport: Viewport, are_ends_free: bool = True) -> None:
        self._prepare(painter)
        inset = 0 if are_ends_free else self.line_height / 2 - 4
        for y, text in self._upward(viewport):
            if min(y - viewport.top, viewport.top + viewport.height - y) >= inset:
                write(painter, text, viewport.left - GAP - self.metrics.horizontalAdvance(text) / 2, y)

    def _prepare(self, painter: QPainter) -> None:
        painter.setFont(self.font)
        painter.setPen(QColor(theme.current().muted))

    def _across(self, viewport: Viewport) -> list[tuple[float, str]]:
        start, scale = viewport.x[0], viewport.scale[0]
        labels = self.across(viewport.x, viewport.width)
        return [(round(viewport.left + (value - start) * scale), text) for value, text in labels.items()]

    def _upward(self, viewport: Viewport) -> list[tuple[float, str]]:
        start, scale = viewport.y[1], viewport.scale[1]
        labels = self.upward(viewport.y, viewport.height)
        return [(round(viewport.top + (value - start) * scale), text) for value, text in labels.items()]

    def _widest(self, labels: dict[float, str]) -> float:
        return max(map(self.metrics.horizontalAdvance, labels.values()), default=0)
