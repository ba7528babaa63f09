"""The step log: every step in plain words, in step with the slider."""

from PySide6.QtCore import QAbstractListModel, Qt, Slot
from PySide6.QtWidgets import QListView, QVBoxLayout

from kmeans_gui.ui.crashes import guarded
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.lists.entries import ROOT, Index, Role
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.session import Change
from kmeans_gui.ui.widgets import described, tooltip
from kmeans_gui.workflow.wording import number

# Wrapping measures every line, which is too slow for a long history.
_MOST_WRAPPED_STEPS = 200


class _Lines(QAbstractListModel):
    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self._playback = playback
        self._steps = playback.steps
        self._length = 0

    def reload(self) -> None:
        steps = self._playback.steps
        if steps is not self._steps or len(steps) != self._length:
            self.beginResetModel()
            self._steps, self._length = steps, len(steps)
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._length

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        steps = self._playback.steps
        if role not in (Role.DisplayRole, Role.ToolTipRole) or index.row() >= len(steps):
            return None
        objective = steps[index.row()].objective
        line = f"{index.row() + 1}. {self._playback.sentence(index.row())}"
        line += "" if objective is None else f" ({number(objective, 6)})"
        return line if role == Role.DisplayRole else tooltip(line)


class StepLog(Follower):
    follows = Change.FRAME

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback.session)
        self._playback = playback
        self._lines = _Lines(playback)
        self._is_refreshing = False
        self.list = described(
            QListView(), "Steps", "Every step, with the objective after it. Click one to see it."
        )
        self.list.setModel(self._lines)
        self.list.setSpacing(2)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.selectionModel().selectionChanged.connect(self._go_to_chosen)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 2)
        layout.addWidget(self.list)
        playback.changed.connect(lambda: self.mark(Change.FRAME))

    def refresh(self, change: Change) -> None:
        self._is_refreshing = True
        wraps = len(self._playback.steps) <= _MOST_WRAPPED_STEPS and not self.session.is_running
        self.list.setWordWrap(wraps)
        self.list.setUniformItemSizes(not wraps)
        self._lines.reload()
        self.list.setCurrentIndex(self._lines.index(self._playback.position))
        self._is_refreshing = False

    @Slot()
    def _go_to_chosen(self) -> None:
        if not self._is_refreshing and (chosen := self.list.selectedIndexes()):
            self._playback.seek(chosen[0].row())
