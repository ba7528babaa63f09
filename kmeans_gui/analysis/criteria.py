"""Two scores of a clustering that need only one pass over all the rows."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.blocks import block_rows, sum_blocks
from kmeans_gui.analysis.profiles import profiles
from kmeans_gui.analysis.score_space import ScoreSpace, squared_lengths
from kmeans_gui.progress import Token


@dataclass(frozen=True)
class Criteria:
    calinski_harabasz: float | None = None  # higher is better; None where it would be infinite
    davies_bouldin: float | None = None  # lower is better


def criteria(
    matrix: np.ndarray, labels: np.ndarray, k: int, space: ScoreSpace, token: Token | None = None
) -> Criteria:
    """The two indices are None with one cluster, or with a cluster for every row."""
    summary = profiles(matrix, labels, k, token)

    def moments(rows: slice) -> np.ndarray:
        squares = squared_lengths(space.offsets(matrix[rows], summary.means.take(labels[rows], axis=0)))
        return np.array([np.bincount(labels[rows], weights, k) for weights in (squares, np.sqrt(squares))])

    present = summary.sizes > 0
    squares, distances = sum_blocks(moments, len(matrix), block_rows(matrix.shape[1]), token)[:, present]
    sizes = summary.sizes[present]
    centroids = space.offsets(summary.means[present], summary.overall_mean)
    within, between = float(squares.sum()), float(sizes @ squared_lengths(centroids))
    n, filled = len(matrix), len(sizes)
    if not 1 < filled < n:
        return Criteria()
    # Clusters of identical rows leave only the rounding of their means.
    is_spread = within > 1e-26 * between
    return Criteria(
        between * (n - filled) / (within * (filled - 1)) if is_spread else None,
        _davies_bouldin(centroids, distances / sizes, token),
    )


def _davies_bouldin(centroids: np.ndarray, radii: np.ndarray, token: Token | None) -> float:
    worst = np.zeros(len(radii))
    for cluster, centroid in enumerate(centroids):
        if token:
            token.check()
        gaps = np.sqrt(squared_lengths(centroids - centroid))
        worst[cluster] = ((radii + radii[cluster]) / np.where(gaps > 0, gaps, np.inf)).max()
    return float(worst.mean())
