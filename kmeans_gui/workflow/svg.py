"""A small chart with two axes, drawn as SVG."""

import math
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from kmeans_gui.workflow.markup import tag
from kmeans_gui.workflow.palette import colour, symbol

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


class Chart:
    """`x` and `y` turn values into places. Margins follow the labels of the ticks."""

    def __init__(
        self,
        size: Span,
        x_span: Span,
        y_span: Span,
        x_title: str = "",
        y_title: str = "",
        y_ticks: bool = True,
    ) -> None:
        self._size, self._x_span, self._y_span = size, x_span, y_span
        self._titles = x_title, y_title
        self._y_ticks = ticks(y_span, size[1] / 55) if y_ticks else {}
        widest = max(map(len, self._y_ticks.values()), default=0)
        self.left = 10 + widest * _CHARACTER + (20 if y_title else 0)
        self.right, self.top, self.bottom = size[0] - _RIGHT, _TOP, size[1] - (42 if x_title else 22)

    def x(self, values: Sequence[float] | np.ndarray) -> list[float]:
        return _places(values, self._x_span, (self.left, self.right))

    def y(self, values: Sequence[float] | np.ndarray) -> list[float]:
        return _places(values, self._y_span, (self.bottom, self.top))

    def points(self, x: Sequence[float] | np.ndarray, y: Sequence[float] | np.ndarray) -> str:
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(self.x(x), self.y(y), strict=True))

    def marks(self, x: np.ndarray, y: np.ndarray, group: int, radius: float) -> Element:
        """A group's symbol at each place."""
        uses = (
            tag("use", href=f"#symbol-{symbol(group)}", x=a / radius, y=b / radius)
            for a, b in zip(self.x(x), self.y(y), strict=True)
        )
        return tag("g", *uses, fill=colour(group), transform=f"scale({radius})", class_="marks")

    def drawn(self, name: str, parts: Iterable[Element], x_ticks: dict[float, str] | None = None) -> Element:
        """The finished picture. `name` is for screen readers."""
        width, height = self._size
        if x_ticks is None:
            x_ticks = ticks(self._x_span, width / 110)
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

    def _grid(self, x_ticks: dict[float, str]) -> Iterable[Element]:
        for y, label in zip(self.y(list(self._y_ticks)), self._y_ticks.values(), strict=True):
            yield tag("line", x1=self.left, x2=self.right, y1=y, y2=y, class_="grid")
            yield tag("text", label, x=self.left - 6, y=y + 4, text_anchor="end")
        for x, label in zip(self.x(list(x_ticks)), x_ticks.values(), strict=True):
            yield tag("line", x1=x, x2=x, y1=self.bottom, y2=self.bottom + 4, class_="axis")
            yield tag("text", label, x=x, y=self.bottom + 17, text_anchor="middle")
        yield tag("line", x1=self.left, x2=self.right, y1=self.bottom, y2=self.bottom, class_="axis")

    def _axis_titles(self) -> Iterable[Element]:
        x_title, y_title = self._titles
        if x_title:
            text = _fitted(x_title, self.right - self.left)
            yield tag("text", text, x=(self.left + self.right) / 2, y=self._size[1] - 5, class_="title")
        if y_title:
            text = _fitted(y_title, self.bottom - self.top)
            yield tag(
                "text", text, x=-(self.top + self.bottom) / 2, y=13, transform="rotate(-90)", class_="title"
            )


def padded(low: float, high: float, share: float = 0.05) -> Span:
    room = (high - low) * share or abs(low) * 0.01 or 0.5
    return float(low - room), float(high + room)


def ticks(span: Span, about: float, least_step: float = 0) -> dict[float, str]:
    """About so many round values, each with just the digits that tell it from the next."""
    low, high = span
    rough = max((high - low) / max(about, 2), least_step)
    if not 0 < rough < math.inf:
        return {}
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next(factor for factor in (1, 2, 5, 10) if factor * power * 1.4 >= rough)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    last_digit, first_digit = (math.floor(math.log10(size) + 1e-9) for size in (step, max(-low, high, step)))
    is_everyday = last_digit > -6 and first_digit < 10
    style = f",.{max(-last_digit, 0)}f" if is_everyday else f".{first_digit - last_digit + 1}g"
    return {value: format(value + 0.0, style) for value in values}


def _places(values: Sequence[float] | np.ndarray, span: Span, ends: Span) -> list[float]:
    return np.interp(values, span, ends).tolist()


def _fitted(text: str, room: float) -> str:
    most = int(room / _CHARACTER)
    return text if len(text) <= most else text[: most - 1] + "…"
