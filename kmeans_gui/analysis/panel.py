"""From rows to pixels and back: a plane through the data, seen through a rectangle of the screen."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from kmeans_gui.analysis.blocks import slices
from kmeans_gui.analysis.coordinates import Coordinates
from kmeans_gui.analysis.cube import turning
from kmeans_gui.analysis.viewport import Pixel, Viewport

_BLOCK_ROWS = 2**17


@dataclass(frozen=True)
class Plane:
    """A `pair` of axes; or three, as a cube from -1 to 1 seen from `angles` of azimuth and elevation."""

    coordinates: Coordinates
    pair: tuple[int, int] = (0, 1)
    angles: tuple[float, float] | None = None

    @cached_property
    def mix(self) -> np.ndarray:
        """(2 or 3, axes + 1): x, y and depth as sums of multiples of the axes and of 1."""
        low, high = self.coordinates.low, self.coordinates.high
        if self.angles is None:
            return np.eye(len(low) + 1)[list(self.pair)]
        mix = 2 * turning(*self.angles) / (high - low)
        return np.column_stack([mix, -mix @ (low + high) / 2])

    @property
    def used_axes(self) -> tuple[int, ...]:
        return self.pair if self.angles is None else (0, 1, 2)

    @property
    def weights(self) -> np.ndarray:
        """(2, d): how x and y change with each column of the matrix."""
        return self.mix[:2, :-1] @ self.coordinates.weights

    def flatten(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The x and y of (axes, m) values."""
        if self.angles is None:
            return values[self.pair[0]], values[self.pair[1]]
        x, y = self.mix[:2, :-1] @ values + self.mix[:2, -1:]
        return x, y

    def depth(self, values: np.ndarray) -> np.ndarray | None:
        """How near (axes, m) values are to the eye, from about -1 to 1."""
        return None if self.angles is None else self.mix[2, :-1] @ values + self.mix[2, -1]


@dataclass(frozen=True)
class Panel:
    plane: Plane
    viewport: Viewport

    def pixels_at(self, values: np.ndarray) -> np.ndarray:
        """(m, 2) pixels of (axes, m) values."""
        return self.viewport.to_pixels(np.column_stack(self.plane.flatten(values)))

    def pixels_of_rows(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.pixels_at(self.plane.coordinates.values[:, rows])

    def pixels_of(self, points: np.ndarray) -> np.ndarray:
        """(m, 2) pixels of (m, d) points of the matrix's space."""
        return self.pixels_at(self.plane.coordinates.of(points))

    def row_near(self, values: np.ndarray, pixel: Pixel, reach: float) -> int | None:
        """Which of (axes, m) values is drawn nearest to a pixel, if any is within `reach` across and down."""
        rows = self.rows_between(values, np.add(pixel, [[-reach], [reach]]))
        return int(rows[nearest(self.pixels_at(values[:, rows]), pixel)]) if len(rows) else None

    def rows_between(self, values: np.ndarray, corners: np.ndarray) -> np.ndarray:
        """Which of (axes, m) values are drawn in a box of pixels."""
        box = self.viewport.between(corners)
        found = [
            rows.start + np.flatnonzero(box.shows(*self.plane.flatten(values[:, rows])))
            for rows in slices(0, values.shape[1], _BLOCK_ROWS)
        ]
        return np.concatenate([np.empty(0, int), *found])

    def ellipses(self, centers: np.ndarray, covariances: np.ndarray, radius: float) -> np.ndarray:
        """(k, corners, 2) pixels: the outline of all that is within a Mahalanobis `radius` of each centre."""
        stretch = self.stretch
        variances, directions = np.linalg.eigh(stretch @ covariances @ stretch.T)
        angles = np.linspace(0, 2 * np.pi, 65)
        circle = radius * np.stack([np.cos(angles), np.sin(angles)])
        outlines = (directions * np.sqrt(variances.clip(0))[:, None]) @ circle
        return self.pixels_of(centers)[:, None] + outlines.transpose(0, 2, 1)

    def point_at(self, pixel: Pixel, matrix: np.ndarray) -> np.ndarray:
        """A point of the matrix's space that is drawn at a pixel.

        The plane leaves it free in other directions. It is the row drawn nearest to the pixel, moved there
        by the shortest way, so that it lies among the rows that it seems to lie among.
        """
        rows = some_rows(len(matrix), 50_000)
        row = matrix[rows[nearest(self.pixels_of_rows(rows), pixel)]]
        gap = np.subtract(pixel, self.pixels_of(row[None])[0])
        return row + np.linalg.lstsq(self.stretch, gap)[0]

    @property
    def stretch(self) -> np.ndarray:
        """(2, d): pixels to a unit of each column of the matrix."""
        return self.plane.weights * self.viewport.scale[:, None]


def nearest(pixels: np.ndarray, pixel: Pixel) -> int:
    return int(np.square(pixels - pixel).sum(axis=1).argmin())


@lru_cache(maxsize=4)
def some_rows(n_rows: int, most: int) -> np.ndarray:
    """Every row, or the same `most` random ones each time."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))
