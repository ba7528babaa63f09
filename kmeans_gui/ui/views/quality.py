"""The Quality tab: how distinct the clusters are, and how well they match known classes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from kmeans_gui.plurals import count
from kmeans_gui.ui.charts import cross_table
from kmeans_gui.ui.charts.grid import Grid
from kmeans_gui.ui.charts.page import Page, PagedView, Score, side_by_side, title
from kmeans_gui.ui.charts.sheet import Headings
from kmeans_gui.ui.charts.silhouette_plot import SilhouettePlot
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Text, button
from kmeans_gui.workflow.groups import class_groups
from kmeans_gui.workflow.silhouette_reading import provenance, reading

if TYPE_CHECKING:
    import numpy as np

    from kmeans_gui.analysis.agreement import Agreement
    from kmeans_gui.analysis.silhouette import Silhouette
    from kmeans_gui.workflow.result import Result

_PROMISE = "This tab shows how distinct the clusters are, and how well they match the classes that you know."
_SILHOUETTE_TIP = (
    "A row's silhouette compares its mean distance to its own cluster with that to the next nearest: "
    "1 is deep inside its cluster, 0 on a border, below 0 nearer to the other. This is the mean of all rows."
)


class QualityView(PagedView):
    follows = Change.TABLE | Change.CHOICES | Change.RESULT | Change.THEME

    def __init__(self, session: Session) -> None:
        self.page = Page("Quality of the clusters")
        super().__init__(session, self.page)
        self.select_disagreeing = button(
            "Select the rows that disagree",
            "Select everywhere the rows whose class is not the one matched to their cluster.",
            self._select_disagreeing,
        )
        self.controls.addStretch()
        self.controls.addWidget(self.select_disagreeing)
        self._build_silhouette()
        self.page.column.addSpacing(8)
        self._build_agreement()
        self.page.column.addStretch(1)

    def _build_silhouette(self) -> None:
        self.silhouette = Score("Mean silhouette", _SILHOUETTE_TIP)
        self.reading, self.plot = Text(), SilhouettePlot()
        self.page.add(title("How distinct are the clusters?"))
        self.page.add(side_by_side(self.silhouette, self.reading, last_stretches=True))
        self.page.add(self.plot, stretch=200)

    def _build_agreement(self) -> None:
        self.match_title, self.match_note = title(), Text(muted=True)
        self.ari = Score("Adjusted Rand index", cross_table.ARI_TIP)
        self.nmi = Score("Mutual information (NMI)", cross_table.NMI_TIP)
        self.accuracy = Score("Best-match accuracy", cross_table.ACCURACY_TIP)
        self._scores = side_by_side(self.ari, self.nmi, self.accuracy)
        self.counts = Grid(
            "Clusters against classes", cross_table.TABLE_TIP, tallest_row=30, widest_column=200
        )
        self.counts.cell_chosen.connect(self._select_cell)
        self.page.add(self.match_title, self._scores)
        self.page.add_wide(self.counts)
        self.page.add(self.match_note)

    def figure(self) -> QWidget | None:
        return None if self.is_empty else self.page.sheet

    def refresh(self, change: Change) -> None:
        result = self.session.result
        self.select_disagreeing.setEnabled(False)
        if result is None or self.session.is_running:
            self.invite_to_run(_PROMISE)
        elif result.scores is None:
            self.invite("Measuring the clusters…")
        else:
            self._show_silhouette(result, result.scores.silhouette)
            self._show_agreement(result, result.scores.agreement)
            self.show_body()

    def _show_silhouette(self, result: Result, silhouette: Silhouette | None) -> None:
        self.plot.setVisible(silhouette is not None)
        self.silhouette.setVisible(silhouette is not None)
        if silhouette is None:
            self.reading.setText(
                "The silhouette is not applicable: it needs two clusters or more, and fewer than rows."
            )
            return
        self.silhouette.show_value(silhouette.mean, "≈ {:z.3f}" if silhouette.is_sample else "{:z.3f}")
        measured = provenance(silhouette, len(result.prepared.rows))
        self.reading.setText(f"{reading(silhouette.mean)}\n{measured}")
        self.plot.show_silhouette(silhouette, result.fit.labels, result.fit.sizes, result.names)

    def _show_agreement(self, result: Result, match: Agreement | None) -> None:
        reference = result.prepared.reference
        self._scores.setVisible(match is not None)
        self.counts.setVisible(match is not None)
        self.match_title.setText(
            f"Do they match “{reference.name}”?" if reference else "Do they match known classes?"
        )
        if reference is None or match is None:
            self.match_note.setText(
                "None of the clustered rows has a class."
                if reference
                else "If a column holds known classes, choose it as the reference and run again."
            )
            return
        self.ari.show_value(match.ari)
        self.nmi.show_value(match.nmi)
        self.accuracy.show_value(match.accuracy, "{:.1%}")
        clusters = Headings(result.names, range(result.n_clusters))
        classes = Headings(reference.classes, class_groups(reference, match).styles)
        self.counts.show_sheet(cross_table.cross_table(match, clusters, classes))
        self.match_note.setText(_summary(match, len(result.prepared.rows)))
        self.select_disagreeing.setEnabled(match.accuracy < 1)

    @Slot()
    def _select_disagreeing(self) -> None:
        self._select(lambda match, labels, codes: match.disagreeing(labels, codes))

    @Slot(int, int)
    def _select_cell(self, cluster: int, code: int) -> None:
        self._select(lambda _, labels, codes: (labels == cluster) & (codes == code))

    def _select(self, choose: Callable[[Agreement, np.ndarray, np.ndarray], np.ndarray]) -> None:
        result = self.session.result
        if result and result.scores and (match := result.scores.agreement) and result.prepared.reference:
            codes = result.prepared.reference.codes
            cross_table.select_rows(
                self.session, result.prepared, lambda: choose(match, result.fit.labels, codes)
            )


def _summary(match: Agreement, n_rows: int) -> str:
    compared = int(match.counts.sum())
    disagreeing = round(compared * (1 - match.accuracy))
    text = f"The clusters and the classes disagree on {disagreeing:,} of {count(compared, 'row')}."
    if compared < n_rows:
        text += f" Not compared: {count(n_rows - compared, 'row')} without a class."
    return text
