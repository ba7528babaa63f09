"""Smooth curves of how each group is spread along one axis."""

import numpy as np

from kmeans_gui.analysis.distributions import histograms
from kmeans_gui.analysis.viewport import Range

_BINS = 120
_MOST_CURVES = 40


def densities(values: np.ndarray, codes: np.ndarray, k: int, span: Range) -> dict[int, np.ndarray]:
    """Heights up to 1 across `span`, for the largest groups, -1 included. Areas go by size."""
    counts = histograms(values, codes + 1, k + 1, np.linspace(*span, _BINS + 1))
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
    return np.exp(-0.5 * ((bins[:, None] - bins) / width) ** 2) @ counts / width
