"""The base of the charts that paint themselves, and the few strokes that they are made of.

A chart paints only the part in sight, so it is as quick with a thousand features as with four.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from kmeans_gui.ui import theme
from kmeans_gui.ui.crashes import guarded
from kmeans_gui.ui.widgets import tooltip
from kmeans_gui.workflow import palette

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
_TEXT_FLAGS = {
    align: align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
    for align in (LEFT, CENTRE, RIGHT)
}
SWATCH_ROOM = 17
_SMALL = 0.9
_NAMES_MEASURED = 200


class Ink:
    """A painter with the theme's colours. All text is plain, and is shortened to fit its box."""

    def __init__(self, painter: QPainter, font: QFont, is_on_screen: bool = True) -> None:
        self.painter, self.theme = painter, theme.current()
        self.is_on_screen = is_on_screen  # A saved figure shows no cursor.
        self.elision = Qt.TextElideMode.ElideMiddle  # Long names often differ only at the end.
        self._faces = _faces(font.toString())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def width(self, text: str, face: str = "plain") -> int:
        return self._faces[face][1].horizontalAdvance(text) + 1

    def text(
        self, box: QRectF, text: str, align: Qt.AlignmentFlag = LEFT, colour: str = "", face: str = "plain"
    ) -> None:
        font, metrics = self._faces[face]
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour or self.theme.text))
        fitted = metrics.elidedText(text.replace("\n", " "), self.elision, int(box.width()))
        self.painter.drawText(box, _TEXT_FLAGS[align], fitted)

    def note(self, box: QRectF, text: str, align: Qt.AlignmentFlag = CENTRE) -> None:
        self.text(box, text, align, self.theme.muted, "small")

    def name(self, box: QRectF, text: str, style: int | None, align: Qt.AlignmentFlag = LEFT) -> None:
        """A group's name after its symbol. Without a `style` there is no symbol."""
        if style is None:
            self.text(box, text, align)
            return
        spare = max(box.width() - SWATCH_ROOM - self.width(text), 0)
        left = box.left() + (spare / 2 if align == CENTRE else 0)
        self.symbol(left + 6, box.center().y(), style)
        self.text(QRectF(QPointF(left + SWATCH_ROOM, box.top()), box.bottomRight()), text)

    def symbol(self, x: float, y: float, style: int) -> None:
        from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols  # Too slow for the empty window.

        shape = QTransform(11, 0, 0, 11, x, y).map(Symbols[palette.symbol(style)])
        self.painter.fillPath(shape, QColor(palette.colour(style)))

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str = "", width: float = 1) -> None:
        self._use(colour or self.theme.line, width)
        self.painter.drawLine(QLineF(x1, y1, x2, y2))

    def dashes(self, x1: float, y1: float, x2: float, y2: float, colour: str) -> None:
        self.painter.setPen(QPen(QColor(colour), 1.2, Qt.PenStyle.DashLine))
        self.painter.drawLine(QLineF(x1, y1, x2, y2))

    def curve(self, points: Sequence[QPointF], colour: str) -> None:
        self._use(colour, 2)
        self.painter.drawPolyline(QPolygonF(points))

    def area(self, points: Sequence[QPointF], fill: str) -> None:
        self._use("", 0, fill)
        self.painter.drawPolygon(QPolygonF(points))

    def box(self, box: QRectF, fill: str = "", edge: str = "", width: float = 1.2, radius: float = 3) -> None:
        self._use(edge, width, fill)
        self.painter.drawRoundedRect(box, radius, radius)

    def dot(self, x: float, y: float, radius: float, fill: str, edge: str = "") -> None:
        self._use(edge, 2, fill)
        self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def _use(self, edge: str, width: float, fill: str = "") -> None:
        self.painter.setPen(QPen(QColor(edge), width) if edge else Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)


@cache
def _faces(description: str) -> dict[str, tuple[QFont, QFontMetrics]]:
    fonts = {face: QFont() for face in ("plain", "bold", "small")}
    for font in fonts.values():
        font.fromString(description)
    fonts["bold"].setBold(True)
    fonts["small"].setPointSizeF(fonts["plain"].pointSizeF() * _SMALL)
    return {face: (font, QFontMetrics(font)) for face, font in fonts.items()}


def tint(colour: str, strength: float) -> str:
    """`colour` thinned with the theme's background: all background at 0, all colour at 1."""
    return _mixed(theme.current().background, colour, strength)


@lru_cache(maxsize=1024)
def _mixed(background: str, colour: str, strength: float) -> str:
    base, full = QColor(background), QColor(colour)
    mixed = (
        round(channel(base) + (channel(full) - channel(base)) * strength)
        for channel in (QColor.red, QColor.green, QColor.blue)
    )
    return "#" + "".join(f"{each:02x}" for each in mixed)


def in_sight(start: float, end: float, first: float, pitch: float, count: int) -> range:
    """Which of `count` slots, `pitch` apart from `first` on, lie between `start` and `end`."""
    return range(max(math.floor((start - first) / pitch), 0), min(math.ceil((end - first) / pitch), count))


class Chart(QWidget):
    def draw(self, ink: Ink, area: QRect) -> Iterator[float]:
        """Paint what lies in `area`: the part in sight or, for a saved figure, all of it.

        It yields the share that is done, so that a long figure need not hold up the window.
        """
        raise NotImplementedError

    def tip_at(self, point: QPoint) -> str:
        """The tooltip of what is under the pointer."""
        raise NotImplementedError

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height()

    def room_for(self, names: Sequence[str], most: int) -> int:
        """The width that names take, within a limit."""
        measure = self.fontMetrics().horizontalAdvance
        return min(max((measure(name[:most]) for name in names[:_NAMES_MEASURED]), default=0) + 2, most)

    def grow_with_width(self) -> None:
        """Have the layout ask `heightForWidth` for the least height."""
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            list(self.draw(Ink(painter, self.font()), self.visibleRegion().boundingRect()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = self.tip_at(event.pos()) or self.accessibleDescription()
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)
