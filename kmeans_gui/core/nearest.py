"""Euclidean distances between rows and centres, on the pool."""

import numpy as np

from kmeans_gui.core import checks, kernels
from kmeans_gui.core.frame import NO_TILES, Frame, scratch
from kmeans_gui.core.jit import summing_kernel
from kmeans_gui.core.pool import Crew, rows_per_block
from kmeans_gui.errors import DataError

UNWEIGHTED = np.empty(0)
_NO_BOUNDS = np.empty(0, np.float32)
_NO_TALLY = np.empty((0, 0))


def read_only(X: np.ndarray) -> np.ndarray:
    """A read-only view. numba would compile a kernel twice if some tables were writable and some not."""
    view = np.ascontiguousarray(X, np.float64).view()
    view.flags.writeable = False
    return view


def assign_cost(k: int, d: int) -> int:
    """Rough operations to measure one row against k centres."""
    return (k + 16) * (d + 4) // 2


def nearest_centers(X: np.ndarray, centers: np.ndarray, crew: Crew) -> np.ndarray:
    """(n,) the nearest centre of each row; the lowest wins a tie. Refuses a row that is not finite."""
    X, centers = read_only(X), np.array(centers, np.float64, order="C")
    labels = np.empty(len(X), np.int32)
    if not len(X):
        return labels
    origin, scale = Frame.around(X)

    def label(start: int, stop: int) -> None:
        untracked = _NO_BOUNDS, 0.0, _NO_TALLY, _NO_TALLY
        rows = X, UNWEIGHTED, NO_TILES, origin, scale, start, stop
        kernels.assign_rows(*rows, centers, labels, *untracked, *scratch(centers, stop - start))
        if labels[start:stop].min() < 0:
            checks.require_finite(X[start:stop], start)
            raise DataError(
                "A row is too far from every centre to be measured. Scale the data, or remove it."
            )

    crew.map(label, len(X), rows_per_block(len(X), assign_cost(*centers.shape)))
    return labels


def own_squares(X: np.ndarray, centers: np.ndarray, labels: np.ndarray, crew: Crew) -> np.ndarray:
    """(n,) each row's squared distance to its own centre."""
    X, centers = read_only(X), np.array(centers, np.float64, order="C")
    labels = np.require(labels, np.int32, ["C", "W"])
    out = np.empty(len(X))
    block = rows_per_block(len(X), 8 * X.shape[1])
    crew.map(lambda start, stop: _own_squares(X, start, stop, centers, labels, out), len(X), block)
    return out


def all_squares(X: np.ndarray, centers: np.ndarray, crew: Crew) -> np.ndarray:
    """(n, k) each row's squared distance to every centre."""
    X, centers = read_only(X), np.array(centers, np.float64, order="C")
    out = np.empty((len(X), len(centers)))
    block = rows_per_block(len(X), 4 * centers.size)
    crew.map(lambda start, stop: _all_squares(X, start, stop, centers, out), len(X), block)
    return out


@summing_kernel
def _own_squares(
    X: np.ndarray, start: int, stop: int, centers: np.ndarray, labels: np.ndarray, out: np.ndarray
) -> None:
    for i in range(start, stop):
        row = np.uint64(i)
        slot = np.uint32(labels[row])
        squared = 0.0
        for j in range(X.shape[1]):
            gap = X[row, j] - centers[slot, j]
            squared += gap * gap
        out[row] = squared


@summing_kernel
def _all_squares(X: np.ndarray, start: int, stop: int, centers: np.ndarray, out: np.ndarray) -> None:
    for row in range(start, stop):
        for slot in range(centers.shape[0]):
            squared = 0.0
            for j in range(X.shape[1]):
                gap = X[row, j] - centers[slot, j]
                squared += gap * gap
            out[row, slot] = squared
