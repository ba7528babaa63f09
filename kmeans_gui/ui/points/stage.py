"""The surface that rows are drawn on. It turns the mouse and the keys into gestures."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from kmeans_gui.analysis.viewport import Pixel
from kmeans_gui.ui import theme
from kmeans_gui.ui.crashes import guarded
from kmeans_gui.ui.points.strokes import pixel_ratio

_DRAG_PIXELS = 4
_SELECTING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


@dataclass(frozen=True)
class Drag:
    """`selects` when Shift or Ctrl was down at the start. A click is a drag that ends where it began."""

    start: Pixel
    last: Pixel
    now: Pixel
    selects: bool
    is_done: bool = False


class Stage(QWidget):
    """The still, with the axes and the rows, is kept between paints, so what moves over it costs little."""

    resized = Signal()
    hovered = Signal(object)  # a Pixel, or None
    clicked = Signal(object)  # a Drag
    dragged = Signal(object)
    double_clicked = Signal(object)  # a Pixel
    right_clicked = Signal(object)
    scrolled = Signal(object, float)  # a Pixel, and notches of the wheel

    def __init__(
        self, paint_still: Callable[[QPainter], None], paint_motion: Callable[[QPainter], None]
    ) -> None:
        super().__init__()
        self.keys: dict[int, Callable[[], object]] = {}
        self.notice = ""
        self._paint_still, self._paint_motion = paint_still, paint_motion
        self._still: QImage | None = None
        self._drag: Drag | None = None
        self._has_moved = self._is_second_press = False
        self.setMinimumSize(240, 160)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def redraw(self) -> None:
        """Paint the still anew, and not only what moves over it."""
        self._still = None
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if ratio := pixel_ratio(painter):
                painter.drawImage(QPointF(), self._still_at(ratio))
            else:
                self._draw_still(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_motion(painter)

    def _still_at(self, ratio: float) -> QImage:
        size = QSize(math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))
        if self._still is None or self._still.size() != size:
            self._still = QImage(size, QImage.Format.Format_RGB32)
            self._still.setDevicePixelRatio(ratio)
            with QPainter(self._still) as painter:
                self._draw_still(painter)
        return self._still

    def _draw_still(self, painter: QPainter) -> None:
        painter.fillRect(self.rect().adjusted(0, 0, 1, 1), QColor(theme.current().background))
        painter.setPen(QColor(theme.current().muted))
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.notice)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_still(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.resized.emit()
        # While the stage has the focus, its keys go before the window's shortcuts.
        if event.type() == QEvent.Type.ShortcutOverride and self._is_own_key(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_own_key(event):
            self.keys[event.key()]()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event.position())
        self.hovered.emit(None)
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = Drag(pixel, pixel, pixel, bool(event.modifiers() & _SELECTING))
            self._has_moved = False
            # Qt brings a double-click here too. It may yet turn out to be a drag.
            self._is_second_press = event.type() == QEvent.Type.MouseButtonDblClick
        elif event.button() == Qt.MouseButton.RightButton and not self._drag:
            self.right_clicked.emit(pixel)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, drag = _pixel(event.position()), self._drag
        if drag is None:
            self.hovered.emit(pixel)
        elif self._has_moved or (event.position() - QPointF(*drag.start)).manhattanLength() > _DRAG_PIXELS:
            self._drag, self._has_moved = Drag(drag.start, drag.now, pixel, drag.selects), True
            self.dragged.emit(self._drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (drag := self._drag) and event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            if self._is_second_press and not self._has_moved:
                self.double_clicked.emit(drag.start)
            else:
                ended = Drag(drag.start, drag.now, drag.now, drag.selects, is_done=True)
                (self.dragged if self._has_moved else self.clicked).emit(ended)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.hovered.emit(None)
        self.scrolled.emit(_pixel(event.position()), event.angleDelta().y() / 120)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _is_own_key(self, event: QEvent) -> bool:
        return (
            isinstance(event, QKeyEvent)
            and event.key() in self.keys
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        )


def _pixel(point: QPointF) -> Pixel:
    return point.x(), point.y()
