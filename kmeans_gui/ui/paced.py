"""Work that only the GUI thread can do, such as painting a widget, done a little at a time."""

from collections.abc import Generator

from PySide6.QtCore import QElapsedTimer, QTimer, Slot
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

_TURN_MS = 30

# It yields the share that is done, or None to let the window catch up. Cancel closes it.
Work = Generator[float | None, None, None]


class Paced(QProgressDialog):
    """Appears only if the work outlasts its first turn. Being modal, it keeps the view as it is."""

    def __init__(self, title: str, doing: str, work: Work, parent: QWidget) -> None:
        super().__init__(doing, "Cancel", 0, 100, parent)
        self.setWindowTitle(title)
        self._work = work
        # The dialog's own `setValue` would run the event loop from within a turn of it.
        self._bar = QProgressBar(self)
        self.setBar(self._bar)
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._take_turn)
        self.canceled.connect(self._end)
        self.rejected.connect(self._end)

    def start(self) -> None:
        self._timer.start()
        self._take_turn()
        if self._timer.isActive():
            self.open()

    @Slot()
    def _take_turn(self) -> None:
        clock = QElapsedTimer()
        clock.start()
        goes_on = False
        try:
            for share in self._work:
                if share is not None:
                    self._bar.setValue(int(100 * share))
                if goes_on := share is None or clock.hasExpired(_TURN_MS):
                    break
        finally:
            if not goes_on:
                self._end()

    @Slot()
    def _end(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._work.close()
            self.hide()
            self.deleteLater()
