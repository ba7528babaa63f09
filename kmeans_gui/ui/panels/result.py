"""The result at a glance: how the run ended, its scores, the clusters and their centres."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QListView, QTabWidget, QVBoxLayout, QWidget

from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.lists.entries import Entry, Heading
from kmeans_gui.ui.lists.listing import Listing
from kmeans_gui.ui.panels.clusters import ClusterList, ClusterPainter
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Notice, Paragraph, Text, described
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.wording import number, objective_name, outcome

_WIDEST_COLUMN, _FITTED_COLUMNS = 105, 6
_FACTS = {
    "Objective": "What the algorithm minimises; lower is tighter. It is measured after scaling.",
    "Refinements": "Improvements found after the first convergence, by moving centres or single rows.",
    "Reached by": "How many of the starts ended at this very result. The more, the surer it is the best.",
    "Silhouette": "How distinct the clusters are: near 1 well apart, near 0 overlapping.",
    "Match with classes": "The adjusted Rand index against the reference: 1 is identical, 0 is chance.",
}


class ResultPanel(Follower):
    follows = Change.RESULT | Change.CHOICES

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.out_of_date = Notice()
        self.outcome, self.notes = Paragraph(bold=True, scale=1.1), Paragraph(muted=True)
        self.invitation = Text("The clusters will be listed here after a run.", muted=True)
        self._form = QFormLayout()
        self._form.setVerticalSpacing(2)
        self.facts = {name: described(QLabel(), name, tip) for name, tip in _FACTS.items()}
        for name, label in self.facts.items():
            label.setAlignment(Qt.AlignmentFlag.AlignRight)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._form.addRow(described(QLabel(name), name, _FACTS[name]), label)
        self.clusters = ClusterList(session)
        self.cluster_view = described(
            QListView(uniformItemSizes=True, resizeMode=QListView.ResizeMode.Adjust),
            "Clusters",
            "Double-click one to name it.",
        )
        self.cluster_view.setModel(self.clusters)
        self.cluster_view.setItemDelegate(ClusterPainter(self.clusters, self.cluster_view))
        self.cluster_view.setFrameShape(QListView.Shape.NoFrame)
        self.center_view = Listing("Centres", "Each cluster's mean, in the file's units.")
        self._lay_out()

    def _lay_out(self) -> None:
        self.pages = QTabWidget(documentMode=True)
        self.pages.tabBar().setAccessibleName("Clusters or centres")
        self.pages.addTab(self.cluster_view, "Clusters")
        self.pages.addTab(self.center_view, "Centres")
        self._body = QWidget()
        body = QVBoxLayout(self._body)
        body.setContentsMargins(0, 0, 0, 0)
        body.addLayout(self._form)
        body.addWidget(self.notes)
        body.addWidget(self.pages, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 6)
        layout.addWidget(self.out_of_date)
        layout.addWidget(self.outcome)
        layout.addWidget(self.invitation)
        layout.addWidget(self._body, 1000)
        layout.addStretch(1)

    def refresh(self, change: Change) -> None:
        session = self.session
        result = None if session.is_running else session.result
        is_stale = result is not None and session.is_out_of_date
        self.out_of_date.say("Out of date: the settings have changed. Run again." if is_stale else "")
        self.outcome.say(
            outcome(result.fit.stop, result.fit.n_iter) if result else "Clustering…" * session.is_running
        )
        self.invitation.setVisible(not result and not session.is_running)
        self._body.setVisible(result is not None)
        if result is None:
            self.clusters.show(None)
        elif result is not self.clusters.result:
            self._show(result)

    def _show(self, result: Result) -> None:
        self._show_facts(result)
        self.notes.summarise(result.fit.notes)
        self.clusters.show(result)
        self.cluster_view.viewport().update()
        self._show_centers(result)

    def _show_centers(self, result: Result) -> None:
        """A row a feature and a column a cluster."""
        centers, encoding = result.centers, result.prepared.encoding

        def entry(feature: int, column: int) -> Entry:
            if column == 0:
                return Entry(encoding.names[feature])
            value = centers[column - 1, feature]
            return Entry(f"{value:.0%}" if encoding.is_share[feature] else number(value), number(value, 10))

        clusters = [Heading(str(index), name, is_number=True) for index, name in enumerate(result.names, 1)]
        self.center_view.entries.show([Heading("Cluster"), *clusters], len(encoding.names), entry)
        self.center_view.fit_columns(_WIDEST_COLUMN, range(min(len(clusters), _FITTED_COLUMNS) + 1))

    def _show_facts(self, result: Result) -> None:
        fit, scores, facts = result.fit, result.scores, self.facts
        title = self._form.labelForField(facts["Objective"])
        title.setProperty("text", objective_name(fit.model.metric))
        facts["Objective"].setText(number(fit.objective, 6))
        facts["Refinements"].setText(f"{result.n_refinements:,}")
        self._form.setRowVisible(facts["Refinements"], result.n_refinements > 0)
        facts["Reached by"].setText(f"{fit.n_reached} of {len(fit.starts)} starts")
        self._form.setRowVisible(facts["Reached by"], len(fit.starts) > 1)
        silhouette, agreement = (scores.silhouette, scores.agreement) if scores else (None, None)
        absent = "not applicable" if scores else "…"
        sampled = " (sample)" if silhouette and silhouette.is_sample else ""
        facts["Silhouette"].setText(f"{silhouette.mean:z.3f}{sampled}" if silhouette else absent)
        facts["Match with classes"].setText(f"{agreement.ari:z.3f}" if agreement else absent)
        self._form.setRowVisible(facts["Match with classes"], result.prepared.reference is not None)
