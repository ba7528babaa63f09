"""Lets the user stop a library call that cannot itself be stopped."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from kmeans_gui.progress import Token

Result = TypeVar("Result")

_POLL_SECONDS = 0.05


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
    while wait([outcome], _POLL_SECONDS).not_done:
        token.check()
    return outcome.result()
