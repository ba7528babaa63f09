"""Counting labelled rows afresh into a tally (see `kernels`)."""

import numpy as np

from kmeans_gui.core import kernels
from kmeans_gui.core.pool import Crew, rows_per_block


def recount(
    X: np.ndarray, weights: np.ndarray, labels: np.ndarray, k: int, crew: Crew
) -> tuple[np.ndarray, np.ndarray]:
    """Anchors and a tally. An anchor is a row of its cluster, so equal rows come out exact."""
    n, d = X.shape
    members = np.zeros(k, np.int64)
    members[labels] = np.arange(n, dtype=np.int32)
    anchors = X[members]

    def count(start: int, stop: int) -> np.ndarray:
        part = np.zeros((k, d + 2))
        kernels.tally_rows(X, weights, start, stop, labels, anchors, part)
        return part

    return anchors, np.add.reduce(crew.map(count, n, max(rows_per_block(n, 8 * d), 8 * k)))
