"""Saves the work as a project, and asks before unsaved work is thrown away."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui import dialogs, preferences
from kmeans_gui.ui.exports import ask_target
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.tabs import Tabs
from kmeans_gui.workflow.project import SUFFIX, Project, save_project

if TYPE_CHECKING:
    from kmeans_gui.workflow.opening import Opened
    from kmeans_gui.workflow.result import Result


class _Work(NamedTuple):
    names: frozenset[tuple[str, ...]] = frozenset()
    centers: object = None
    everything: object = None


def _names_in(run: Result | None) -> frozenset[tuple[str, ...]]:
    return frozenset([run.given_names] if run and any(run.given_names) else ())


class Keeper(QObject):
    saved = Signal()

    def __init__(self, window: QWidget, playback: Playback, tabs: Tabs) -> None:
        super().__init__(window)
        self._window, self._playback, self._tabs = window, playback, tabs
        self._session = playback.session
        self.path: Path | None = None
        self._kept = _Work()

    @property
    def unsaved(self) -> str:
        """What would be lost of the work on screen, or nothing: a casual look is quickly had again."""
        work = self._work()
        if work.names - self._kept.names:
            return "The names that you gave the clusters"
        if work.centers and work.centers != self._kept.centers:
            return "The centres that you placed"
        return "Your changes to the project" if self.path and work.everything != self._kept.everything else ""

    def take_up(self, opened: Opened) -> None:
        self.path, self._kept = opened.project_path, self._work()
        self._restore_screen(opened.project.view)

    def may_discard(self, try_again: Callable[[], object]) -> bool:
        """Whether to go ahead now. If the user saves first, `try_again` is called once that has worked."""
        session, what = self._session, self.unsaved
        # A project holds one run, so names that were given in another need a project of their own.
        named = (run for run in reversed(session.runs) if _names_in(run) - self._kept.names)
        if earlier := None if what else next(named, None):
            what = f"The names that you gave the clusters of run {session.run_numbers[earlier.fit]}"
        answer = dialogs.ask_to_save(self._window, what) if what else dialogs.Button.Discard
        if answer == dialogs.Button.Save:
            if earlier:
                session.return_to(earlier)
            self.save(ask=earlier is not None, then=try_again)
        return answer == dialogs.Button.Discard

    def may_close(self) -> bool:
        """Whether the window can close now. It stays while files are being written, in case one fails."""
        if self._session.jobs.is_writing:
            self._session.jobs.after_writing(self._window.close)
            return False
        return self.may_discard(self._window.close)

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        session, path = self._session, self.path
        if ask or path is None:
            path = ask_target(self._window, session, "Save project", SUFFIX, {"Project": SUFFIX})
        if path is None:
            return
        assert session.table and session.selection
        project = Project(
            session.table,
            session.selection,
            session.recipe,
            session.result,
            self._screen(),
            session.prediction,
        )
        work = self._work()

        def write(job: Job) -> None:
            save_project(project, path, job)

        def done(_: None) -> None:
            if session.table is project.table:
                self.path, self._kept = path, work._replace(names=work.names | self._kept.names)
            preferences.add_recent(path)
            session.said.emit(f"Saved the project to {path}.")
            self.saved.emit()
            if then:
                then()

        session.jobs.submit(
            path, Task(write, done, label=f"Saving {path.name}", must_finish=True), supersede=False
        )

    def _work(self) -> _Work:
        session = self._session
        names = _names_in(session.result)
        return _Work(
            names, session.recipe.start_centers, (session.fit, names, session.selection, session.recipe)
        )

    def _screen(self) -> dict[str, Any]:
        playback = self._playback
        screen = {"colour_by": self._session.colour_by, **self._tabs.state()}
        if playback.best is not None and not playback.is_playing:
            screen["playback"] = [playback.start, playback.position]
        return screen

    def _restore_screen(self, screen: dict[str, Any]) -> None:
        if screen.get("colour_by") == "class":
            self._session.update(colour_by="class")
        match screen.get("playback"):
            case [int(start), int(position)] if start in self._playback.histories:
                self._playback.choose(start, position)
        self._tabs.restore(screen)
