"""The one thread pool on which kernels run, block by block."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from kmeans_gui.progress import Token

Part = TypeVar("Part")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# More threads than cores, so that drawing never queues behind a fit.
_executor = ThreadPoolExecutor(4 * CORES + 4, thread_name_prefix="kmeans-pool")


def map_blocks(
    work: Callable[[int, int], Part],
    n_rows: int,
    block_rows: int,
    token: Token | None = None,
    n_threads: int | None = None,
) -> list[Part]:
    """Call `work(start, stop)` on every block of rows, and return the results in block order."""
    starts = range(0, n_rows, block_rows)
    waiting = iter(starts)
    parts: dict[int, Part] = {}

    def drain() -> None:
        for start in waiting:
            if token:
                token.check()
            parts[start] = work(start, min(start + block_rows, n_rows))

    helpers = [_executor.submit(drain) for _ in range(min(n_threads or CORES, len(starts)) - 1)]
    try:
        drain()
    finally:
        wait(helpers)
    for helper in helpers:
        helper.result()
    return [parts[start] for start in starts]
