"""The playback controls, and the sentence that says what just happened."""

from PySide6.QtCore import QSignalBlocker, Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QToolButton, QVBoxLayout

from kmeans_gui.ui import preferences
from kmeans_gui.ui.controller import Controller
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.icons import icon
from kmeans_gui.ui.session import Change
from kmeans_gui.ui.widgets import Choice, Line, described, flat_button
from kmeans_gui.workflow.narration import ending
from kmeans_gui.workflow.pace import PACES


class _Slider(QSlider):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right are the window's, which steps with a glide, and starts a run if there is none."""
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()
        else:
            super().keyPressEvent(event)


class PlayerPanel(Follower):
    follows = Change.FRAME | Change.CHOICES | Change.THEME

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.session)
        self._playback = playback = controller.playback
        self.buttons: dict[str, QToolButton] = {}
        row = QHBoxLayout()
        row.setSpacing(2)
        for shape, name, tip, action in (
            ("first", "First step", "Back to the start.", lambda: playback.seek(0)),
            ("back", "Step back", "One step back (Left).", lambda: playback.step_by(-1)),
            ("play", "Play or pause", "Play or pause (Space).", controller.play_or_pause),
            (
                "forward",
                "Step forward",
                "One step on (Right). Before a run, start one step by step.",
                controller.step,
            ),
            ("last", "Result", "Jump to the result.", playback.show_result),
        ):
            self.buttons[shape] = flat_button("", name, tip, action)
            row.addWidget(self.buttons[shape])
        self.slider = described(_Slider(Qt.Orientation.Horizontal), "Step", "Drag to go through the steps.")
        self.slider.valueChanged.connect(playback.seek)
        self.counter = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.counter.setMinimumWidth(self.fontMetrics().horizontalAdvance("000 / 000"))
        self.speed = Choice("Speed", "How fast the steps are played.", {name: name for name in PACES})
        self.speed.setMinimumContentsLength(5)
        self.speed.show_value(preferences.text("pace", playback.pace))
        playback.pace = str(self.speed.value)
        self.speed.activated.connect(self._choose_pace)
        self.sentence = Line(scale=1.1)
        self.sentence.setAccessibleName("What happened")

        row.addSpacing(6)
        row.addWidget(self.slider, 1)
        row.addWidget(self.counter)
        row.addSpacing(4)
        row.addWidget(self.speed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 2)
        layout.setSpacing(4)
        layout.addWidget(self.sentence)
        layout.addLayout(row)
        playback.changed.connect(lambda: self.mark(Change.FRAME))

    def refresh(self, change: Change) -> None:
        playback = self._playback
        n_steps, position = len(playback.steps), playback.position
        for shape, button in self.buttons.items():
            button.setIcon(icon("pause" if shape == "play" and playback.is_playing else shape))
            button.setEnabled(n_steps > 0 or shape in ("play", "forward"))
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(n_steps - 1, 0))
            self.slider.setValue(position)
        self.counter.setText(f"{position + 1} / {n_steps}" if n_steps else "")
        self.sentence.setText(self._sentence())

    def _sentence(self) -> str:
        playback, fit = self._playback, self.session.fit
        if not playback.steps or not self.session.frame:
            return "Clustering…" if self.session.is_running or fit else self._invitation()
        text = playback.sentence(playback.position)
        if fit and self.session.frame.is_result:
            return f"{text} {ending(fit)}"
        if playback.start == playback.best:
            return text
        return f"Start {playback.start + 1}{'' if playback.best is None else ', not the one kept'}. {text}"

    def _invitation(self) -> str:
        match self.session.recipe.start_centers:
            case None:
                return "Press Run to watch the clusters form."
            case ():
                return "Click in the Scatter plot once for each starting centre."
            case _:
                return "Place more centres, press Run, or go step by step with the Right arrow key."

    @Slot()
    def _choose_pace(self) -> None:
        self._playback.pace = str(self.speed.value)
        preferences.remember("pace", self._playback.pace)
