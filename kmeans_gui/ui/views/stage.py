"""The surface that rows are drawn on. It turns the mouse and the keys into gestures."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.analysis.viewport import Pixel
from kmeans_gui.ui import theme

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
    resized = Signal()
    hovered = Signal(object)  # a Pixel, or None
    clicked = Signal(object)  # a Drag
    dragged = Signal(object)
    double_clicked = Signal(object)  # a Pixel
    right_clicked = Signal(object)
    scrolled = Signal(object, float)  # a Pixel, and notches of the wheel

    def __init__(self, paint: Callable[[QPainter, QRect], None]) -> None:
        super().__init__()
        self.keys: dict[int, Callable[[], object]] = {}
        self.notice = ""
        self._paint = paint
        self._drag: Drag | None = None
        self._has_moved = False
        self.setMinimumSize(240, 160)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.current().background))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter, event.rect())
            painter.setPen(QColor(theme.current().muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.notice)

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
            self._drag, self._has_moved = (
                Drag(pixel, pixel, pixel, bool(event.modifiers() & _SELECTING)),
                False,
            )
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
            ended = Drag(drag.start, drag.now, drag.now, drag.selects, is_done=True)
            (self.dragged if self._has_moved else self.clicked).emit(ended)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.double_clicked.emit(_pixel(event.position()))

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
