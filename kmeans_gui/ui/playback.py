"""Plays a fit's recorded steps at a person's pace. The engine never waits for it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEasingCurve, QElapsedTimer, QObject, Qt, QTimer, QVariantAnimation, Signal, Slot

from kmeans_gui.ui.jobs import Task
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.workflow.narration import sentence
from kmeans_gui.workflow.pace import PACES
from kmeans_gui.workflow.replay import Frame, make_frame

if TYPE_CHECKING:
    from kmeans_gui.core.history import Fit, Step


_TICK_MS = 16
# A fit that ends sooner than this is played from its seeding rather than watched live.
_LIVE_AFTER_MS = 500
# So is one of which fewer frames were seen, as when most of the wait was for the compiler.
_WATCHED_FRAMES = 20


class Playback(QObject):
    """`histories` holds the steps of every start; `start` and `position` say which step is shown."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.histories: dict[int, list[Step]] = {}
        self.start = 0
        self.position = 0
        self.pace = "Normal"
        self.is_stepwise = False
        self._source: tuple[Fit | None, bool] = (None, False)
        self._live_frames = 0
        self._live_start = 0  # Not always the last: the best start is taken up again at the end.
        self._progress = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._glide.valueChanged.connect(self._glide_to)
        session.changed.connect(self._follow)

    @property
    def steps(self) -> list[Step]:
        return self.histories.get(self.start, [])

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def best(self) -> int | None:
        """The start that gave the result; None while a run is under way."""
        fit = self.session.fit
        return fit.best if fit and not self.session.is_running else None

    def sentence(self, position: int) -> str:
        before = self.steps[position - 1] if position else None
        return sentence(self.steps[position], before, self._numbers().tolist())

    def record(self, steps: Sequence[Step]) -> None:
        """Take in steps from the running fit."""
        if not self.histories:
            self._clock.start()
            self._timer.start()
        for step in steps:
            self.histories.setdefault(step.start, []).append(step)
            self._live_start = step.start

    def play(self) -> None:
        if not self.steps:
            return
        if not self.session.is_running:
            if self.pace == "Instant":
                self.seek(len(self.steps) - 1)
                return
            if self.position == len(self.steps) - 1:
                self._show(0)
            self._clock.start()
        self._progress = self.position
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def toggle(self) -> None:
        self.pause() if self.is_playing else self.play()

    def seek(self, position: int) -> None:
        self._timer.stop()
        self._show(position)

    def step_by(self, steps: int) -> None:
        self._timer.stop()
        self._show(self.position + steps, glides=steps == 1)

    def replay(self, start: int) -> None:
        if start in self.histories and not self.session.is_running:
            self.choose(start, 0)
            self.play()

    def show_result(self) -> None:
        if self.best is not None:
            self.choose(self.best, len(self.histories[self.best]) - 1)

    def choose(self, start: int, position: int) -> None:
        self._timer.stop()
        self.start = start
        self._show(position, is_new_replay=True)

    @Slot(object)
    def _follow(self, change: Change) -> None:
        fit, is_running = self.session.fit, self.session.is_running
        (old_fit, was_running), self._source = self._source, (fit, is_running)
        if fit is old_fit and is_running == was_running:
            return
        is_unseen = was_running and fit is not old_fit and self._live_frames < _WATCHED_FRAMES
        self._clear()
        if fit and not is_running:
            self.histories = {index: list(start.steps) for index, start in enumerate(fit.starts)}
            if is_unseen and self.is_stepwise:
                self.choose(fit.best, 1)
            elif is_unseen and fit.stop != "stopped" and self.pace != "Instant":
                self.replay(fit.best)
            else:
                self.show_result()
        self.changed.emit()

    def _clear(self) -> None:
        self._timer.stop()
        self._glide.stop()
        self.session.jobs.drop(self)
        self.histories, self.start, self.position, self._live_frames = {}, 0, 0, 0

    @Slot()
    def _tick(self) -> None:
        if self.session.is_running:
            self._keep_up()
            return
        schedule, positions = self._schedule(), np.arange(len(self.steps) + 1)
        now = np.interp(self._progress, positions, schedule) + self._clock.restart() / 1000
        self._progress = float(np.interp(now, schedule, positions))
        if self._progress >= len(self.steps) - 1:
            self._timer.stop()
        if int(self._progress) != self.position or not self.is_playing:
            self._show(int(self._progress), glides=True)

    def _keep_up(self) -> None:
        """Show the newest step of the running fit, once the last one has been drawn."""
        frame, newest = self.session.frame, self.histories[self._live_start][-1]
        is_shown = frame is not None and frame.step is newest
        if self._clock.elapsed() > _LIVE_AFTER_MS and not is_shown and not self.session.jobs.is_busy(self):
            self._live_frames += 1
            self.start = self._live_start
            self._show(len(self.steps) - 1)

    def _schedule(self) -> np.ndarray:
        return PACES[self.pace].schedule(len(self.steps))

    def _numbers(self) -> np.ndarray:
        fit = self.session.fit
        if fit is None or self.best is None:
            return np.arange(len(self.steps[0].centers))
        return fit.starts[self.start].numbers

    def _show(self, position: int, glides: bool = False, is_new_replay: bool = False) -> None:
        session, last = self.session, len(self.steps) - 1
        if last < 0 or session.shown is None:
            return
        self.position = max(0, min(position, last))
        is_result = self.start == self.best and self.position == last
        frame = partial(
            make_frame,
            session.shown.prepared.matrix,
            self.steps[: self.position + 1],
            self._numbers(),
            session.fit.labels if session.fit and is_result else None,
            None if is_new_replay else session.frame,
        )
        present = partial(self._present, glides=glides)
        if is_result:
            session.jobs.drop(self)
            present(frame())
        else:
            session.jobs.submit(self, Task(frame, present), supersede=is_new_replay)
        self.changed.emit()

    def _present(self, frame: Frame, glides: bool) -> None:
        self._glide.stop()
        seconds = np.diff(self._schedule())[self.position]
        milliseconds = int(850 * min(seconds, 0.8)) if self.is_playing else 400
        glides = glides and frame.has_moved and milliseconds > 4 * _TICK_MS and self.pace != "Instant"
        self.session.update(frame=frame, glide=0.0 if glides else 1.0)
        if glides:
            self._glide.setDuration(milliseconds)
            self._glide.start()

    @Slot(object)
    def _glide_to(self, fraction: float) -> None:
        self.session.update(glide=fraction)
