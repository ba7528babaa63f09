"""Finding badly served rows: the draw behind k-means++, farthest-first and the swap search."""

import copy

import numpy as np

from kmeans_gui.core.jit import kernel
from kmeans_gui.core.lanes import (
    WIDTH,
    add_product,
    add_squared_gap,
    lane_sum,
    load,
    splat,
    store,
    where_less,
)
from kmeans_gui.core.partition import Points
from kmeans_gui.core.pool import Crew, rows_per_block

# Coordinates are clipped here, so that weighted sums of squares stay finite in single precision.
_EDGE = 1e12
_UNSERVED = 1e29


class Service:
    """Each row's squared distance to the nearest of some centres, over a single-precision copy of the rows."""

    def __init__(self, points: Points, crew: Crew) -> None:
        (n, d), self.crew = points.X.shape, crew
        self.n_rows, self._scale = n, points.frame.scale
        n_tiles = -(-n // WIDTH)
        self._tiles = np.empty((n_tiles, d, WIDTH), np.float32)
        self._tiles[-1] = 0
        self._block = max(rows_per_block(n, 8 * d) // WIDTH, 1) * 2
        crew.map(
            lambda start, stop: _pack(points.X, start, stop, *points.frame, self._tiles),
            n,
            self._block * WIDTH,
        )
        self._weights = np.zeros((n_tiles, WIDTH), np.float32)
        self._weights.ravel()[:n] = points.weights if points.is_sample else 1
        self._squares = np.full((n_tiles, WIDTH), _UNSERVED, np.float32)
        self._cumulative = self._weights.sum(axis=1, dtype=np.float64).cumsum()

    def copy(self, crew: Crew) -> "Service":
        twin = copy.copy(self)
        twin.crew, twin._squares = crew, self._squares.copy()
        return twin

    def set_squares(self, squares: np.ndarray) -> None:
        self._squares.ravel()[: self.n_rows] = np.minimum(np.sqrt(squares) * self._scale, _EDGE) ** 2
        self._cumulative = np.einsum("ij,ij->i", self._squares, self._weights, dtype=np.float64).cumsum()

    def add(self, row: int) -> None:
        """Put a centre on `row`."""
        self._cumulative = self._totals(np.array([row]), keep=True)[0].cumsum()

    def draw(self, chances: np.ndarray) -> np.ndarray:
        """A row for each number in [0, 1), with probability in proportion to its weighted squared distance."""
        rows = np.empty(len(chances), np.int64)
        totals = chances * self._cumulative[-1]
        _locate(
            totals,
            self._cumulative.searchsorted(totals),
            self._cumulative,
            self._squares,
            self._weights,
            rows,
        )
        return rows

    def best_of(self, rows: np.ndarray) -> int:
        """The one of `rows` on which a new centre would save most."""
        return int(rows[0] if len(rows) == 1 else rows[self._totals(rows, keep=False).sum(axis=1).argmin()])

    def farthest(self) -> int:
        return int(self._squares.ravel()[: self.n_rows].argmax())

    def _totals(self, rows: np.ndarray, keep: bool) -> np.ndarray:
        totals = np.empty((len(rows), len(self._tiles)))
        arrays = self._tiles, self._weights, self._squares, totals
        self.crew.map(
            lambda start, stop: _serve(rows, keep, start, stop, *arrays), len(self._tiles), self._block
        )
        return totals


@kernel
def _pack(X: np.ndarray, start: int, stop: int, origin: np.ndarray, scale: float, tiles: np.ndarray) -> None:
    for i in range(start, stop):
        row = np.uint64(i)
        tile, lane = row // np.uint64(WIDTH), row % np.uint64(WIDTH)
        for j in range(X.shape[1]):
            value = (X[row, j] - origin[j]) * scale
            value = value if value < _EDGE else _EDGE
            tiles[tile, j, lane] = value if value > -_EDGE else -_EDGE


@kernel
def _serve(
    rows: np.ndarray,
    keep: bool,
    start: int,
    stop: int,
    tiles: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    totals: np.ndarray,
) -> None:
    """totals[i, tile]: the tile's weighted squared distances, were a centre added on rows[i]."""
    d = tiles.shape[1]
    zero = splat(np.float32(0))
    for tile in range(start, stop):
        for i in range(rows.shape[0]):
            home, lane = np.uint64(rows[i] // WIDTH), np.uint64(rows[i] % WIDTH)
            squared = zero
            for j in range(d):
                squared = add_squared_gap(
                    squared, load(tiles, (tile * d + j) * WIDTH), splat(tiles[home, j, lane])
                )
            before = load(squares, tile * WIDTH)
            squared = where_less(squared, before, squared, before)
            if keep:
                store(squares, tile * WIDTH, squared)
            totals[i, tile] = lane_sum(add_product(zero, squared, load(weights, tile * WIDTH)))


@kernel
def _locate(
    totals: np.ndarray,
    tiles: np.ndarray,
    cumulative: np.ndarray,
    squares: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
) -> None:
    """rows[i]: the row of tiles[i] at which the running sum of weighted squared distances passes totals[i]."""
    for i in range(totals.shape[0]):
        tile = tiles[i]
        left = totals[i] - (cumulative[tile - 1] if tile else 0.0)
        rows[i] = tile * WIDTH
        for lane in range(WIDTH):
            share = squares[tile, lane] * weights[tile, lane]
            if share > 0 and left >= 0:
                rows[i] = tile * WIDTH + lane
            left -= share
