"""The Runs tab: go back to an earlier run, or compare two."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from kmeans_gui.ui.charts.page import Invitation, PagedView, Source
from kmeans_gui.ui.charts.run_comparison import RunComparison
from kmeans_gui.ui.lists.entries import Entry, Heading
from kmeans_gui.ui.lists.listing import Listing
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Choice, button
from kmeans_gui.workflow import comparison, wording

if TYPE_CHECKING:
    from kmeans_gui.workflow.result import Result

_PROMISE = "Every run on this table is listed here, to go back to, or to compare with another."
_SETTINGS = ("Distance", "Scaling", "Features", "Start")
_HEADINGS = (
    Heading("Run", "The bold run is the one that the other tabs show."),
    Heading("k", "The number of clusters", is_number=True),
    *(Heading(name, is_number=name == "Features") for name in _SETTINGS),
    Heading("Objective", "Lower is better, but only at the same k, distance, scaling and features.", True),
    Heading("Silhouette", "How distinct the clusters are, from -1 to 1.", True),
    Heading("Match", "The adjusted Rand index against the reference: 1 is identical, 0 is chance.", True),
)


class RunsView(PagedView):
    follows = Change.TABLE | Change.CHOICES | Change.RESULT | Change.THEME

    def __init__(self, session: Session) -> None:
        super().__init__(session, QWidget())
        self._newest = Source()
        self.back_button = button(
            "Go back to this run",
            "Show the marked run in every tab, with the settings that made it.",
            self._go_back,
        )
        self.other = Choice("Compare with", "The run to set beside the one marked in the list.")
        self.other.setMinimumContentsLength(24)
        self.other.activated.connect(self.redraw)
        self.controls.addWidget(self.back_button)
        self.controls.addStretch()
        self.controls.addWidget(QLabel("Compare with"))
        self.controls.addWidget(self.other)
        self._build_body()

    def _build_body(self) -> None:
        self.list = Listing(
            "Runs", "Click a run to compare it. Double-click, or press Enter, to go back to it."
        )
        self.list.selectionModel().currentRowChanged.connect(self.redraw)
        self.list.activated.connect(self._go_back)
        self.comparison, self._lonely = RunComparison(self.session), Invitation()
        self.comparison.measured.connect(self.redraw)
        self._lonely.say(
            "One run so far", "Change a setting, such as the distance, and run again to compare the two here."
        )
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        column.addWidget(self.list)
        column.addWidget(self.comparison, 1)
        column.addWidget(self._lonely, 1)

    @property
    def marked(self) -> int:
        return max(self.list.currentIndex().row(), 0)

    def figure(self) -> QWidget | None:
        return self.comparison.sheet if len(self.session.runs) > 1 else None

    def refresh(self, change: Change) -> None:
        runs = self.session.runs
        self._list_runs(runs)
        if self._newest.becomes(runs[-1].fit if runs else None) and runs:
            self.list.setCurrentIndex(self.list.entries.index(len(runs) - 1, 0))
            self.other.offer({})
        self._offer_others(runs)
        self.back_button.setEnabled(bool(runs) and not self._is_in_force(runs[self.marked]))
        self.comparison.setVisible(len(runs) > 1)
        self._lonely.setVisible(len(runs) == 1)
        if isinstance(other := self.other.value, int):
            self.comparison.compare(runs[self.marked], runs[other])
        if runs:
            self.show_body()
        else:
            self.invite_to_run(_PROMISE)

    def _list_runs(self, runs: tuple[Result, ...]) -> None:
        rows = [self._entries(run) for run in runs]
        self.list.entries.show(_HEADINGS, len(rows), lambda row, column: rows[row][column])
        self.list.fit_columns(170)
        self.list.fit_height(6)

    def _entries(self, run: Result) -> list[Entry]:
        settings, is_shown = comparison.settings_of(run), run.fit is self.session.fit
        scores = [comparison.score_text(name, value) for name, value in comparison.scores_of(run).items()]
        facts = [
            wording.outcome(run.fit.stop, run.fit.n_iter),
            *(f"{name}: {text}" for name, text in settings.items()),
        ]
        number = self.session.run_numbers[run.fit]
        texts = (str(number), settings["Clusters"], *(settings[name] for name in _SETTINGS), *scores)
        return [Entry(text, "\n".join(facts), is_bold=is_shown) for text in texts]

    def _offer_others(self, runs: tuple[Result, ...]) -> None:
        """Keep the user's choice while it is another run than the marked one; else take the one before."""
        chosen, numbers = self.other.value, self.session.run_numbers
        names = {
            place: f"Run {numbers[run.fit]}: k = {run.n_clusters}, {comparison.settings_of(run)['Distance']}"
            for place, run in enumerate(runs)
            if place != self.marked
        }
        self.other.offer(names)
        self.other.show_value(chosen if chosen in names else self.marked - 1)
        self.other.setEnabled(bool(names))

    def _is_in_force(self, run: Result) -> bool:
        return run.fit is self.session.fit and not self.session.is_out_of_date

    @Slot()
    def _go_back(self) -> None:
        if self.marked < len(self.session.runs):
            self.session.return_to(self.session.runs[self.marked])
