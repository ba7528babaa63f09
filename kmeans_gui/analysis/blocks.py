"""Passes over a matrix in blocks that fit the cache, so that none copies it or holds the GIL for long."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from kmeans_gui.core.pool import map_blocks
from kmeans_gui.progress import Token

BLOCK_CELLS = 2**16

# Fixed, so that sums do not depend on the number of threads.
_STRIPES = 8


class _BlasLimit:
    """The limit is the whole process's, so overlapping jobs share it, and the last one to end lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


_libraries = cache(ThreadpoolController)

# Our threads already fill the cores, and BLAS threads on top make matrix products several times slower.
one_blas_thread = _BlasLimit().hold


def block_rows(n_columns: int) -> int:
    return max(BLOCK_CELLS // max(n_columns, 1), 1)


def slices(start: int, stop: int, step: int, token: Token | None = None) -> Iterator[slice]:
    """Consecutive slices that cover start..stop, with a chance to cancel before each."""
    for first in range(start, stop, step):
        if token:
            token.check()
        yield slice(first, min(first + step, stop))


@one_blas_thread()
def sum_blocks(
    work: Callable[[slice], np.ndarray], n_rows: int, step: int, token: Token | None = None
) -> np.ndarray:
    """The sum of `work(rows)` over all blocks of `step` rows. Only a few partial sums exist at a time."""

    def stripe(start: int, stop: int) -> np.ndarray:
        parts = map(work, slices(start, stop, step, token))
        total = next(parts)
        for part in parts:
            total += part
        return total

    first, *others = map_blocks(stripe, n_rows, max(step, -(-n_rows // _STRIPES)), token)
    return sum(others, first)


def typical_row(matrix: np.ndarray) -> np.ndarray:
    """A middling value from each column, to subtract before squaring. A constant column becomes exactly 0."""
    spaced = matrix[:: max(len(matrix) // 31, 1)]
    return np.sort(spaced, axis=0)[len(spaced) // 2]
