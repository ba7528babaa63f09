"""What to draw of the rows in a panel: single marks while they are few, else density shading."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from kmeans_gui.analysis.panel import Panel
from kmeans_gui.progress import Token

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


@dataclass(frozen=True, eq=False)
class Shading:
    """Premultiplied ARGB pixels that fill the panel."""

    role: Role
    image: np.ndarray


@dataclass(frozen=True, eq=False)
class Picture:
    """`diameter` is that of a plain row, in the viewport's pixels."""

    panel: Panel
    parts: tuple[Marks | Shading, ...]
    diameter: float


@dataclass(frozen=True)
class Inks:
    """How to shade. `colours(role)` is (groups + 1, 3), the first for rows of no group."""

    colours: Callable[[Role], np.ndarray]
    core: Colour
    pixel_ratio: float


def draw(
    panel: Panel, layers: list[Layer], inks: Inks, most_marks: int = MOST_MARKS, token: Token | None = None
) -> Picture:
    """The first layer holds every row. A layer of at most `most_marks` rows needs no compiled kernel."""
    parts: list[Marks | Shading] = []
    diameter = 0.0
    for layer in layers:
        x, y = panel.plane.flatten(layer.values)
        if len(x) > most_marks:
            from kmeans_gui.analysis.raster import Tally

            tally = Tally(
                x, y, layer.codes, inks.colours(layer.role), panel.viewport, inks.pixel_ratio, token
            )
            if tally.n_rows > most_marks:
                diameter = diameter or _diameter(panel, tally.n_pixels)
                parts.append(Shading(layer.role, tally.image(diameter * inks.pixel_ratio, inks.core)))
                continue
        rows = np.flatnonzero(panel.viewport.shows(x, y))
        diameter = diameter or _diameter(panel, len(rows))
        depth = panel.plane.depth(layer.values[:, rows])
        order = _drawing_order(len(rows), depth)
        places = np.column_stack([x[rows[order]], y[rows[order]]])
        parts.append(
            Marks(layer.role, places, layer.codes[rows[order]], depth if depth is None else depth[order])
        )
    return Picture(panel, tuple(parts), diameter)


def _drawing_order(n_marks: int, depth: np.ndarray | None) -> np.ndarray:
    """Far to near; or shuffled, so that a file sorted by class does not put its last class on top."""
    return np.random.default_rng(0).permutation(n_marks) if depth is None else depth.argsort()


def _diameter(panel: Panel, n_places: int) -> float:
    """The more room each has, the larger. Rows on one pixel count once, so a lattice gets large dots."""
    room = panel.viewport.width * panel.viewport.height / max(n_places, 1)
    return float(np.clip(1.15 * room**0.3, 1.3, 9))
