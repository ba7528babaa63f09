"""A small chart with two axes, drawn as SVG."""

import math
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

import numpy as np

from kmeans_gui.workflow.palette import colour, symbol
from kmeans_gui.workflow.report.markup import tag
from kmeans_gui.workflow.scales import Scale

Span = tuple[float, float]

# The width of a character of a label, on the generous side.
_CHARACTER = 6.8
_TOP, _RIGHT = 10, 14


def _polygon(corners: int, radius: float, turn: float = 0, dent: float = 1) -> str:
    angles = (np.arange(corners) / corners + turn) * 2 * np.pi
    radii = radius * np.where(np.arange(corners) % 2, dent, 1)
    return (
        "M"
        + " ".join(
            f"{r * math.sin(a):.2f},{-r * math.cos(a):.2f}" for r, a in zip(radii, angles, strict=True)
        )
        + "z"
    )


# The palette's symbols, each with about the area of a circle of radius 1.
_OUTLINES = {
    "o": "M-1,0a1,1 0 1,0 2,0a1,1 0 1,0 -2,0z",
    "s": _polygon(4, 1.25, 1 / 8),
    "t1": _polygon(3, 1.4),
    "d": _polygon(4, 1.25),
    "t": _polygon(3, 1.4, 1 / 2),
    "p": _polygon(5, 1.15),
    "star": _polygon(10, 1.5, dent=0.5),
}


def symbol_definitions() -> Element:
    """The shapes that `marks` refers to. A page needs them once."""
    shapes = (tag("path", id=f"symbol-{name}", d=outline) for name, outline in _OUTLINES.items())
    return tag("svg", tag("defs", *shapes), class_="definitions", aria_hidden="true")


def swatch(group: int) -> Element:
    shape = tag("use", href=f"#symbol-{symbol(group)}", fill=colour(group))
    return tag("svg", shape, viewBox="-1.5 -1.5 3 3", class_="swatch", aria_hidden="true")


def numbered(group: int, name: str = "") -> Element:
    return tag("span", swatch(group), str(group + 1), tag("small", name) if name else None)


class Chart:
    """`x` and `y` turn values into places. The margins follow the labels of the ticks."""

    def __init__(
        self,
        size: Span,
        x_span: Span,
        y_span: Span,
        x_title: str = "",
        y_title: str = "",
        y_ticks: bool = True,
    ) -> None:
        self._size, self._titles = size, (x_title, y_title)
        self.y = Scale(y_span, size[1] - (42 if x_title else 22), _TOP)
        self._y_ticks = self.y.ticks(size[1] / 36) if y_ticks else []
        widest = max((len(label) for _, label in self._y_ticks), default=0)
        self.x = Scale(x_span, 10 + widest * _CHARACTER + (20 if y_title else 0), size[0] - _RIGHT)

    def places(self, x: Iterable[float], y: Iterable[float]) -> Iterator[Span]:
        return zip(map(self.x.place, x), map(self.y.place, y), strict=True)

    def points(self, x: Iterable[float], y: Iterable[float]) -> str:
        return " ".join(f"{left:.1f},{top:.1f}" for left, top in self.places(x, y))

    def marks(self, x: np.ndarray, y: np.ndarray, group: int, radius: float) -> Element:
        """A group's symbol at each place."""
        shape = f"#symbol-{symbol(group)}"
        uses = (tag("use", href=shape, x=left / radius, y=top / radius) for left, top in self.places(x, y))
        return tag("g", *uses, fill=colour(group), transform=f"scale({radius})", class_="marks")

    def drawn(self, name: str, parts: Iterable[Element], x_labels: dict[float, str] | None = None) -> Element:
        """The finished picture. `name` is for screen readers."""
        width, height = self._size
        x_ticks = (
            [(self.x.place(x), label) for x, label in x_labels.items()]
            if x_labels
            else self.x.ticks(width / 80)
        )
        return tag(
            "svg",
            *self._grid(x_ticks),
            *parts,
            *self._axis_titles(),
            viewBox=f"0 0 {width} {height}",
            role="img",
            aria_label=name,
            class_="chart",
        )

    def _grid(self, x_ticks: list[tuple[float, str]]) -> Iterator[Element]:
        left, right, bottom = self.x.start, self.x.end, self.y.start
        for y, label in self._y_ticks:
            yield tag("line", x1=left, x2=right, y1=y, y2=y, class_="grid")
            yield tag("text", label, x=left - 6, y=y + 4, text_anchor="end")
        for x, label in x_ticks:
            yield tag("line", x1=x, x2=x, y1=bottom, y2=bottom + 4, class_="axis")
            yield tag("text", label, x=x, y=bottom + 17, text_anchor="middle")
        yield tag("line", x1=left, x2=right, y1=bottom, y2=bottom, class_="axis")

    def _axis_titles(self) -> Iterator[Element]:
        (x_title, y_title), x, y = self._titles, self.x, self.y
        if x_title:
            text = _fitted(x_title, x.end - x.start)
            yield tag("text", text, x=(x.start + x.end) / 2, y=self._size[1] - 5, class_="title")
        if y_title:
            text = _fitted(y_title, y.start - y.end)
            yield tag("text", text, x=-(y.start + y.end) / 2, y=13, transform="rotate(-90)", class_="title")


def _fitted(text: str, room: float) -> str:
    most = int(room / _CHARACTER)
    return text if len(text) <= most else text[: most - 1] + "…"
