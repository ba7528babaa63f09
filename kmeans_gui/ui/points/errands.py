"""A view's computations: done at once when they are quick, so that nothing flickers, and else as jobs."""

from collections.abc import Callable
from typing import TypeVar

from kmeans_gui.progress import Token
from kmeans_gui.ui.jobs import Jobs, Task

Outcome = TypeVar("Outcome")


class Errands:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._names: set[str] = set()

    def run(
        self,
        name: str,
        work: Callable[[Token], Outcome],
        done: Callable[[Outcome], object],
        is_quick: bool = False,
    ) -> None:
        """A running errand of the same name is heard out first, or a stream of changes would show nothing."""
        self._names.add(name)
        if is_quick:
            self.drop(name)
            done(work(Token()))
        else:
            self._jobs.submit((self, name), Task(work, done), supersede=False)  # type: ignore[arg-type]

    def drop(self, *names: str) -> None:
        """Hear nothing more of these errands; without names, of any."""
        for name in names or self._names:
            self._jobs.drop((self, name))

    def is_running(self, *names: str) -> bool:
        return any(self._jobs.is_busy((self, name)) for name in names or self._names)
