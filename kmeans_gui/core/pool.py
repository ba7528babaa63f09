"""The one thread pool on which kernels run, block by block."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

from kmeans_gui.progress import Token

Part = TypeVar("Part")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _executor(process: int) -> ThreadPoolExecutor:
    """One a process, since a fork inherits no threads. More than cores, so drawing never waits for a fit."""
    return ThreadPoolExecutor(4 * CORES + 4, thread_name_prefix="kmeans-pool")


def map_blocks(
    work: Callable[[int, int], Part],
    n_rows: int,
    block_rows: int,
    token: Token | None = None,
    n_threads: int | None = None,
) -> list[Part]:
    """Call `work(start, stop)` on every block of rows, and return the results in block order."""
    if 0 < n_rows <= block_rows:  # a small table makes thousands of these calls
        if token:
            token.check()
        return [work(0, n_rows)]
    starts = range(0, n_rows, block_rows)
    waiting = iter(starts)
    parts: dict[int, Part] = {}

    def drain() -> None:
        for start in waiting:
            if token:
                token.check()
            parts[start] = work(start, min(start + block_rows, n_rows))

    executor = _executor(os.getpid())
    helpers = [executor.submit(drain) for _ in range(min(n_threads or CORES, len(starts)) - 1)]
    try:
        drain()
    finally:
        wait(helpers)
    for helper in helpers:
        helper.result()
    return [parts[start] for start in starts]


class Crew:
    """The threads that one job may use, and the token that stops it."""

    def __init__(self, token: Token | None = None, n_threads: int | None = None) -> None:
        self.token = token or Token()
        self.n_threads = n_threads

    def map(self, work: Callable[[int, int], Part], n_rows: int, block_rows: int) -> list[Part]:
        return map_blocks(work, n_rows, block_rows, self.token, self.n_threads)

    def alone(self) -> "Crew":
        """For work too brief to share, or that already runs on a thread of the pool."""
        return Crew(self.token, 1)


def rows_per_block(n_rows: int, cost_per_row: int) -> int:
    """Equal blocks of a millisecond or so, given the operations a row takes. Never depends on the threads."""
    most = min(max(2**24 // max(cost_per_row, 1), 64), 2**15)
    n_blocks = -(-n_rows // most)
    if n_blocks > 1:
        n_blocks += n_blocks % 2
    return 64 * max(-(-n_rows // max(64 * n_blocks, 1)), 1)  # whole tiles
