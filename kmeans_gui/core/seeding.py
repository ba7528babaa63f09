"""Finding badly served rows: the draw behind k-means++, farthest-first and the swap search."""

import copy
import math

import numpy as np

from kmeans_gui.core import lanes
from kmeans_gui.core.jit import bare_kernel
from kmeans_gui.core.lanes import WIDTH
from kmeans_gui.core.partition import Points
from kmeans_gui.core.pool import Crew, rows_per_block

# Squared distances are capped here, so that their weighted sums stay finite in single precision.
_UNSERVED = 1e29


class Service:
    """Each row's squared distance to the nearest of some centres, in single precision."""

    def __init__(self, points: Points, crew: Crew) -> None:
        points.pack(crew)
        (n, d), self.crew = points.X.shape, crew
        self.n_rows, self._scale, self._tiles = n, points.frame.scale, points.tiles
        self._block = 4 * rows_per_block(n // 4, 16 * d) // WIDTH
        self._weights = np.zeros((len(self._tiles), WIDTH), np.float32)
        self._weights.ravel()[:n] = points.weights if points.is_sample else 1
        self._squares = np.full(self._weights.shape, _UNSERVED, np.float32)
        self._cumulative = self._trials = np.empty(0)

    def copy(self) -> "Service":
        twin = copy.copy(self)
        twin._squares = self._squares.copy()
        return twin

    def set_squares(self, squares: np.ndarray) -> None:
        self._squares.ravel()[: self.n_rows] = np.minimum(np.sqrt(squares) * self._scale, _UNSERVED**0.5) ** 2
        self._cumulative = np.einsum("ij,ij->i", self._squares, self._weights, dtype=np.float64).cumsum()

    def add_best(self, rows: np.ndarray) -> int:
        """Put a centre on the one of `rows` where it saves most, and return that row."""
        squares, totals = self._try(rows)
        best = totals.sum(axis=1).argmin()
        self._squares[:], self._cumulative = squares[best], totals[best].cumsum()
        return int(rows[best])

    def spread(self, count: int, rng: np.random.Generator, k: int) -> list[int]:
        """Rows for `count` more of k centres, by greedy k-means++ (Arthur and Vassilvitskii 2007)."""
        return [self.add_best(self.draw(chances)) for chances in rng.random((count, 2 + int(math.log(k))))]

    def draw(self, chances: np.ndarray) -> np.ndarray:
        """A row for each number in [0, 1), in proportion to the weighted squared distances."""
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

    def farthest(self) -> int:
        return int(self._squares.ravel()[: self.n_rows].argmax())

    def _try(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if len(self._trials) < len(rows):  # kept, since fresh memory costs more than the measuring
            self._trials = np.empty((len(rows), *self._squares.shape), np.float32)
        squares, totals = self._trials, np.empty((len(rows), len(self._tiles)))
        points = np.ascontiguousarray(self._tiles[rows // WIDTH, :, rows % WIDTH])
        arrays = self._tiles, self._weights, self._squares, squares, totals
        self.crew.map(lambda start, stop: _serve(points, start, stop, *arrays), len(self._tiles), self._block)
        return squares, totals


@bare_kernel
def _serve(
    points: np.ndarray,
    start: int,
    stop: int,
    tiles: np.ndarray,
    weights: np.ndarray,
    before: np.ndarray,
    squares: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Were a centre added on points[i]: squares[i], and their weighted sum in each tile, totals[i]."""
    n_tiles, d, _ = tiles.shape
    for tile in range(start, stop):
        for i in range(points.shape[0]):
            squared = lanes.squared_distances(tiles, tile * d * WIDTH, points, i, d)
            squared = lanes.least(squared, lanes.load(before, tile * WIDTH))
            lanes.store(squares, (i * n_tiles + tile) * WIDTH, squared)
            weighted = lanes.add_product(lanes.splat(0.0), squared, lanes.load(weights, tile * WIDTH))
            totals[i, tile] = lanes.lane_sum(weighted)


@bare_kernel
def _locate(
    totals: np.ndarray,
    tiles: np.ndarray,
    cumulative: np.ndarray,
    squares: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
) -> None:
    """rows[i]: the row of tiles[i] at which the sum of weighted squared distances passes totals[i]."""
    for i in range(totals.shape[0]):
        tile = tiles[i]
        left = totals[i] - (cumulative[tile - 1] if tile else 0.0)
        rows[i] = tile * WIDTH
        for lane in range(WIDTH):
            share = squares[tile, lane] * weights[tile, lane]
            if share > 0 and left >= 0:
                rows[i] = tile * WIDTH + lane
            left -= share
