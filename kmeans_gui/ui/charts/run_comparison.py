"""The page that sets two runs side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal, Slot

from kmeans_gui.plurals import count
from kmeans_gui.ui import theme
from kmeans_gui.ui.charts import cross_table
from kmeans_gui.ui.charts.chart import tint
from kmeans_gui.ui.charts.grid import Grid
from kmeans_gui.ui.charts.page import Page, Score, Source, side_by_side, title
from kmeans_gui.ui.charts.sheet import Cell, Headings, Sheet
from kmeans_gui.ui.jobs import Task
from kmeans_gui.ui.widgets import Notice, Text
from kmeans_gui.workflow import comparison

if TYPE_CHECKING:
    from kmeans_gui.analysis.agreement import Agreement
    from kmeans_gui.ui.session import Session
    from kmeans_gui.workflow.result import Result

_LINES_TIP = (
    "The settings that differ, then the scores. Where two scores can be compared, the better is blue."
)


class RunComparison(Page):
    measured = Signal()  # Time to call `compare` again, with the runs as they stand by then.

    def __init__(self, session: Session) -> None:
        super().__init__("Two runs compared")
        self._session, self._fits = session, (Source(), Source())
        self.match: Agreement | None = None
        self._is_measured = False
        self.title, self.caution, self.summary = title(), Notice(), Text()
        self.lines = Grid("Settings and scores", _LINES_TIP, tallest_row=24, widest_column=300)
        self.ari = Score("Adjusted Rand index", cross_table.ARI_TIP)
        self.counts = Grid(
            "One run's clusters against the other's", cross_table.TABLE_TIP, tallest_row=30, widest_column=200
        )
        self.counts.cell_chosen.connect(self._select_cell)
        self.add(
            self.title, self.lines, self.caution, side_by_side(self.ari, self.summary, last_stretches=True)
        )
        self.add_wide(self.counts)
        self.column.addStretch(1)

    def compare(self, ours: Result, theirs: Result) -> None:
        are_new = [source.becomes(run.fit) for source, run in zip(self._fits, (ours, theirs), strict=True)]
        if any(are_new):
            self.match, self._is_measured = None, False
            task = Task(lambda job: comparison.agreement_between(ours, theirs, job), self._take_match)
            self._session.jobs.submit(self, task)
        first, second = self._numbers
        differences = comparison.differences(ours, theirs)
        self.title.setText(f"Run {first} against run {second}{'' if differences else ': the same settings'}")
        self.lines.show_sheet(_sheet(differences + comparison.score_lines(ours, theirs), self._numbers))
        self.caution.say(comparison.caution(ours, theirs))
        self._show_match()

    @property
    def _runs(self) -> list[Result]:
        """Fewer than two once one of them has left the session."""
        return [run for source in self._fits for run in self._session.runs if source.is_(run.fit)]

    @property
    def _numbers(self) -> list[int]:
        return [self._session.run_numbers[run.fit] for run in self._runs]

    def _take_match(self, match: Agreement | None) -> None:
        self.match, self._is_measured = match, True
        self.measured.emit()

    def _show_match(self) -> None:
        match = self.match
        self.ari.setVisible(match is not None)
        self.counts.setVisible(match is not None)
        if match is None:
            self.summary.setText("The runs have no row in common." if self._is_measured else "Comparing…")
            return
        self.ari.show_value(match.ari)
        shared = int(match.counts.sum())
        moved, both = round(shared * (1 - match.accuracy)), f"the {count(shared, 'row')} that both used"
        self.summary.setText(
            f"The runs disagree on {moved:,} of {both}."
            if moved
            else f"The runs group {both} in the same way."
        )
        rows, columns = (Headings(run.names, range(run.n_clusters)) for run in self._runs)
        corner = "Run {} ↓  {} →".format(*self._numbers)
        self.counts.show_sheet(cross_table.cross_table(match, rows, columns, corner))

    @Slot(int, int)
    def _select_cell(self, row: int, column: int) -> None:
        if len(self._runs) < 2:
            return
        ours, theirs = self._runs
        cross_table.select_rows(
            self._session,
            ours.prepared,
            lambda: (ours.fit.labels == row) & (comparison.labels_beside(ours, theirs) == column),
        )


def _sheet(lines: list[comparison.Line], numbers: list[int]) -> Sheet:
    def cell(row: int, column: int) -> Cell:
        colours, is_better = theme.current(), lines[row].better == column
        fill = tint(colours.accent, 0.22) if is_better else tint(colours.muted, 0.08)
        return Cell(lines[row].values[column], fill, is_bold=is_better)

    def tip(row: int, column: int) -> str:
        return f"{lines[row].name}: {lines[row].values[column]}\n\n{_LINES_TIP}"

    return Sheet(
        Headings([line.name for line in lines]), Headings([f"Run {each}" for each in numbers]), cell, tip
    )
