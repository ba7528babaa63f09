"""Rows by group, where a group is a cluster or a class and -1 is no group."""

import numpy as np

from kmeans_gui.analysis.blocks import slices
from kmeans_gui.progress import Token

LABEL_BLOCK = 2**18


def group_sizes(groups: np.ndarray, k: int, token: Token | None = None) -> np.ndarray:
    sizes = np.zeros(k + 1, np.int64)
    for rows in slices(0, len(groups), LABEL_BLOCK, token):
        sizes += np.bincount(groups[rows] + 1, minlength=k + 1)
    return sizes[1:]


def split_by_group(
    values: np.ndarray, groups: np.ndarray, k: int, token: Token | None = None
) -> list[np.ndarray]:
    """A new array for each group, holding its values in row order."""
    parts = [np.empty(size, values.dtype) for size in group_sizes(groups, k, token)]
    filled = [0] * k
    for rows in slices(0, len(groups), LABEL_BLOCK, token):
        # numpy sorts narrow integers by radix.
        keys = (groups[rows] + 1).astype(np.min_scalar_type(k))
        ordered = values[rows][np.argsort(keys, kind="stable")]
        ends = np.bincount(keys, minlength=k + 1).cumsum()
        for group in np.flatnonzero(np.diff(ends)):
            piece = ordered[ends[group] : ends[group + 1]]
            parts[group][filled[group] : filled[group] + len(piece)] = piece
            filled[group] += len(piece)
    return parts
