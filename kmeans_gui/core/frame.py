"""Rows in single precision, as the kernels want them."""

import math
from typing import NamedTuple

import numpy as np

from kmeans_gui.core import kernels
from kmeans_gui.core.lanes import WIDTH
from kmeans_gui.core.pool import Crew, rows_per_block

NO_TILES = np.empty((0, 0, WIDTH), np.float32)


class Frame(NamedTuple):
    """Where single precision has its zero and its unit. It affects the speed, never the labels."""

    origin: np.ndarray
    scale: float

    @classmethod
    def around(cls, X: np.ndarray) -> "Frame":
        probe = np.sort(X[:: len(X) // 64 + 1], axis=0)
        with np.errstate(all="ignore"):  # `predict` finds the rows that are not finite only afterwards
            reach = float((probe[-1] - probe[0]).max())
        return cls(probe[len(probe) // 2].copy(), 1 / reach if reach > 1e-300 else 1.0)

    def pack(self, X: np.ndarray, crew: Crew) -> np.ndarray:
        """All of X as tiles: half its size, and ready to be measured."""
        n, d = X.shape
        tiles = _empty_tiles(-(-n // WIDTH), d)

        def work(start: int, stop: int) -> None:
            kernels.pack_tiles(X, *self, start, stop, tiles, np.empty(WIDTH, np.uint32))

        crew.map(work, n, rows_per_block(n, 16 * d))
        return tiles


Scratch = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def scratch(centers: np.ndarray, n_rows: int) -> Scratch:
    """The work space of `kernels.assign_rows`."""
    k, d = centers.shape
    due, moves = np.empty(n_rows + 3 * WIDTH, np.uint32), np.empty((2 * WIDTH, 3), np.int32)
    return np.zeros((k + 1, d), np.float32), _empty_tiles(1, d), due, moves


def _empty_tiles(count: int, d: int) -> np.ndarray:
    """Aligned to a cache line, since a vector load across two lines costs double."""
    shape = count, d, WIDTH
    raw = np.empty(math.prod(shape) + 16, np.float32)
    skip = -raw.__array_interface__["data"][0] % 64 // 4
    return raw[skip : skip - 16].reshape(shape)
