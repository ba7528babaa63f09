"""Light and dark colours, for widgets and plots alike."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from kmeans_gui.workflow import palette


@dataclass(frozen=True)
class Theme:
    window: str
    background: str  # of plots, lists and fields
    text: str
    muted: str
    line: str
    accent: str
    warning: str
    warning_background: str


LIGHT = Theme("#f3f4f6", "#ffffff", "#1f2430", "#5f6774", "#d5d9df", "#1769aa", "#8a4b00", "#fff3d9")
DARK = Theme("#24272d", "#191b20", "#e6e8ec", "#9da5b1", "#3c414a", "#3d8fd1", "#ffcb7a", "#43351b")


DISABLED = "#8a909a"
# Two roles that nothing else uses, so that warnings change with the palette like everything else.
WARNING_TEXT, WARNING_BACKGROUND = QPalette.ColorRole.LinkVisited, QPalette.ColorRole.BrightText


def current() -> Theme:
    return DARK if QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


def apply(theme: Theme) -> None:
    role, colours = QPalette.ColorRole, QPalette(QColor(theme.window), QColor(theme.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), theme.background),
        ((role.AlternateBase,), theme.window),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Mid,), theme.line),
        ((WARNING_TEXT,), theme.warning),
        ((WARNING_BACKGROUND,), theme.warning_background),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), "#ffffff"),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    QApplication.setPalette(colours)


@cache
def swatch(style: int) -> QIcon:
    """A group's symbol in its colour, for lists and tables."""
    from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols

    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(24, 24)
        painter.scale(34, 34)
        painter.fillPath(Symbols[palette.symbol(style)], QColor(palette.colour(style)))
    return QIcon(pixmap)
