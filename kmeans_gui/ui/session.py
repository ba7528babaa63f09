"""What the window knows. Widgets read it, change it through `update`, and follow its one signal."""

from __future__ import annotations

from dataclasses import replace
from enum import Flag, auto
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject, Signal

from kmeans_gui.ui.jobs import Job, Jobs, Task
from kmeans_gui.workflow.groups import Groups, class_groups, cluster_groups
from kmeans_gui.workflow.recipe import Centers, Recipe
from kmeans_gui.workflow.result import Result, default_name
from kmeans_gui.workflow.runs import numbered

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    import numpy as np

    from kmeans_gui.core.history import Fit
    from kmeans_gui.tables.options import Selection
    from kmeans_gui.tables.roles import Proposal
    from kmeans_gui.tables.table import Table
    from kmeans_gui.workflow.dataset import Dataset
    from kmeans_gui.workflow.prediction import Prediction
    from kmeans_gui.workflow.replay import Frame


class Change(Flag):
    TABLE = auto()  # table, proposal
    CHOICES = auto()  # selection, recipe, the problems with them, and the dataset they give
    DATA = auto()  # shown: the rows and columns that the plots draw
    RESULT = auto()  # result, also when only its names or scores changed; runs; is_running
    FRAME = auto()  # frame
    GLIDE = auto()  # glide
    COLOURING = auto()  # colour_by
    SELECTED = auto()  # selected
    NEW_ROWS = auto()  # prediction
    THEME = auto()
    GROUPS = DATA | RESULT | FRAME | COLOURING  # whatever `groups` depends on
    ALL = TABLE | CHOICES | GROUPS | GLIDE | SELECTED | NEW_ROWS | THEME


_CHANGE_OF = {
    **dict.fromkeys(("table", "proposal"), Change.TABLE),
    **dict.fromkeys(("selection", "recipe", "dataset", "data_problem", "run_problem"), Change.CHOICES),
    **dict.fromkeys(("result", "runs", "running_on"), Change.RESULT),
    "frame": Change.FRAME,
    "glide": Change.GLIDE,
    "colour_by": Change.COLOURING,
    "selected": Change.SELECTED,
    "prediction": Change.NEW_ROWS,
}


class Session(QObject):
    changed = Signal(object)
    run_requested = Signal()
    said = Signal(str)  # a passing remark for the status bar

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.table: Table | None = None
        self.proposal: Proposal | None = None
        self.selection: Selection | None = None
        self.recipe = Recipe()
        self.dataset: Dataset | None = None  # lags `selection` while it is being prepared
        self.data_problem = ""
        self.run_problem = ""
        self.running_on: Dataset | None = None
        self.result: Result | None = None
        self.runs: tuple[Result, ...] = ()  # on this table, oldest first
        self.run_numbers: dict[Fit, int] = {}
        self.frame: Frame | None = None  # always of `shown`
        self.glide = 1.0  # how far the centres have come, from frame.trail[-2] to frame.trail[-1]
        self.colour_by: Literal["cluster", "class"] = "cluster"
        self.selected: np.ndarray | None = None  # a mask over the table's rows
        self.prediction: Prediction | None = None  # always of `result`

    def update(self, **values: Any) -> None:
        """Set attributes together, then announce what changed, once."""
        shown, fit, was_running = self.shown, self.fit, self.is_running
        change = Change(0)
        for name, value in values.items():
            if getattr(self, name) is not value:
                setattr(self, name, value)
                change |= _CHANGE_OF[name]
        if self.shown is not shown:
            change |= Change.DATA
        if self.shown is not shown or self.fit is not fit or self.is_running != was_running:
            change |= Change.FRAME
            self.frame = None
        if self.fit is not fit:
            change |= Change.NEW_ROWS
            self.prediction = None
        if "runs" in values:
            self.run_numbers = numbered(self.runs, {} if change & Change.TABLE else self.run_numbers)
        if change:
            self.changed.emit(change)

    @property
    def fit(self) -> Fit | None:
        """Tells results apart: unlike `result`, it stays the same object through renaming and scoring."""
        return self.result.fit if self.result else None

    @property
    def is_running(self) -> bool:
        return self.running_on is not None

    @property
    def shown(self) -> Dataset | None:
        """The data that the plots draw: a result stays with the data that it was fitted on."""
        return self.running_on or (self.result.dataset if self.result else self.dataset)

    @property
    def is_out_of_date(self) -> bool:
        """Whether the settings have changed since the result was made."""
        result = self.result
        return result is not None and (result.recipe, result.prepared.selection) != (
            self.recipe,
            self.selection,
        )

    @property
    def groups(self) -> Groups:
        """The colours of the points now, following the playback."""
        if not self.frame or self._shows_classes():
            return (
                self._classes() if self._shows_classes() or not (self.result or self.is_running) else Groups()
            )
        if self.result and not self.is_running:
            return cluster_groups(self.frame.labels, self.result.names)
        return cluster_groups(self.frame.labels, tuple(map(default_name, range(len(self.frame.centers)))))

    @property
    def final_groups(self) -> Groups:
        """The same for views that describe the result, wherever the playback stands."""
        if self.result and self.result.dataset is self.shown and not self._shows_classes():
            return cluster_groups(self.result.fit.labels, self.result.names)
        return self._classes()

    def write(self, path: Path, work: Callable[[Job], str]) -> None:
        """Write a file off the GUI thread. `work` returns the sentence to say of it."""
        task = Task(work, self.said.emit, label=f"Writing {path.name}", must_finish=True)
        self.jobs.submit(path, task, supersede=False)

    def change_settings(self, **settings: Any) -> None:
        self.update(
            recipe=replace(self.recipe, settings=replace(self.recipe.settings, **settings)), run_problem=""
        )

    def change_selection(self, **choices: Any) -> None:
        assert self.selection is not None
        selection, recipe = replace(self.selection, **choices), self.recipe
        if recipe.start_centers and selection.features != self.selection.features:
            recipe = replace(recipe, start_centers=())  # They have no place in other columns.
        self.update(selection=selection, recipe=recipe, run_problem="")

    def place_centers(self, centers: Centers) -> None:
        """Start from these centres, in the file's units. The result makes way, and stays in `runs`."""
        settings = replace(self.recipe.settings, n_clusters=len(centers) or self.recipe.settings.n_clusters)
        self.update(recipe=Recipe(settings, start_centers=centers), result=None, run_problem="")

    def revise(self, revised: Result) -> None:
        """Replace a run with a copy that has new names or scores."""
        runs = tuple(revised if run.fit is revised.fit else run for run in self.runs)
        self.update(runs=runs, result=revised if self.fit is revised.fit else self.result)

    def return_to(self, run: Result) -> None:
        """Show an earlier run, with the settings that made it."""
        self.update(
            result=run,
            running_on=None,
            recipe=run.recipe,
            selection=run.prepared.selection,
            dataset=run.dataset,
            data_problem="",
            run_problem="",
        )

    def _shows_classes(self) -> bool:
        return (
            self.colour_by == "class" and self.shown is not None and self.shown.prepared.reference is not None
        )

    def _classes(self) -> Groups:
        if not self.shown or not self.shown.prepared.reference:
            return Groups()
        scores = self.result.scores if self.result and self.result.dataset is self.shown else None
        return class_groups(self.shown.prepared.reference, scores.agreement if scores else None)
