"""The result at a glance: how the run ended, its scores, the clusters and their centres."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QListView, QTableView, QTabWidget, QVBoxLayout, QWidget

from kmeans_gui.ui import theme
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.panels.clusters import ClusterList, ClusterPainter
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.views.plotting import elide
from kmeans_gui.ui.widgets import Notice, Text, described, tooltip
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.wording import number, objective_name, outcome

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_FACTS = {
    "Objective": "What the algorithm minimises; lower is tighter. It is measured after scaling.",
    "Reached by": "How many of the starts ended at this very result. The more, the surer it is the best.",
    "Silhouette": "How distinct the clusters are: near 1 well apart, near 0 overlapping.",
    "Match with classes": "The adjusted Rand index against the reference: 1 is identical, 0 is chance.",
}


class CenterTable(QAbstractTableModel):
    """A row a feature and a column a cluster, in the file's units."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._result: Result | None = None

    def show(self, result: Result) -> None:
        self.beginResetModel()
        self._result, self._centers, self._encoding = result, result.centers, result.prepared.encoding
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._centers.shape[1] if self._result else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._centers) if self._result else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        value = self._centers[index.column(), index.row()]
        if role == Role.DisplayRole:
            return f"{value:.0%}" if self._encoding.is_share[index.row()] else number(value)
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return number(value, 10) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if not self._result:
            return None
        is_cluster = orientation == Qt.Orientation.Horizontal
        if role == Role.DisplayRole:
            return str(section + 1) if is_cluster else elide(self._encoding.names[section], 17)
        if role == Role.ToolTipRole:
            return tooltip(self._result.names[section] if is_cluster else self._encoding.names[section])
        return theme.swatch(section) if role == Role.DecorationRole and is_cluster else None


class ResultPanel(Follower):
    follows = Change.RESULT | Change.CHOICES

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: Result | None = None
        self.out_of_date, self.outcome, self.notes = Notice(), Text(bold=True, scale=1.1), Text(muted=True)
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
            QListView(uniformItemSizes=True), "Clusters", "Double-click one to name it."
        )
        self.cluster_view.setModel(self.clusters)
        self.cluster_view.setItemDelegate(ClusterPainter(self.clusters))
        self.centers = CenterTable(self)
        self.center_view = described(
            QTableView(showGrid=False), "Centres", "Each cluster's mean, in the file's units."
        )
        self.center_view.setModel(self.centers)
        self.center_view.setTabKeyNavigation(False)
        self.center_view.setCornerButtonEnabled(False)
        self.center_view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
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
        layout.setContentsMargins(6, 2, 8, 6)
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
        if result and result is not self._shown:
            self._show(result)
        self._shown = result

    def _show(self, result: Result) -> None:
        self._show_facts(result)
        self.notes.summarise(result.fit.notes)
        self.clusters.show(result)
        self.cluster_view.viewport().update()
        self.centers.show(result)
        longest = max(map(number, (result.centers.min(), result.centers.max(), -0.1234)), key=len)
        self.center_view.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance(longest) + 12
        )

    def _show_facts(self, result: Result) -> None:
        fit, scores, facts = result.fit, result.scores, self.facts
        title = self._form.labelForField(facts["Objective"])
        title.setProperty("text", objective_name(fit.model.metric))
        facts["Objective"].setText(number(fit.objective, 6))
        facts["Reached by"].setText(f"{fit.n_reached} of {len(fit.starts)} starts")
        self._form.setRowVisible(facts["Reached by"], len(fit.starts) > 1)
        silhouette, agreement = (scores.silhouette, scores.agreement) if scores else (None, None)
        absent = "not applicable" if scores else "…"
        sampled = " (sample)" if silhouette and silhouette.is_sample else ""
        facts["Silhouette"].setText(f"{silhouette.mean:.3f}{sampled}" if silhouette else absent)
        facts["Match with classes"].setText(f"{agreement.ari:.3f}" if agreement else absent)
        self._form.setRowVisible(facts["Match with classes"], result.prepared.reference is not None)
