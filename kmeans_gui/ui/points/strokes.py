"""Small helpers for painting in a panel."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QApplication

from kmeans_gui.analysis.viewport import Viewport

# Qt's rasteriser overflows on lines that end much further off.
_FARTHEST_PIXEL = 1e7


def tinted(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: str, width: float = 1.0, opacity: float = 1.0) -> QPen:
    return QPen(
        tinted(colour, opacity),
        width,
        Qt.PenStyle.SolidLine,
        Qt.PenCapStyle.RoundCap,
        Qt.PenJoinStyle.RoundJoin,
    )


def hairline(painter: QPainter, colour: str, opacity: float) -> QPen:
    """One device pixel wide, which Qt draws far more quickly than any wider line."""
    return pen(colour, 1 / (pixel_ratio(painter) or 1), opacity)


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setBold(bold)
    return result


def elided(text: str, metrics: QFontMetricsF, width: float) -> str:
    """On one line. The middle goes, because long names often differ only at the end."""
    return metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, width)


def write(painter: QPainter, text: str, x: float, y: float, width: float = 1e4, angle: float = 0.0) -> None:
    """Write plain text, centred on a pixel."""
    metrics = QFontMetricsF(painter.font())
    text = elided(text, metrics, width)
    with kept(painter):
        painter.translate(x, y)
        painter.rotate(angle)
        painter.drawText(QPointF(-metrics.horizontalAdvance(text) / 2, metrics.capHeight() / 2), text)


def polygon(pixels: np.ndarray) -> QPolygonF:
    result = functions.create_qpolygonf(len(pixels))
    functions.ndarray_from_qpolygonf(result)[:] = pixels.clip(-_FARTHEST_PIXEL, _FARTHEST_PIXEL)
    return result


def joined(pixels: np.ndarray, goes_on: np.ndarray) -> QPainterPath:
    """Lines from each pixel that `goes_on` to the next."""
    return functions.arrayToQPath(*pixels.clip(-_FARTHEST_PIXEL, _FARTHEST_PIXEL).T, connect=goes_on)


def rectangle(viewport: Viewport) -> QRectF:
    return QRectF(viewport.left, viewport.top, viewport.width, viewport.height)


def rectangle_in(viewport: Viewport, earlier: Viewport) -> QRectF:
    """Where a picture made for an `earlier` viewport belongs after a pan or a zoom."""
    one, other = viewport.to_pixels(earlier.from_pixels(earlier.corners)).round(3)
    return QRectF(QPointF(*one), QPointF(*other))


def pixel_ratio(painter: QPainter) -> float | None:
    """Device pixels to a point; None in a drawing that has no pixels."""
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return painter.deviceTransform().m11() if is_raster else None


@contextmanager
def kept(painter: QPainter, clip: Viewport | None = None) -> Iterator[None]:
    """Put the painter back as it was afterwards."""
    painter.save()
    if clip:
        painter.setClipRect(rectangle(clip).toRect(), Qt.ClipOperation.IntersectClip)
    try:
        yield
    finally:
        painter.restore()
