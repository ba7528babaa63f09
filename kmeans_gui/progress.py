"""The link between a long job and whoever waits for it."""

from kmeans_gui.errors import Cancelled


class Token:
    """Carries a request to stop into a job, and its progress out. Any thread may read or write it."""

    def __init__(self) -> None:
        self.cancelled = False
        self.fraction: float | None = None

    def cancel(self) -> None:
        self.cancelled = True

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def advance(self, fraction: float) -> None:
        """Say how much of the job is done, from 0 to 1, and stop if asked to."""
        self.fraction = fraction
        self.check()
