"""Smooth curves of how each group is spread along one axis."""

import numpy as np

from kmeans_gui.analysis.viewport import Range

_BINS = 120
_MOST_CURVES = 40


def densities(values: np.ndarray, codes: np.ndarray, k: int, span: Range) -> dict[int, np.ndarray]:
    """Heights up to 1 across `span`, which holds all the values, for the largest groups. Areas go by size."""
    low, high = span
    bins = ((values - low) / (high - low) * _BINS).clip(0, _BINS - 1).astype(np.int64)
    cells = (codes + 1).astype(np.int64) * _BINS + bins
    counts = np.bincount(cells, minlength=(k + 1) * _BINS).reshape(-1, _BINS)
    sizes = counts.sum(axis=1)
    largest = np.argsort(-sizes, kind="stable")[: min(_MOST_CURVES, np.count_nonzero(sizes))]
    curves = {int(group) - 1: _smoothed(counts[group]) for group in largest}
    tallest = max(curve.max() for curve in curves.values())
    return {group: curve / tallest for group, curve in curves.items()}


def _smoothed(counts: np.ndarray) -> np.ndarray:
    """A Gaussian kernel estimate on the bins, as wide as Scott's rule says."""
    bins, size = np.arange(len(counts)), counts.sum()
    deviation = np.sqrt(counts @ (bins - counts @ bins / size) ** 2 / size)
    width = max(1.06 * deviation * size**-0.2, 1.2)
    bell = np.exp(-0.5 * (np.arange(1 - len(bins), len(bins)) / width) ** 2)
    return np.convolve(bell, counts, "valid") / width
