"""What to draw of the rows in a panel: single marks while they are few, else density shading."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.analysis.panel import Panel
from kmeans_gui.progress import Token

if TYPE_CHECKING:
    from kmeans_gui.analysis.raster import Tally

Colour = tuple[int, int, int]
MOST_MARKS = 5_000


class Role(Enum):
    """Why rows are drawn, from the lowest layer to the highest."""

    PLAIN = auto()
    MOVED = auto()
    SELECTED = auto()
    DISAGREEING = auto()
    NEW = auto()
    FAR = auto()


@dataclass(frozen=True, eq=False)
class Layer:
    """Rows with one role: their (axes, m) `values`, and their groups."""

    role: Role
    values: np.ndarray
    codes: np.ndarray


@dataclass(frozen=True, eq=False)
class Marks:
    """Rows to draw one by one, in order. `places` is (m, 2); `depth` is set in three dimensions."""

    role: Role
    places: np.ndarray
    codes: np.ndarray
    depth: np.ndarray | None
    diameter: float


@dataclass(frozen=True, eq=False)
class Shading:
    """Premultiplied ARGB pixels that fill the panel."""

    role: Role
    image: np.ndarray


@dataclass(frozen=True, eq=False)
class Picture:
    """`tally` is that of all the rows, if they were too many to mark without counting them."""

    panel: Panel
    parts: tuple[Marks | Shading, ...]
    tally: Tally | None


@dataclass(frozen=True)
class Inks:
    """How to shade. `colours(role)` is (groups + 1, 3), the first for rows of no group."""

    colours: Callable[[Role], np.ndarray]
    core: Colour
    pixel_ratio: float


def draw(
    panel: Panel,
    layers: list[Layer],
    inks: Inks,
    most_marks: int = MOST_MARKS,
    earlier: Picture | None = None,
    token: Token | None = None,
) -> Picture:
    """The first layer holds every row. An `earlier` picture of the same panel saves counting them again."""
    known = earlier.tally if earlier and earlier.panel == panel else None
    tallies = [
        known
        if known and layer.role is Role.PLAIN and known.pixel_ratio == inks.pixel_ratio
        else _tally(panel, layer, inks.pixel_ratio, most_marks, token)
        for layer in layers
    ]
    parts: list[Marks | Shading] = []
    diameter = 0.0
    for layer, tally in zip(layers, tallies, strict=True):
        if tally and tally.n_rows > most_marks:
            diameter = diameter or _diameter(panel, tally.n_pixels)
            image = tally.image(layer.codes, inks.colours(layer.role), diameter * inks.pixel_ratio, inks.core)
            parts.append(Shading(layer.role, image))
        else:
            parts.append(marks := _marks(panel, layer, diameter))
            diameter = diameter or marks.diameter
    return Picture(panel, tuple(parts), tallies[0])


def _tally(
    panel: Panel, layer: Layer, pixel_ratio: float, most_marks: int, token: Token | None
) -> Tally | None:
    """None for a few rows, so that a small table does not wait for the compiler."""
    if len(layer.codes) <= most_marks:
        return None
    from kmeans_gui.analysis.raster import Tally

    return Tally(panel, layer.values, pixel_ratio, token)


def _marks(panel: Panel, layer: Layer, plain_diameter: float) -> Marks:
    """Far to near; or shuffled, so that a file sorted by class does not put its last class on top."""
    rows = panel.rows_between(layer.values, panel.viewport.corners)
    depth = panel.plane.depth(layer.values[:, rows])
    order = np.random.default_rng(0).permutation(len(rows)) if depth is None else depth.argsort()
    places = np.column_stack(panel.plane.flatten(layer.values[:, rows[order]]))
    diameter = _diameter(panel, len(rows))
    if layer.role is not Role.PLAIN:
        # A few rows among a million must still be found.
        diameter = max(plain_diameter, min(diameter / 2, _diameter(panel, 400)))
    return Marks(
        layer.role, places, layer.codes[rows[order]], depth if depth is None else depth[order], diameter
    )


def _diameter(panel: Panel, n_places: int) -> float:
    """The more room each has, the larger. Rows on one pixel count once, so a lattice gets large dots."""
    room = panel.viewport.width * panel.viewport.height / max(n_places, 1)
    return float(np.clip(1.15 * room**0.3, 1.3, 10))
