"""What a grid of shaded cells shows, and how one of its cells or headings is drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from kmeans_gui.ui.charts.chart import CENTRE, SWATCH_ROOM, Ink, tint

_DARK_FILL = 135


@dataclass(frozen=True)
class Cell:
    """`bar` draws a share from 0 to 1 behind the text."""

    text: str
    fill: str = ""
    bar: float | None = None
    is_bold: bool = False
    is_muted: bool = False

    def draw(self, ink: Ink, box: QRectF) -> None:
        colour = ink.theme.text
        if self.fill:
            ink.box(box, self.fill)
            colour = "#ffffff" if QColor(self.fill).lightness() < _DARK_FILL else colour
        if self.bar is not None:
            inset = max(box.height() - 22, 0) / 2 + 2
            track = box.adjusted(2, inset, -6, -inset)
            ink.box(track, tint(ink.theme.muted, 0.1))
            ink.box(track.adjusted(0, 0, (self.bar - 1) * track.width(), 0), tint(ink.theme.muted, 0.38))
        if self.text:
            colour = ink.theme.muted if self.is_muted else colour
            ink.text(
                box.adjusted(1, 0, -1, 0), self.text, CENTRE, colour, "bold" if self.is_bold else "plain"
            )


class Posture(Enum):
    """How a column's heading stands, from the widest to the narrowest."""

    BESIDE_SYMBOL = auto()
    OVER_SYMBOL = auto()
    UPRIGHT = auto()


@dataclass(frozen=True)
class Headings:
    """`styles` gives the palette symbol of each name that has one."""

    names: Sequence[str] = ()
    styles: Sequence[int | None] = ()

    def style(self, index: int) -> int | None:
        return self.styles[index] if self.styles else None

    def draw_above(self, ink: Ink, box: QRectF, index: int, posture: Posture) -> None:
        name, style = self.names[index], self.style(index)
        if posture is Posture.BESIDE_SYMBOL:
            ink.name(box, name, style, CENTRE)
            return
        if posture is Posture.OVER_SYMBOL:
            ink.text(box.adjusted(0, 0, 0, -box.height() * 0.4), name, CENTRE)
        else:
            ink.painter.save()
            ink.painter.translate(box.left(), box.bottom() - 4 - SWATCH_ROOM)
            ink.painter.rotate(-90)
            ink.text(QRectF(0, 0, box.height() - 6 - SWATCH_ROOM, box.width()), name)
            ink.painter.restore()
        if style is not None:
            ink.symbol(box.center().x(), box.bottom() - 9, style)


@dataclass(frozen=True)
class Sheet:
    """Cells are asked for by row and column, and only when they are in sight."""

    rows: Headings
    columns: Headings
    cell: Callable[[int, int], Cell]
    tip: Callable[[int, int], str]
    widest_text: str = ""
    corner: str = ""


BLANK = Sheet(Headings(), Headings(), lambda *_: Cell(""), lambda *_: "")
