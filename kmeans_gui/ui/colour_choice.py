"""Controls that several views show."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel

from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Choice


class ColourChoice(Follower):
    """Colour by cluster or by reference class. It is disabled while there is only one of the two."""

    follows = Change.DATA | Change.RESULT | Change.COLOURING

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.choice = Choice(
            "Colour by",
            "Group the rows by the clusters that were found, or by the known classes of the reference "
            "column. A class takes the colour of the cluster that matches it, so switching shows where "
            "they differ. The choice needs both a result and a reference column.",
            {"cluster": "Cluster", "class": "Class"},
        )
        self.choice.setMinimumContentsLength(5)
        self.choice.activated.connect(self._choose)
        label = QLabel("Colour")
        label.setBuddy(self.choice)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(label)
        row.addWidget(self.choice)

    def refresh(self, change: Change) -> None:
        session = self.session
        has_classes = session.shown is not None and session.shown.prepared.reference is not None
        has_clusters = session.result is not None or session.is_running
        can_choose = has_classes and has_clusters
        self.choice.setEnabled(can_choose)
        self.choice.show_value(session.colour_by if can_choose else "class" if has_classes else "cluster")

    @Slot()
    def _choose(self) -> None:
        self.session.update(colour_by=self.choice.value)
