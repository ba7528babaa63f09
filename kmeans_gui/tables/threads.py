"""Work on other threads: to use every core, and to let the user stop a call that cannot itself be stopped."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import chain, islice
from typing import TypeVar

import polars as pl

from kmeans_gui.progress import Token

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_THREADS_AT_MOST = 8


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], token: Token | None
) -> Generator[Result, None, None]:
    """`map`, with a few items worked on ahead. Closing it ends its threads; a single item starts none."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    n_threads = min(pl.thread_pool_size(), _THREADS_AT_MOST)
    pool = ThreadPoolExecutor(n_threads, "kmeans-tables")
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            pending.append(pool.submit(work, item))
            if len(pending) > n_threads:
                yield _awaited(pending.popleft(), token)
        while pending:
            yield _awaited(pending.popleft(), token)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def abandonable(work: Callable[[], Result], token: Token | None) -> Result:
    """Wait for `work` on another thread. If cancelled, leave it to run out unheeded."""
    if token is None:
        return work()
    token.check()
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # a panic in Rust is no Exception
            outcome.set_exception(error)

    threading.Thread(target=run, name="kmeans-reader", daemon=True).start()
    return _awaited(outcome, token)


def _awaited(outcome: Future[Result], token: Token | None) -> Result:
    while token and wait([outcome], _POLL_SECONDS).not_done:
        token.check()
    return outcome.result()
