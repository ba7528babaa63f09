"""The Choose k tab: try a range of cluster counts, read the suggestion, and adopt one."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QLabel, QSpinBox, QWidget

from kmeans_gui.errors import StudioError
from kmeans_gui.limits import MAX_CLUSTERS
from kmeans_gui.ui.charts.page import Page, PagedView, Source, title
from kmeans_gui.ui.charts.sweep_charts import SweepCharts
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Notice, Text, button, described
from kmeans_gui.workflow.recipe import Recipe

if TYPE_CHECKING:
    from kmeans_gui.analysis.sweep import Sweep
    from kmeans_gui.workflow.dataset import Dataset

_PROMISE = "Try each number of clusters in turn, compare them by four criteria, and get a suggestion."
_FIRST, _LAST = 1, 10
# Up to this many cells times clusters tried, a sweep takes about a second and need not be asked for.
_UNASKED_WORK = 3_000_000


class ChooseKView(PagedView):
    follows = Change.TABLE | Change.CHOICES | Change.RESULT | Change.THEME

    def __init__(self, session: Session) -> None:
        self.page = Page("Choosing the number of clusters")
        super().__init__(session, self.page)
        self.sweep: Sweep | None = None
        self._swept: range | None = None  # None until a sweep is begun with the present columns and settings
        self._dataset, self._recipe, self._problem = Source(), Recipe(), ""
        self._build_controls()
        self.title, self.reason, self.caution, self.charts = title(), Text(), Notice(), SweepCharts()
        self.charts.k_chosen.connect(self.adopt)
        self.page.add(self.title, self.reason, self.caution)
        self.page.add(self.charts, stretch=1)
        session.changed.connect(self._drop_if_stale)
        session.jobs.changed.connect(self._notice_end)
        self._drop_if_stale()

    def _build_controls(self) -> None:
        self.first = _k_field(
            "Fewest clusters", "The smallest k to try. From 1, the elbow shows best.", _FIRST
        )
        self.last = _k_field("Most clusters", "The largest k to try. Each k is one whole run.", _LAST)
        self.start_button = button(
            "Try these",
            "Cluster once for each k, with the present columns and settings.",
            self.accept_invitation,
        )
        self.stop_button = button("Stop", "Stop, and keep what has been measured.", self._stop)
        self.adopt_button = button(
            "Use the suggested k", "Set this number of clusters, and run.", self._adopt_suggested
        )
        for control in (
            QLabel("k from"),
            self.first,
            QLabel("to"),
            self.last,
            self.start_button,
            self.stop_button,
        ):
            self.controls.addWidget(control)
        self.controls.addStretch()
        self.controls.addWidget(self.adopt_button)

    @property
    def ks(self) -> range:
        low, high = sorted((self.first.value(), self.last.value()))
        return range(low, high + 1)

    @property
    def is_sweeping(self) -> bool:
        return self.session.jobs.is_busy(self)

    def figure(self) -> QWidget | None:
        return None if self.is_empty else self.page.sheet

    def state(self) -> dict[str, Any]:
        return {"first": self.first.value(), "last": self.last.value()}

    def restore(self, state: dict[str, Any]) -> None:
        for field, k in ((self.first, state.get("first")), (self.last, state.get("last"))):
            if isinstance(k, int) and 1 <= k <= MAX_CLUSTERS:
                field.setValue(k)

    def refresh(self, change: Change) -> None:
        dataset = self._ready_dataset()
        if dataset and self._swept is None and dataset.prepared.matrix.size * sum(self.ks) <= _UNASKED_WORK:
            self._start(dataset)
        self.start_button.setEnabled(dataset is not None)
        self.stop_button.setEnabled(self.is_sweeping)
        self.adopt_button.setVisible(self._suggested is not None)
        self.adopt_button.setText(f"Use k = {self._suggested}")
        if dataset is None:
            self.invite_to_prepare(_PROMISE)
        elif self._swept and (self.is_sweeping or (self.sweep and self.sweep.points)):
            self._draw(self._swept)
        else:
            problem = self._problem or (self.sweep and self.sweep.ended)
            self.invite("How many clusters are there?", problem or _PROMISE, "Try this range of k")

    def _draw(self, ks: range) -> None:
        sweep, settings = self.sweep, self.session.recipe.settings
        if self.is_sweeping or sweep is None:
            trying = min(ks.start + (len(sweep.points) if sweep else 0), ks[-1])
            self.title.setText(f"Trying k = {trying} of {ks[-1]}…")
            self.reason.say("The charts fill in as each k is measured.")
            self.caution.hide()
        else:
            ks = range(ks.start, sweep.points[-1].k + 1)
            self.title.setText(f"Suggested: k = {self._suggested}" if self._suggested else "No k stands out")
            self.reason.say(sweep.suggestion.reason)
            failed = next(
                (f"k = {each.k} failed: {each.problem}" for each in sweep.points if each.problem), None
            )
            self.caution.say(" ".join(filter(None, (sweep.ended, failed, sweep.suggestion.caution))))
        self.charts.show_sweep(sweep, ks, settings.metric, self._suggested, settings.n_clusters)
        self.show_body()

    @property
    def _suggested(self) -> int | None:
        return self.sweep.suggestion.k if self.sweep and not self.is_sweeping else None

    @Slot(int)
    def adopt(self, k: int) -> None:
        """Run with `k` clusters. A start placed by hand or taken from labels was made for another k."""
        settings, dataset = replace(self.session.recipe.settings, n_clusters=k), self._ready_dataset()
        swept, centers = self.charts.points[k].settings, None
        if dataset and swept and not isinstance(swept.init, str):
            # The usual start did badly at this k; only the sweep's own gives the point that was shown.
            centers = tuple(map(tuple, dataset.prepared.encoding.to_units(swept.init).tolist()))
        self.session.update(recipe=Recipe(settings, start_centers=centers), run_problem="")
        self.session.run_requested.emit()

    @Slot()
    def _adopt_suggested(self) -> None:
        if self._suggested:
            self.adopt(self._suggested)

    @Slot()
    def accept_invitation(self) -> None:
        if dataset := self._ready_dataset():
            self._start(dataset)
            self.redraw()

    def _start(self, dataset: Dataset) -> None:
        ks, settings = self.ks, self.session.recipe.settings

        def work(job: Job) -> Sweep:
            from kmeans_gui.analysis.sweep import sweep

            return sweep(dataset.prepared.matrix, ks, settings, job, job.post)

        self.sweep, self._swept, self._problem = None, ks, ""
        task = Task(work, self._take, self._refuse, lambda sweeps: self._take(sweeps[-1]), "Trying each k")
        self.session.jobs.submit(self, task)

    def _take(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.redraw()

    def _refuse(self, problem: StudioError) -> None:
        self.sweep, self._problem = None, str(problem)

    @Slot()
    def _stop(self) -> None:
        self.session.jobs.stop(self)

    @Slot()
    def _notice_end(self) -> None:
        if self.stop_button.isEnabled() and not self.is_sweeping:
            self.redraw()

    @Slot()
    def _drop_if_stale(self) -> None:
        """Also while hidden: a sweep under other columns or settings is wasted work, and would mislead."""
        recipe = Recipe(replace(self.session.recipe.settings, n_clusters=1, n_threads=None))
        if self._dataset.becomes(self._ready_dataset()) or recipe != self._recipe:
            self.sweep, self._swept, self._recipe, self._problem = None, None, recipe, ""
            self.session.jobs.drop(self)

    def _ready_dataset(self) -> Dataset | None:
        dataset = self.session.dataset
        return dataset if dataset and dataset.prepared.selection == self.session.selection else None


def _k_field(name: str, tip: str, k: int) -> QSpinBox:
    return described(QSpinBox(minimum=1, maximum=MAX_CLUSTERS, value=k), name, tip)
