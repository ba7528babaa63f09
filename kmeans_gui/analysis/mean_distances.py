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

_BATCH_CELLS = 2**21
_MOST_BATCH_ROWS = 1024
_MOST_CHUNK_ROWS = 1024
_TILE_POINTS = 256
# Far above the rounding of a dot product, so that the bounds hold.
_SLACK = 1e-11


class Clusters:
    """Clusters to measure against, given as the matrix rows of each. None may be empty."""

    def __init__(
        self, matrix: np.ndarray, members: list[np.ndarray], space: ScoreSpace, token: Token | None
    ) -> None:
        self._matrix, self._members, self._space, self._token = matrix, members, space, token
        self._sizes = np.array([len(rows) for rows in members])
        self._centroids = np.array([self._centroid(rows) for rows in members])
        self._variances = np.array([self._variance(cluster) for cluster in range(len(members))])
        self._origin = typical_row(self._centroids)
        self._places = space.offsets(self._centroids, self._origin)
        self.batch_rows = min(_BATCH_CELLS // max(len(members), matrix.shape[1]), _MOST_BATCH_ROWS)

    def own_and_nearest(self, rows: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's mean distance to the rest of its `own` cluster, and to the nearest other cluster."""
        points = self._matrix[rows]
        floors, nearest = self._bounds(points, own)
        inside = np.empty(len(rows))
        for cluster in np.flatnonzero((floors <= nearest).any(axis=1)).tolist():
            wanted = np.flatnonzero(floors[cluster] <= nearest)
            sums = self._distance_sums(points[wanted], cluster)
            is_member = own[wanted] == cluster
            inside[wanted[is_member]] = sums[is_member] / max(self._sizes[cluster] - 1, 1)
            outside = wanted[~is_member]
            nearest[outside] = np.minimum(nearest[outside], sums[~is_member] / self._sizes[cluster])
        return inside, nearest

    def _bounds(self, points: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(k, rows) floors under the mean distances, 0 for a row's own; and a ceiling over its nearest."""
        offsets = self._space.offsets(points, self._origin)
        lengths = squared_lengths(self._places)[:, None] + squared_lengths(offsets)
        squares = self._places @ offsets.T
        squares *= -2
        squares += lengths
        lengths *= _SLACK
        ceilings = squares + lengths
        ceilings += self._variances[:, None] * (1 + _SLACK)
        squares -= lengths
        own_cells = own, np.arange(len(own))
        ceilings[own_cells], squares[own_cells] = np.inf, 0
        return np.sqrt(squares.clip(0, out=squares), out=squares), np.sqrt(ceilings.min(axis=0))

    def _distance_sums(self, points: np.ndarray, cluster: int) -> np.ndarray:
        """Each point's summed distance to the cluster's rows.

        Squares come from one matrix product, |x|² + |y|² - 2 x.y. Taken about the cluster's centroid, its
        rounding stays small beside the sum wherever the data lies.
        """
        offsets = self._space.offsets(points, self._centroids[cluster])
        right = np.column_stack([-2 * offsets, squared_lengths(offsets), np.ones(len(offsets))]).T
        sums = np.zeros(len(points))
        for chunk in self._chunks(self._members[cluster]):
            others = self._space.offsets(chunk, self._centroids[cluster])
            left = np.column_stack([others, np.ones(len(others)), squared_lengths(others)])
            for tile in slices(0, len(points), _TILE_POINTS, self._token):
                _add_roots(left @ right[:, tile], sums[tile])
        return sums

    def _centroid(self, rows: np.ndarray) -> np.ndarray:
        first = self._matrix[rows[0]]
        return first + sum((chunk - first).sum(axis=0) for chunk in self._chunks(rows)) / len(rows)

    def _variance(self, cluster: int) -> float:
        chunks = self._chunks(self._members[cluster])
        squares = (squared_lengths(self._space.offsets(chunk, self._centroids[cluster])) for chunk in chunks)
        return sum(part.sum() for part in squares) / self._sizes[cluster]

    def _chunks(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        step = min(8 * block_rows(self._matrix.shape[1]), _MOST_CHUNK_ROWS)
        for part in slices(0, len(rows), step, self._token):
            yield self._matrix.take(rows[part], axis=0)


@kernel
def _add_roots(squares: np.ndarray, sums: np.ndarray) -> None:
    """One pass where numpy needs three, and quick to compile. Rounding can leave a square below 0."""
    for i in range(squares.shape[0]):
        for j in range(squares.shape[1]):
            sums[j] += math.sqrt(abs(squares[i, j]))
