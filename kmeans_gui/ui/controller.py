"""Opens, prepares, runs and scores, each off the GUI thread, and puts the outcome in the session.

The heavy modules are imported inside the jobs, so that the window appears before they have loaded.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal, Slot

from kmeans_gui.errors import ReadError, StudioError
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.workflow.runs import named_as_before, with_run

if TYPE_CHECKING:
    from kmeans_gui.tables.options import Selection
    from kmeans_gui.workflow.dataset import Dataset
    from kmeans_gui.workflow.opening import Opened, Source
    from kmeans_gui.workflow.result import Result, Scores

_FIND_OUT = ReadOptions()


class Controller(QObject):
    opened = Signal(object)  # Opened
    unreadable = Signal(object, object, str)  # source, the options tried, the problem
    unusable = Signal(object)  # Opened: it was read, but has nothing to cluster as it stands

    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__(session)
        self.session, self.playback, self.jobs = session, playback, session.jobs
        self.source: Source | None = None
        self._preparing: Selection | None = None
        self._runs_when_prepared = False
        session.changed.connect(self._follow)
        session.run_requested.connect(self.run)
        self.jobs.changed.connect(self._notice_end_of_run)

    def open(self, source: Source, options: ReadOptions = _FIND_OUT) -> None:
        recipe = self.session.recipe

        def work(job: Job) -> Opened:
            from kmeans_gui.workflow.opening import open_source

            return open_source(source, options, recipe, job)

        def refuse(problem: StudioError) -> None:
            if isinstance(problem, ReadError):
                self.unreadable.emit(source, options, str(problem))
            else:
                self.jobs.failed.emit(str(problem))

        name = source.name if isinstance(source, Path) else "the table"
        self.jobs.submit("open", Task(work, self._consider, refuse, label=f"Opening {name}"))

    def _consider(self, opened: Opened) -> None:
        if opened.dataset or opened.project_path:
            self.adopt(opened)
        else:
            self.unusable.emit(opened)

    def adopt(self, opened: Opened) -> None:
        for lane in ("run", "prepare", "score"):
            self.jobs.drop(lane)
        project = opened.project
        self.source, self._preparing, self._runs_when_prepared = opened.source, project.selection, False
        self.session.update(
            table=project.table,
            proposal=opened.proposal,
            selection=project.selection,
            recipe=project.recipe,
            dataset=opened.dataset,
            data_problem=opened.problem,
            run_problem="",
            running_on=None,
            result=project.result,
            runs=(project.result,) if project.result else (),
            selected=None,
            colour_by="cluster",
        )
        self.session.update(prediction=project.prediction)
        self.opened.emit(opened)

    @Slot()
    def run(self, stepwise: bool = False) -> None:
        session = self.session
        dataset, recipe = session.dataset, session.recipe
        self.playback.is_stepwise = stepwise
        self._runs_when_prepared = self.jobs.is_busy("prepare")
        if self._runs_when_prepared or dataset is None:
            return
        if recipe.start_centers == ():
            session.update(run_problem="No centres are placed yet. Click in the Scatter plot, or type them.")
            return

        def work(job: Job) -> Result:
            from kmeans_gui.workflow.clustering import cluster

            return cluster(dataset, recipe, job, job.post)

        self.jobs.drop("run")
        task = Task(work, self._finish, self._refuse_run, self.playback.record, label="Clustering")
        self.jobs.submit("run", task)
        session.update(running_on=dataset, run_problem="", colour_by="cluster")

    def play_or_pause(self) -> None:
        if self.playback.steps:
            self.playback.toggle()
        elif not self.session.is_running:
            self.run()

    def step(self) -> None:
        """One step on. Before any run, this starts one that waits at its first assignment."""
        if self.playback.steps:
            self.playback.step_by(1)
        elif not self.session.is_running:
            self.run(stepwise=True)

    def stop(self) -> None:
        self._runs_when_prepared = False
        self.jobs.stop_labelled()

    def _finish(self, result: Result) -> None:
        result = named_as_before(result, self.session.runs)
        self.session.update(running_on=None, result=result, runs=with_run(self.session.runs, result))

    def _refuse_run(self, problem: StudioError) -> None:
        self.session.update(running_on=None, run_problem=str(problem))

    @Slot()
    def _notice_end_of_run(self) -> None:
        """A run that was cancelled before its first assignment, or crashed, delivers nothing."""
        if self.session.is_running and not self.jobs.is_busy("run"):
            self.session.update(running_on=None)

    @Slot(object)
    def _follow(self, change: Change) -> None:
        session = self.session
        if change & Change.CHOICES and session.selection != self._preparing:
            self._prepare()
        if change & Change.RESULT:
            if not session.is_running:
                self.jobs.drop("run")
            self._score_next()

    def _prepare(self) -> None:
        session = self.session
        table, selection = session.table, session.selection
        assert table and selection
        self._preparing = selection
        self.jobs.drop("prepare")
        if known := next((run.dataset for run in session.runs if run.prepared.selection == selection), None):
            self._take_dataset(known)
            return

        def work(job: Job) -> Dataset:
            from kmeans_gui.workflow.dataset import make_dataset

            return make_dataset(table, selection, job)

        def refuse(problem: StudioError) -> None:
            self._runs_when_prepared = False
            session.update(dataset=None, data_problem=str(problem))

        self.jobs.submit("prepare", Task(work, self._take_dataset, refuse))

    def _take_dataset(self, dataset: Dataset) -> None:
        self.session.update(dataset=dataset, data_problem="")
        if self._runs_when_prepared:
            self.run(self.playback.is_stepwise)

    def _score_next(self) -> None:
        run = next((run for run in reversed(self.session.runs) if run.scores is None), None)
        if run is None or self.jobs.is_busy("score"):
            return

        def work(job: Job) -> Scores:
            from kmeans_gui.workflow.clustering import measure

            return measure(run, job)

        self.jobs.submit("score", Task(work, partial(self._take_scores, run)))

    def _take_scores(self, run: Result, scores: Scores) -> None:
        # The run may have been renamed in the meantime.
        latest = next((each for each in self.session.runs if each.fit is run.fit), run)
        self.session.revise(replace(latest, scores=scores))
