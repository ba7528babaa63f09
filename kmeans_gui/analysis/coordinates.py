"""What a plot's axes measure, and every row's place on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.blocks import block_rows, slices
from kmeans_gui.analysis.grouping import group_sizes
from kmeans_gui.progress import Token

_STRIP_HEIGHT = 1.3
# With fewer rows than this a strip is narrower, so that a handful of rows lies almost on a line.
_FULL_STRIP_ROWS = 100


@dataclass(frozen=True, eq=False)
class Axis:
    """A row's place on the axis is `row @ weights + offset`.

    An axis without weights is a strip: it spreads the rows of a single column out at random.
    """

    title: str
    weights: np.ndarray
    offset: float = 0.0

    @property
    def is_strip(self) -> bool:
        return not self.weights.any()


@dataclass(frozen=True, eq=False)
class Coordinates:
    """The (axes, rows) places of the clustered rows and of new rows. `low` to `high` holds them all."""

    axes: tuple[Axis, ...]
    values: np.ndarray
    new_values: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        return np.stack([axis.weights for axis in self.axes])

    def of(self, points: np.ndarray) -> np.ndarray:
        """(axes, m) places of other (m, d) points, such as centres."""
        return self.weights @ points.T + np.array([[axis.offset] for axis in self.axes])


def locate(
    matrix: np.ndarray, axes: Sequence[Axis], new_rows: np.ndarray | None = None, token: Token | None = None
) -> Coordinates:
    values = _measure(matrix, axes, token)
    new_values = _measure(matrix[:0] if new_rows is None else new_rows, axes, token)
    low = np.minimum(values.min(axis=1), new_values.min(axis=1, initial=np.inf))
    high = np.maximum(values.max(axis=1), new_values.max(axis=1, initial=-np.inf))
    strips = [axis.is_strip for axis in axes]
    low[strips], high[strips] = -_STRIP_HEIGHT, _STRIP_HEIGHT
    # A constant axis still needs some length.
    size = np.maximum(np.abs(low), np.abs(high))
    room = np.where(high - low > size * 1e-14, 0, np.maximum(size * 0.01, 0.5))
    return Coordinates(tuple(axes), values, new_values, low - room, high + room)


def group_means(values: np.ndarray, codes: np.ndarray, k: int, token: Token | None = None) -> np.ndarray:
    """(axes, k) of (axes, rows) values; NaN for an empty group."""
    sizes = group_sizes(codes, k, token)
    sums = [np.bincount(codes + 1, along, k + 1)[1:] for along in values]
    return sums / np.where(sizes, sizes, np.nan)


def _measure(matrix: np.ndarray, axes: Sequence[Axis], token: Token | None) -> np.ndarray:
    values = np.empty((len(axes), len(matrix)))
    columns = [np.flatnonzero(axis.weights) for axis in axes]
    random, reach = np.random.default_rng(0), min(1, len(matrix) / _FULL_STRIP_ROWS)
    for rows in slices(0, len(matrix), block_rows(matrix.shape[1]), token):
        for axis, used, along in zip(axes, columns, values[:, rows], strict=True):
            if len(used) > 1:
                along[:] = matrix[rows] @ axis.weights + axis.offset
            elif len(used):
                along[:] = matrix[rows, used[0]] * axis.weights[used[0]] + axis.offset
            else:
                along[:] = random.uniform(-reach, reach, len(along))
    return values
