"""The bar that says what went wrong, and the status bar that shows what is under way."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QStatusBar, QWidget

from kmeans_gui.ui import theme
from kmeans_gui.ui.jobs import Jobs
from kmeans_gui.ui.widgets import Text, described, flat_button

_POLL_MS = 150
_REMARK_MS = 12_000


class MessageBar(QWidget):
    """Stays until it is dismissed or overtaken, and blocks nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(theme.WARNING_BACKGROUND)
        self.text = Text()
        self.text.setForegroundRole(theme.WARNING_TEXT)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 6, 6, 6)
        self._row.addWidget(self.text, 1)
        self._row.addWidget(flat_button("✕", "Dismiss", "Dismiss this message.", self.dismiss))
        self.remedies: dict[str, QPushButton] = {}
        self.hide()

    @Slot(str)
    def say(self, text: str) -> None:
        self.dismiss()
        self.text.setText(text)
        self.show()

    def offer(self, name: str, remedy: Callable[[], object]) -> None:
        button = self.remedies[name] = QPushButton(name)
        button.clicked.connect(lambda: remedy())
        self._row.insertWidget(self._row.count() - 1, button)

    @Slot()
    def dismiss(self) -> None:
        while self.remedies:
            self.remedies.popitem()[1].deleteLater()
        self.hide()


class StatusBar(QStatusBar):
    """Progress and Cancel appear only for work that outlasts a moment."""

    def __init__(self, jobs: Jobs, cancel: Callable[[], None]) -> None:
        super().__init__()
        self._jobs = jobs
        self.doing = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.progress = described(QProgressBar(textVisible=False), "Progress", "How far the work has come.")
        self.progress.setFixedSize(160, 10)
        self.cancel = flat_button("Cancel", "Cancel", "Stop this work (Esc).", cancel)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)
        for widget in (self.doing, self.progress, self.cancel):
            self.addPermanentWidget(widget)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        jobs.changed.connect(self._notice_jobs)
        self._show_progress()

    @Slot(str)
    def remark(self, text: str) -> None:
        self.showMessage(text, _REMARK_MS)

    @Slot()
    def _notice_jobs(self) -> None:
        if not self._jobs.labelled:
            self._poll.stop()
            self._show_progress()
        elif not self._poll.isActive():
            self._poll.start()

    @Slot()
    def _show_progress(self) -> None:
        jobs = self._jobs.labelled
        for widget in (self.doing, self.progress, self.cancel):
            widget.setVisible(bool(jobs))
        for job in jobs[-1:]:
            self.doing.setText(f"{job.task.label}…")
            self.progress.setRange(0, 0 if job.fraction is None else 100)
            self.progress.setValue(int(100 * (job.fraction or 0)))
