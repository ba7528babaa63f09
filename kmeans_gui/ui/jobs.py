"""Work done off the GUI thread. Its outcome is always delivered on the GUI thread."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal, Slot

from kmeans_gui.errors import Cancelled, LimitError, StudioError
from kmeans_gui.progress import Token

# macOS gives a thread 512 KB, which is too little for numba's compiler.
_STACK_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Task:
    """`work(job)` runs on a thread and must touch no widget; the other callbacks run on the GUI thread.

    `on_posts` receives, in batches, what the work passed to `job.post`. Without `on_problem`, a
    StudioError goes to the window's message bar. A task with a `label` shows its progress and can be
    cancelled by the user. One that `must_finish` writes a file, and keeps the window from closing.
    """

    work: Callable[["Job"], Any]
    on_done: Callable[[Any], None] | None = None
    on_problem: Callable[[StudioError], None] | None = None
    on_posts: Callable[[list[Any]], None] | None = None
    label: str = ""
    must_finish: bool = False


class Job(Token):
    """A task while it runs: the token that its work checks, and the way back to the GUI thread."""

    def __init__(self, task: Task, wake: Callable[[], None]) -> None:
        super().__init__()
        self.task = task
        self.is_stale = False
        self.posts: deque[Any] = deque()
        self._wake = wake

    def post(self, item: object) -> None:
        self.posts.append(item)
        if len(self.posts) == 1:
            self._wake()


class _Worker(QThread):
    posted = Signal()

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.setStackSize(_STACK_BYTES)
        self.job = Job(task, self.posted.emit)
        self.value: object = None
        self.error: BaseException | None = None

    def run(self) -> None:
        try:
            self.value = self.job.task.work(self.job)
        except MemoryError:
            self.error = LimitError("There is not enough memory. Close other programs, or use fewer rows.")
        except BaseException as error:
            self.error = error


class Jobs(QObject):
    """Runs tasks in lanes: one task at a time in a lane, and of those that wait only the newest.

    A lane is any hashable key, such as the widget that wants the work.
    """

    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[object, _Worker] = {}
        self._waiting: dict[object, Task] = {}
        self._closed = False
        self._after_writing: Callable[[], object] | None = None

    def submit(self, lane: object, task: Task, supersede: bool = True) -> None:
        """With `supersede`, the lane's running task is dropped; without, it is heard out first."""
        if self._closed:
            return
        if lane not in self._running:
            self._start(lane, task)
            return
        if supersede:
            self.drop(lane)
        self._waiting[lane] = task

    def drop(self, lane: object) -> None:
        """Cancel a lane's work, and hear nothing more from it."""
        self.stop(lane)
        if worker := self._running.get(lane):
            worker.job.is_stale = True
            self.changed.emit()

    def stop(self, lane: object) -> None:
        """Cancel a lane's work. What it still returns is delivered."""
        self._waiting.pop(lane, None)
        if worker := self._running.get(lane):
            worker.job.cancel()

    def stop_labelled(self) -> None:
        for lane, worker in list(self._running.items()):
            if worker.job.task.label:
                self.stop(lane)

    def is_busy(self, lane: object) -> bool:
        return lane in self._waiting or (lane in self._running and not self._running[lane].job.is_stale)

    @property
    def is_idle(self) -> bool:
        return not self._running

    @property
    def is_writing(self) -> bool:
        return any(worker.job.task.must_finish for worker in self._running.values())

    def after_writing(self, action: Callable[[], object]) -> None:
        """Call `action` once the files under way are written, unless one of them fails."""
        self._after_writing = action

    @property
    def labelled(self) -> list[Job]:
        """The running jobs that the user should know of."""
        jobs = (worker.job for worker in self._running.values())
        return [job for job in jobs if job.task.label and not job.is_stale]

    def close(self) -> None:
        """End all work and wait for it: destroying a running QThread aborts the process."""
        self._closed = True
        self._waiting.clear()
        for worker in self._running.values():
            worker.job.is_stale = True
            worker.job.cancel()
        for worker in self._running.values():
            worker.wait()
        self._running.clear()

    def _start(self, lane: object, task: Task) -> None:
        worker = self._running[lane] = _Worker(task)
        worker.posted.connect(self._deliver_posts)
        worker.finished.connect(self._collect)
        worker.start()
        self.changed.emit()

    @Slot()
    def _deliver_posts(self) -> None:
        for job in [worker.job for worker in self._running.values()]:
            batch = []
            while job.posts:
                batch.append(job.posts.popleft())
            if batch and job.task.on_posts and not job.is_stale:
                job.task.on_posts(batch)

    @Slot()
    def _collect(self) -> None:
        worker = self.sender()
        lanes = [lane for lane, running in self._running.items() if running is worker]
        if not lanes:
            return
        self._deliver_posts()
        worker = self._running.pop(lanes[0])
        worker.wait()
        worker.deleteLater()
        if task := self._waiting.pop(lanes[0], None):
            self._start(lanes[0], task)
        if worker.error and worker.job.task.must_finish:
            self._after_writing = None
        try:
            if not worker.job.is_stale:
                self._report(worker.job.task, worker.value, worker.error)
        finally:
            vars(worker).clear()  # Frees large results now, not at the next cyclic collection.
            self.changed.emit()
        if self._after_writing and not self.is_writing:
            action, self._after_writing = self._after_writing, None
            action()

    def _report(self, task: Task, value: object, error: BaseException | None) -> None:
        if error is None:
            if task.on_done:
                task.on_done(value)
        elif isinstance(error, StudioError):
            if task.on_problem:
                task.on_problem(error)
            else:
                self.failed.emit(str(error))
        elif not isinstance(error, Cancelled):
            raise error
