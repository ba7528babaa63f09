"""Mean distances from rows to whole clusters, which is all that a silhouette needs.

A row's mean distance to a cluster is at least its distance to the centroid, and at most the root mean square
distance. Both are cheap, and rule out most clusters as the nearest, so most pairs of rows are never measured.
"""

import math
from collections.abc import Iterator

import numpy as np

from kmeans_gui.analysis.blocks import block_rows, slices, typical_row
from kmeans_gui.analysis.score_space import ScoreSpace, squared_lengths
from kmeans_gui.core.jit import kernel
from kmeans_gui.progress import Token

_BATCH_ROWS = 1024
_MOST_FLAGS = 2**25
_CHUNK_ROWS = 1024
_TILE_ROWS = 256
# Far above the rounding of a dot product, so that the bounds hold.
_SLACK = 1e-11


class Clusters:
    """Clusters to measure against, given as the matrix rows of each. None may be empty."""

    def __init__(
        self, matrix: np.ndarray, members: list[np.ndarray], space: ScoreSpace, token: Token | None
    ) -> None:
        self._matrix, self._members, self._space, self._token = matrix, members, space, token
        self._centroids, self._variances = map(np.array, zip(*map(self._moments, members), strict=True))
        self._origin = typical_row(self._centroids)
        self._places = space.offsets(self._centroids, self._origin)
        self._place_squares = squared_lengths(self._places)[:, None]
        # A batch may visit every cluster, so many clusters call for long batches.
        self.batch_rows = min(max(_BATCH_ROWS, 4 * len(members)), _MOST_FLAGS // len(members))

    def own_and_nearest(self, rows: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's mean distance to the rest of its `own` cluster, and to the nearest other cluster."""
        needed = np.empty((len(self._members), len(rows)), bool)
        for part in slices(0, len(rows), 8 * block_rows(max(self._centroids.shape)), self._token):
            needed[:, part] = self._needed(rows[part], own[part])
        inside, nearest = np.empty(len(rows)), np.full(len(rows), np.inf)
        for cluster in np.flatnonzero(needed.any(axis=1)).tolist():
            wanted = np.flatnonzero(needed[cluster])
            sums, size = self._distance_sums(rows[wanted], cluster), len(self._members[cluster])
            is_member = own[wanted] == cluster
            inside[wanted[is_member]] = sums[is_member] / max(size - 1, 1)
            outside = wanted[~is_member]
            nearest[outside] = np.minimum(nearest[outside], sums[~is_member] / size)
        return inside, nearest

    def _needed(self, rows: np.ndarray, own: np.ndarray) -> np.ndarray:
        """(k, rows) flags for each row's own cluster, and for those that may be its nearest."""
        offsets = self._space.offsets(self._matrix[rows], self._origin)
        lengths = self._place_squares + squared_lengths(offsets)
        squares = lengths - 2 * (self._places @ offsets.T)
        doubt = _SLACK * lengths
        floors, ceilings = squares - doubt, squares + doubt + self._variances[:, None]
        own_cells = own, np.arange(len(own))
        floors[own_cells], ceilings[own_cells] = -np.inf, np.inf
        return floors <= ceilings.min(axis=0)

    def _distance_sums(self, rows: np.ndarray, cluster: int) -> np.ndarray:
        """Each row's summed distance to the cluster's rows.

        Squares come from a matrix product, as |x|² + |y|² - 2 x.y. Taken about the cluster's centroid, its
        rounding stays small beside the sum wherever the data lies.
        """
        sums = np.zeros(len(rows))
        for _, others, other_squares in self._placed(self._members[cluster], cluster, _CHUNK_ROWS):
            for tile, points, squares in self._placed(rows, cluster, _TILE_ROWS):
                _add_distances(others @ points.T, other_squares, squares, sums[tile])
        return sums

    def _placed(
        self, rows: np.ndarray, cluster: int, most: int
    ) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Part by part, the rows' offsets from the cluster's centroid, and their squared lengths."""
        for part, points in self._gathered(rows, most):
            offsets = self._space.offsets(points, self._centroids[cluster])
            yield part, offsets, squared_lengths(offsets)

    def _moments(self, rows: np.ndarray) -> tuple[np.ndarray, float]:
        """The rows' centroid, and their mean squared distance from it."""
        first = self._matrix[rows[0]]
        shift, squares = np.zeros(len(first)), 0.0
        for _, points in self._gathered(rows, _CHUNK_ROWS):
            shift += (points - first).sum(axis=0) / len(rows)
            squares += squared_lengths(self._space.offsets(points, first)).sum() / len(rows)
        offset = self._space.offsets(shift, np.zeros(1))
        return first + shift, squares * (1 + _SLACK) - offset @ offset

    def _gathered(self, rows: np.ndarray, most: int) -> Iterator[tuple[slice, np.ndarray]]:
        for part in slices(0, len(rows), min(16 * block_rows(self._matrix.shape[1]), most), self._token):
            yield part, self._matrix.take(rows[part], axis=0)


@kernel
def _add_distances(
    products: np.ndarray, row_squares: np.ndarray, column_squares: np.ndarray, sums: np.ndarray
) -> None:
    """One pass where numpy needs five, and quick to compile. Rounding can leave a square below 0."""
    for i in range(len(row_squares)):
        row_square = row_squares[i]
        for j in range(len(column_squares)):
            sums[j] += math.sqrt(abs(row_square + column_squares[j] - 2 * products[i, j]))
