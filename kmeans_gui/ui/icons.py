"""The toolbar's and the player's icons, drawn in the theme's colour."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from kmeans_gui.ui import theme

# SVG paths on a 24 x 24 grid, and whether they are filled.
_SHAPES = {
    "open": ("M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z", False),
    "export": ("M12 4v11M7 10l5 5 5-5M4 17v3h16v-3", False),
    "play": ("M8 5l11 7-11 7z", True),
    "pause": ("M7 6h2.5v12H7zM14.5 6H17v12h-2.5z", True),
    "stop": ("M7 7h10v10H7z", True),
    "first": ("M6 6v12M18 7l-8 5 8 5z", True),
    "last": ("M18 6v12M6 7l8 5-8 5z", True),
    "back": ("M15 6l-6 6 6 6", False),
    "forward": ("M9 6l6 6-6 6", False),
}


def icon(name: str, colour: str | None = None) -> QIcon:
    drawn = QIcon(_draw(name, colour or theme.current().text))
    drawn.addPixmap(_draw(name, theme.DISABLED), QIcon.Mode.Disabled)
    return drawn


def app_icon() -> QIcon:
    return QIcon(str(files("kmeans_gui.resources") / "icon.svg"))


@cache
def _draw(name: str, colour: str) -> QPixmap:
    path, is_filled = _SHAPES[name]
    fill = colour if is_filled else "none"
    svg = (
        f'<svg viewBox="0 0 24 24"><path d="{path}" fill="{fill}" stroke="{colour}"'
        ' stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return pixmap
