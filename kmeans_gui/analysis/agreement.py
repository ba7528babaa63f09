"""How far clusters agree with known classes, or with the clusters of another run."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.blocks import slices
from kmeans_gui.analysis.grouping import LABEL_BLOCK
from kmeans_gui.analysis.matching import best_matching
from kmeans_gui.limits import require_memory
from kmeans_gui.progress import Token


@dataclass(frozen=True, eq=False)
class Agreement:
    counts: np.ndarray  # (k, n_classes) rows of each cluster in each class
    ari: float  # adjusted Rand index
    nmi: float  # mutual information over the mean of the two entropies
    accuracy: float  # share of rows whose class is the one matched to their cluster
    matched: np.ndarray  # (k,) each cluster's class in the best one-to-one match, or -1

    def disagreeing(self, labels: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Which rows have a class, and not the one matched to their cluster."""
        return (codes >= 0) & (labels >= 0) & (self.matched[labels] != codes)


def agreement(
    labels: np.ndarray, k: int, codes: np.ndarray, n_classes: int, token: Token | None = None
) -> Agreement | None:
    """Compare two groupings of the same rows. Rows at -1 in either are ignored; None if that is all."""
    counts = _count_table(labels, k, codes, n_classes, token)
    sizes, class_sizes = counts.sum(axis=1), counts.sum(axis=0)
    if not sizes.any():
        return None
    matched = best_matching(counts, token).astype(np.int32)
    hits = np.where(matched >= 0, counts[np.arange(k), matched], 0)
    matched[hits == 0] = -1
    cells = counts[counts > 0]
    return Agreement(
        counts,
        ari=_adjusted_rand_index(cells, sizes, class_sizes),
        nmi=_normalised_mutual_information(cells, sizes, class_sizes),
        accuracy=float(hits.sum() / sizes.sum()),
        matched=matched,
    )


def _count_table(
    labels: np.ndarray, k: int, codes: np.ndarray, n_classes: int, token: Token | None
) -> np.ndarray:
    require_memory(9 * k * n_classes, f"Comparing {k:,} clusters with {n_classes:,} classes")
    # np.zeros would leave a large table's pages to be mapped by add.at, which holds the GIL.
    counts = np.full(k * n_classes, 0, np.int64)
    for rows in slices(0, len(labels), LABEL_BLOCK, token):
        cells = labels[rows].astype(np.int64) * n_classes + codes[rows]
        np.add.at(counts, cells[(labels[rows] >= 0) & (codes[rows] >= 0)], 1)
    return counts.reshape(k, n_classes)


def _adjusted_rand_index(cells: np.ndarray, sizes: np.ndarray, class_sizes: np.ndarray) -> float:
    both, first, second, every = map(_pairs, (cells, sizes, class_sizes, sizes.sum(keepdims=True)))
    room = every * (first + second) - 2 * first * second
    return 2 * (every * both - first * second) / room if room else 1.0


def _pairs(sizes: np.ndarray) -> int:
    """A Python integer, because products of these overflow 64 bits from about 100,000 rows."""
    return int((sizes * (sizes - 1) // 2).sum())


def _normalised_mutual_information(cells: np.ndarray, sizes: np.ndarray, class_sizes: np.ndarray) -> float:
    apart = _entropy(sizes) + _entropy(class_sizes)
    return float(np.clip(2 * (apart - _entropy(cells)) / apart, 0, 1)) if apart else 1.0


def _entropy(sizes: np.ndarray) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-(shares * np.log(shares)).sum())
