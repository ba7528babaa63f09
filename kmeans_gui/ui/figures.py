"""A view's figure as a PNG, as an SVG, or on the clipboard."""

import html
import math
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from kmeans_gui.errors import FileError
from kmeans_gui.files import replacing
from kmeans_gui.ui import theme
from kmeans_gui.ui.charts.chart import Chart, Ink

FORMATS = {"PNG picture": ".png", "SVG drawing": ".svg"}
SLIDE_WIDTH = 1920
# Qt paints nothing past 32,767 pixels; the area keeps a very long figure within 256 MB.
_MAX_SIDE = 32_000
_MAX_AREA = 64_000_000
_FONT_FAMILY = re.compile(r'font-family="[^"]*"')


def figure_writer(widget: QWidget, path: Path) -> Callable[[], None]:
    """Paint all of `widget` now, also what is scrolled out of sight, as a PNG or an SVG by the suffix.

    The function returned compresses and writes it, and may run on any thread.
    """
    if path.suffix.lower() not in FORMATS.values():
        raise FileError(f"Cannot save a figure as {path.name}. End the name with .png or .svg.")
    painted = _svg(widget) if path.suffix.lower() == ".svg" else figure_image(widget, slide_scale(widget))

    def write() -> None:
        with replacing(path) as draft:
            draft.write_bytes(_png(painted) if isinstance(painted, QImage) else painted)

    return write


def copy_figure(widget: QWidget) -> None:
    QApplication.clipboard().setImage(figure_image(widget, slide_scale(widget)))


def slide_scale(widget: QWidget) -> float:
    """Enough pixels to fill a slide, and at least two a point, unless the figure is too large for that."""
    width, height = _extent(widget).width(), _extent(widget).height()
    wanted = max(2, SLIDE_WIDTH / width)
    return min(wanted, _MAX_SIDE / max(width, height), math.sqrt(_MAX_AREA / (width * height)))


def figure_image(widget: QWidget, scale: float) -> QImage:
    """`widget` with `scale` pixels to each of its points."""
    image = QImage(_extent(widget).size() * scale, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.current().background))
    image.setDevicePixelRatio(scale)
    _paint(widget, image)
    image.setDevicePixelRatio(1)
    return image


def _extent(widget: QWidget) -> QRect:
    """Without the blank end of a page that its charts do not fill."""
    extent, layout = widget.rect(), widget.layout()
    if layout:
        extent.setBottom(
            min(widget.childrenRect().bottom() + layout.contentsMargins().bottom(), extent.bottom())
        )
    return extent


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(widget: QWidget) -> bytes:
    buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setSize(_extent(widget).size())
    drawing.setViewBox(_extent(widget))
    drawing.setResolution(widget.logicalDpiX())  # At any other, text and axes come out at the wrong scale.
    drawing.setTitle(widget.accessibleName() or "K-Means Studio")
    drawing.setDescription("")
    _paint(widget, drawing)
    # Qt's name for the default font means nothing to a browser, which would fall back on a serif.
    fonts = f'font-family="{html.escape(widget.fontInfo().family())}, sans-serif"'
    return _FONT_FAMILY.sub(lambda _: fonts, bytes(buffer.data().data()).decode()).encode()


def _paint(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), QColor(theme.current().background))
        _paint_family(widget, painter)


def _paint_family(widget: QWidget, painter: QPainter) -> None:
    """One widget at a time: rendered together, children get their clipping in the wrong place in an SVG."""
    painter.save()
    if isinstance(widget, Chart):
        widget.draw(Ink(painter, widget.font(), is_on_screen=False), widget.rect())
    else:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    painter.restore()
    for child in widget.children():
        if isinstance(child, QWidget) and not (child.isHidden() or child.isWindow()):
            painter.translate(child.pos())
            _paint_family(child, painter)
            painter.translate(-child.pos())
