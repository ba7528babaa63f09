"""A silhouette made readable: in words, and in the order of its plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from kmeans_gui.analysis.silhouette import Silhouette

# The bands of Kaufman and Rousseeuw, Finding Groups in Data (1990).
_READINGS = (
    (0.7, "Strong structure: the clusters stand well apart."),
    (0.5, "Reasonable structure: the clusters are distinct, and some touch."),
    (0.25, "Weak structure: the clusters overlap, and may be only a convenient split."),
    (-np.inf, "No substantial structure: the clusters run into each other."),
)


def reading(mean: float) -> str:
    return next(words for above, words in _READINGS if mean > above)


def provenance(silhouette: Silhouette, n_rows: int) -> str:
    """Which rows were measured, and in what space."""
    rows = f"a sample of {len(silhouette.rows):,} of the" if silhouette.is_sample else "all"
    return f"Measured on {rows} {n_rows:,} rows, by {silhouette.space}."


def sorted_by_cluster(silhouette: Silhouette, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values cluster by cluster, highest first, and the k + 1 places where the clusters meet."""
    own = labels[silhouette.rows]
    sizes = np.bincount(own, minlength=len(silhouette.by_cluster))
    return silhouette.values[np.lexsort((-silhouette.values, own))], np.concatenate(([0], sizes.cumsum()))
