"""When a new row is too far from the clusters to be taken for a member of any."""

import numpy as np

from kmeans_gui.analysis.blocks import block_rows, slices
from kmeans_gui.analysis.distributions import quantiles, sorted_groups
from kmeans_gui.core.model import Model
from kmeans_gui.progress import Token

_FENCE = 3  # Tukey's "far out", in box lengths
_FEW_ROWS = 5
_ROUNDING = 1e-9


def far_limits(
    distances: np.ndarray, labels: np.ndarray, k: int, model: Model | None = None, token: Token | None = None
) -> np.ndarray:
    """(k,) the distance past which a new row is far from each cluster, from its own rows' `distances`.

    A cluster with few rows or no spread says little about its reach, and gets at least the typical cluster's.
    If none has any spread, `model` supplies a scale; without it, whatever differs from a known row is far.
    """
    clusters = sorted_groups(distances, labels, k, token)
    limits = np.array([_limit(ordered) for ordered in clusters])
    gap = _typical_gap(model, token) if model else 0.0
    is_spread = limits > _ROUNDING * max(limits.max(), gap)
    typical = np.median(limits[is_spread]) if is_spread.any() else gap / 4
    is_known = is_spread & np.array([len(ordered) >= _FEW_ROWS for ordered in clusters])
    return np.where(is_known, limits, np.maximum(limits, typical))


def far_rows(
    matrix: np.ndarray,
    labels: np.ndarray,
    distances: np.ndarray,
    model: Model,
    limits: np.ndarray,
    token: Token | None = None,
) -> np.ndarray:
    """Which rows are past the limit of every cluster, not only of the nearest: a wider one may reach them."""
    far = distances > limits[labels]
    doubtful = np.flatnonzero(far)
    for part in slices(0, len(doubtful), 16 * block_rows(max(len(limits), matrix.shape[1])), token):
        far[doubtful[part]] = (model.transform(matrix[doubtful[part]], token) > limits).all(axis=1)
    return far


def _limit(ordered: np.ndarray) -> float:
    if not len(ordered):
        return 0.0
    q1, q3, top = quantiles(ordered, 0.25, 0.75, 0.99)
    # A small cluster's rows pulled its centre towards them, and have not shown how far others may stray.
    allowance = 1 + 6 / len(ordered)
    return max(q3 + _FENCE * (q3 - q1), top) * allowance


def _typical_gap(model: Model, token: Token | None) -> float:
    """The median distance from a centre to the next, over some of the centres."""
    centers = model.centers
    if len(centers) < 2:
        return 0.0
    between = model.transform(centers[:: max(len(centers) // 32, 1)], token)
    return float(np.median(np.partition(between, 1, axis=1)[:, 1]))
