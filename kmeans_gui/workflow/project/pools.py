"""A fit's many small arrays are stored end to end in three files, and referred to as [start, stop]."""

import math
import sys

import numpy as np

from kmeans_gui.core.checks import LARGEST_VALUE
from kmeans_gui.workflow.project.archive import Reader, Writer, is_sane, require
from kmeans_gui.workflow.project.fields import Fields

Place = tuple[int, int]


class Pool:
    """Collects arrays to write. One that several steps share is stored once."""

    def __init__(self, name: str, dtype: np.dtype) -> None:
        self._name, self._dtype = name, dtype.newbyteorder("<")
        self._arrays: list[np.ndarray] = []
        self._places: dict[int, Place] = {}
        self._size = 0

    def add(self, array: np.ndarray | None) -> Place | None:
        if array is None:
            return None
        if id(array) not in self._places:
            self._arrays.append(array)
            self._places[id(array)] = self._size, self._size + array.size
            self._size += array.size
        return self._places[id(array)]

    def write(self, archive: Writer) -> None:
        archive.put_array(self._name, self._arrays, self._dtype)


class PoolsToWrite:
    def __init__(self, n_rows: int, k: int) -> None:
        self.reals = Pool("reals.npy", np.dtype(np.float64))
        self.labels = Pool("labels.npy", np.min_scalar_type(k))
        self.rows = Pool("rows.npy", np.min_scalar_type(n_rows))

    def write(self, archive: Writer) -> None:
        for pool in (self.reals, self.labels, self.rows):
            pool.write(archive)


class StoredPools:
    """Hands out arrays of the shape that the caller expects, with every value in range."""

    def __init__(self, archive: Reader, n_rows: int, k: int) -> None:
        self._reals = archive.reals("reals.npy")
        self._labels = archive.indices("labels.npy", k)
        self._rows = archive.indices("rows.npy", n_rows)
        self._checked: dict[tuple[object, ...], np.ndarray] = {}

    def reals(self, stored: Fields, key: str, *shape: int, largest: float = LARGEST_VALUE) -> np.ndarray:
        """Steps that shared an array share it again, so that the next save is no larger."""
        which = (*stored.several(key, int, 2), shape, largest)
        if which not in self._checked:
            self._checked[which] = _part(self._reals, stored, key, shape)
            require(is_sane(self._checked[which], largest), f"“{key}” is out of range")
        return self._checked[which]

    def covariances(self, stored: Fields, k: int, d: int) -> np.ndarray | None:
        """One that is shared, or one for each cluster."""
        if not stored.has("covariances"):
            return None
        start, stop = stored.several("covariances", int, 2)
        count = 1 if stop - start == d * d else k
        return self.reals(stored, "covariances", count, d, d, largest=sys.float_info.max)

    def labels(self, stored: Fields, key: str, length: int) -> np.ndarray:
        return _part(self._labels, stored, key, (length,))

    def rows(self, stored: Fields, key: str) -> np.ndarray:
        start, stop = stored.several(key, int, 2)
        return _part(self._rows, stored, key, (stop - start,))


def _part(pool: np.ndarray, stored: Fields, key: str, shape: tuple[int, ...]) -> np.ndarray:
    start, stop = stored.integers(key, len(pool), 2)
    require(0 <= stop - start == math.prod(shape), f"“{key}” has the wrong size")
    return pool[start:stop].reshape(shape)
