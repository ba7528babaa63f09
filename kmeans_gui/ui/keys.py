"""The keys that work alike in every chart and list."""

from PySide6.QtCore import Qt

ACCEPT = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
# Rows down and columns right.
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
