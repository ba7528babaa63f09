"""A command works on its own thread, while the main thread shows progress and listens for Ctrl+C."""

import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass

import click

from kmeans_gui.errors import Cancelled
from kmeans_gui.progress import Token

# macOS gives a thread 512 KB, which is too little for numba's compiler.
_STACK_BYTES = 8 * 2**20
_QUIET_SECONDS = 0.5
_TICK_SECONDS = 0.1
_SECONDS_TO_STOP = 2.0

_unfinished: set[Future] = set()


class Progress(Token):
    """A token that also says what the command is doing."""

    stage = "Starting"

    def begin(self, stage: str) -> None:
        self.check()
        self.stage, self.fraction = stage, None


@dataclass(frozen=True)
class Answer:
    """What a command prints: `text` on stdout, and before it `log` on stderr."""

    text: str
    log: str = ""


def carry_out(work: Callable[[Progress], Answer]) -> None:
    """Do the work and print its answer. After Ctrl+C it has a moment to tidy up and answer."""
    # Importing polars adds a handler of its own, which makes the work fail noisily.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    progress = Progress()
    answer = in_background(lambda: work(progress))
    try:
        _watch(answer, progress)
    except KeyboardInterrupt:
        progress.cancel()
        if not wait([answer], _SECONDS_TO_STOP).done or answer.exception():
            raise Cancelled from None
    if log := answer.result().log:
        click.echo(log, err=True)
    click.echo(answer.result().text)
    progress.check()


def in_background(work: Callable[[], object]) -> Future:
    future: Future = Future()
    _unfinished.add(future)
    future.add_done_callback(_unfinished.discard)

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=run, daemon=True).start()
    return future


def is_work_abandoned() -> bool:
    return not all(future.done() for future in list(_unfinished))


def _watch(answer: Future, progress: Progress) -> None:
    # Always with a timeout: on Windows, Ctrl+C does not interrupt an endless wait.
    while not wait([answer], _QUIET_SECONDS).done:
        if sys.stderr.isatty():
            _show_bar(answer, progress)


def _show_bar(answer: Future, progress: Progress) -> None:
    from tqdm import tqdm

    # Its own lock starts a helper process on macOS, which in the bundled app would be kmeans-cli again.
    tqdm.set_lock(threading.RLock())
    with tqdm(total=1.0, leave=False, bar_format="{desc}", dynamic_ncols=True) as bar:
        while not wait([answer], _TICK_SECONDS).done:
            fraction = progress.fraction
            if fraction is not None and fraction >= 1:  # What is left of the stage has no measure.
                fraction = None
            bar.n = fraction or 0
            bar.bar_format = (
                "{desc} {elapsed}" if fraction is None else "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"
            )
            bar.set_description_str(progress.stage)
