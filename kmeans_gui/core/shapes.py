"""Clusters that each have a covariance of their own: their distances, and their scatter matrices."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeans_gui.core.jit import bare_kernel, summing_kernel
from kmeans_gui.core.nearest import read_only
from kmeans_gui.core.pool import Crew, rows_per_block

_TILE = 128  # rows measured together, so that the inner loops run along rows and vectorise


@dataclass(frozen=True, eq=False)
class Shapes:
    """The squared distance of row z from cluster c is |factors[c] @ (z - centre)|² + penalties[c]."""

    factors: np.ndarray  # (k, r, r), lower triangular
    penalties: np.ndarray  # (k,), none negative

    def nearest(self, Z: np.ndarray, centers: np.ndarray, crew: Crew) -> np.ndarray:
        labels = np.empty(len(Z), np.int32)
        self._measure(Z, centers, crew, lambda rows, squares: _first_least(squares, labels[rows]))
        return labels

    def own_squares(self, Z: np.ndarray, centers: np.ndarray, labels: np.ndarray, crew: Crew) -> np.ndarray:
        out = np.empty(len(Z))

        def keep(rows: slice, squares: np.ndarray) -> None:
            out[rows] = squares[labels[rows], np.arange(squares.shape[1])]

        self._measure(Z, centers, crew, keep)
        return out

    def all_squares(self, Z: np.ndarray, centers: np.ndarray, crew: Crew) -> np.ndarray:
        out = np.empty((len(Z), len(centers)))
        self._measure(Z, centers, crew, lambda rows, squares: np.copyto(out[rows], squares.T))
        return out

    def _measure(
        self, Z: np.ndarray, centers: np.ndarray, crew: Crew, use: Callable[[slice, np.ndarray], None]
    ) -> None:
        """Hand `use` each block of rows with its (k, rows) squared distances."""
        Z, k, r = read_only(Z), *centers.shape
        model = read_only(centers), read_only(self.factors), read_only(self.penalties)

        def work(start: int, stop: int) -> None:
            squares = np.empty((k, stop - start))
            tile, gaps = np.zeros((2, r + 3, _TILE))
            _squares(Z[start:stop], *model, squares, tile, gaps, np.empty(_TILE))
            use(slice(start, stop), squares)

        crew.map(work, len(Z), rows_per_block(len(Z), k * (r * r + 128)))


def covariances(
    Z: np.ndarray, labels: np.ndarray, means: np.ndarray, sizes: np.ndarray, crew: Crew
) -> np.ndarray:
    """(k, r, r) each cluster's covariance, dividing by its size."""
    n, (k, r) = len(Z), means.shape
    chunk = rows_per_block(n, r * r)

    def work(start: int, stop: int) -> np.ndarray:
        part = np.zeros((k, r, r))
        for first in range(start, stop, chunk):
            crew.token.check()
            _add_scatter(Z, first, min(first + chunk, stop), labels, means, part, np.empty(r))
        return part

    # A block has sums of its own, which must stay small beside its rows.
    scatter = sum(crew.map(work, n, max(chunk, 32 * k * r)))
    return scatter / np.maximum(sizes, 1)[:, None, None]


@bare_kernel
def _squares(
    Z: np.ndarray,
    centers: np.ndarray,
    factors: np.ndarray,
    penalties: np.ndarray,
    out: np.ndarray,
    tile: np.ndarray,
    gaps: np.ndarray,
    along: np.ndarray,
) -> None:
    k, r = centers.shape
    for first in range(0, len(Z), _TILE):
        count = min(_TILE, len(Z) - first)
        for lane in range(count):
            for j in range(r):
                tile[j, lane] = Z[first + lane, j]
        for slot in range(k):
            total = out[slot, first : first + count]
            for lane in range(count):
                total[lane] = penalties[slot]
            for i in range(r):
                center = centers[slot, i]
                for lane in range(count):
                    gaps[i, lane] = tile[i, lane] - center
                    along[lane] = 0.0
                for j in range(i + 1):
                    factor = factors[slot, i, j]
                    for lane in range(count):
                        along[lane] += factor * gaps[j, lane]
                for lane in range(count):
                    total[lane] += along[lane] * along[lane]


@bare_kernel
def _first_least(squares: np.ndarray, labels: np.ndarray) -> None:
    for row in range(squares.shape[1]):
        nearest, least = 0, squares[0, row]
        for slot in range(1, squares.shape[0]):
            if squares[slot, row] < least:
                nearest, least = slot, squares[slot, row]
        labels[row] = nearest


@summing_kernel
def _add_scatter(
    Z: np.ndarray,
    start: int,
    stop: int,
    labels: np.ndarray,
    means: np.ndarray,
    scatter: np.ndarray,
    gap: np.ndarray,
) -> None:
    r = Z.shape[1]
    for row in range(start, stop):
        slot = labels[row]
        for j in range(r):
            gap[j] = Z[row, j] - means[slot, j]
        for i in range(r):
            along = gap[i]
            for j in range(r):
                scatter[slot, i, j] += along * gap[j]
