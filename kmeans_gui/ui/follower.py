"""The base of every panel and view: a change marks it dirty, and it redraws only when it can be seen."""

from typing import Any

from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.session import Change, Session


class Follower(QWidget):
    follows = Change.ALL

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._dirty = Change.ALL
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.catch_up)
        session.changed.connect(self.mark)

    def refresh(self, change: Change) -> None:
        """Bring the widget in line with the session. `change` is all that happened since the last call."""
        raise NotImplementedError

    @Slot(object)
    def mark(self, change: Change) -> None:
        self._dirty |= change
        if change & self.follows and self.isVisible():
            self._soon.start()

    @Slot()
    def catch_up(self) -> None:
        if self._dirty & self.follows and self.isVisible():
            change, self._dirty = self._dirty, Change(0)
            self.refresh(change)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.catch_up()


class View(Follower):
    """A central tab."""

    # Whether the playback controls belong under it.
    plays = False

    def figure(self) -> QWidget | None:
        """The part to save as a picture: the plots without their controls."""
        return None

    def state(self) -> dict[str, Any]:
        """The user's choices in this view, as JSON, for the project file."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take up `state()` again. The session already holds the project; anything unknown is ignored."""
