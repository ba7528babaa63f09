"""A view's figure as a PNG, as an SVG, or on the clipboard."""

import html
import math
import re
from collections.abc import Generator, Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from kmeans_gui.errors import FileError
from kmeans_gui.files import replacing
from kmeans_gui.ui import theme
from kmeans_gui.ui.charts.chart import Chart, Ink
from kmeans_gui.ui.points.strokes import kept

FORMATS = {"PNG picture": ".png", "SVG drawing": ".svg"}
SLIDE_WIDTH = 1920
# Qt paints nothing past 32,767 pixels; the area keeps a very long figure within 256 MB.
_MAX_SIDE = 32_000
_MAX_AREA = 64_000_000
# Even the blank paper of a long figure takes too long to lay down at once.
_BAND = 2_000
_FONT_FAMILY = re.compile(rb'font-family="[^"]*"')


class Figure:
    """All of a widget, also what is scrolled out of sight: as pixels or, for ".svg", as a drawing."""

    def __init__(self, widget: QWidget, suffix: str = ".png") -> None:
        if suffix.lower() not in FORMATS.values():
            raise FileError("A picture is saved as PNG or SVG. End the name with .png or .svg.")
        self._widget, self._family, self._buffer = widget, widget.fontInfo().family(), QBuffer()
        self.image = _blank(widget, slide_scale(widget)) if suffix.lower() == ".png" else None

    def paint(self) -> Generator[float, None, None]:
        """Yields the share that is done."""
        if self.image is None:
            yield from _paint(self._widget, _drawing(self._widget, self._buffer))
        else:
            yield from _paint(self._widget, self.image)
            self.image.setDevicePixelRatio(1)

    def write(self, path: Path) -> str:
        """Once it is painted, on any thread."""
        if self.image is not None:
            self.image.save(self._buffer, "PNG")  # type: ignore[call-overload]
        content = bytes(self._buffer.data().data())
        with replacing(path) as draft:
            draft.write_bytes(self._with_font(content) if self.image is None else content)
        return f"Wrote the picture to {path}."

    def _with_font(self, svg: bytes) -> bytes:
        """Qt's name for the default font means nothing to a browser, which would fall back on a serif."""
        fonts = f'font-family="{html.escape(self._family)}, sans-serif"'.encode()
        return _FONT_FAMILY.sub(lambda _: fonts, svg)


def slide_scale(widget: QWidget) -> float:
    """Enough pixels to fill a slide, and at least two a point, unless the figure is too large for that."""
    width, height = _extent(widget).width(), _extent(widget).height()
    wanted = max(2, SLIDE_WIDTH / width)
    return min(wanted, _MAX_SIDE / max(width, height), math.sqrt(_MAX_AREA / (width * height)))


def figure_image(widget: QWidget, scale: float) -> QImage:
    """`widget` with `scale` pixels to each of its points."""
    image = _blank(widget, scale)
    list(_paint(widget, image))
    image.setDevicePixelRatio(1)
    return image


def _blank(widget: QWidget, scale: float) -> QImage:
    image = QImage(_extent(widget).size() * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    return image


def _extent(widget: QWidget) -> QRect:
    """Without the blank end of a page that its charts do not fill."""
    extent, layout = widget.rect(), widget.layout()
    if layout:
        extent.setBottom(
            min(widget.childrenRect().bottom() + layout.contentsMargins().bottom(), extent.bottom())
        )
    return extent


def _drawing(widget: QWidget, buffer: QBuffer) -> QSvgGenerator:
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setSize(_extent(widget).size())
    drawing.setViewBox(_extent(widget))
    drawing.setResolution(widget.logicalDpiX())  # At any other, text and axes come out at the wrong scale.
    drawing.setTitle(widget.accessibleName() or "K-Means Studio")
    drawing.setDescription("")
    return drawing


def _paint(widget: QWidget, device: QPaintDevice) -> Iterator[float]:
    with QPainter(device) as painter:
        for top in range(0, widget.height() + 1, _BAND):
            painter.fillRect(0, top, widget.width() + 1, _BAND + 1, QColor(theme.current().background))
            yield 0.0
        yield from _paint_family(widget, painter)


def _paint_family(widget: QWidget, painter: QPainter) -> Iterator[float]:
    """One widget at a time: rendered together, children get their clipping in the wrong place in an SVG."""
    with kept(painter):
        if isinstance(widget, Chart):
            yield from widget.draw(Ink(painter, widget.font(), is_on_screen=False), widget.rect())
        else:
            widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    for child in widget.children():
        if isinstance(child, QWidget) and not (child.isHidden() or child.isWindow()):
            with kept(painter):
                painter.translate(child.pos())
                yield from _paint_family(child, painter)
