"""The playback as an animated GIF, with each step's sentence as a caption."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEasingCurve, QRectF, Qt, QTimer, Slot
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from kmeans_gui.ui import theme
from kmeans_gui.ui.figures import figure_image
from kmeans_gui.ui.follower import View
from kmeans_gui.ui.gif import Still, write_gif
from kmeans_gui.ui.jobs import Task
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.points.points_view import PointsView
from kmeans_gui.ui.points.strokes import font

# These bound the memory, at 400 MB, and the length, at about half a minute.
_MOST_PIXELS = 800_000
_MOST_STILLS = 120
_MOST_MILLISECONDS = 30_000
_STEP_MILLISECONDS = 1_300
_END_MILLISECONDS = 3_000
_GLIDE_MILLISECONDS = 50
_MOST_GLIDE_STILLS = 9


def save_animation(view: View, playback: Playback, path: Path, parent: QWidget) -> None:
    """Play the chosen start through `view`, and write what it shows. Returns at once."""
    session = playback.session
    if isinstance(view, PointsView) and view.keys and playback.steps and not session.is_running:
        Recorder(view, playback, path, parent).open()
    else:
        session.jobs.failed.emit(
            "There is nothing to animate. Finish a run, and open a tab that plots its rows."
        )


class Recorder(QProgressDialog):
    """Takes one still for each turn of the event loop. Being modal, it keeps the view as it is."""

    def __init__(self, view: PointsView, playback: Playback, path: Path, parent: QWidget) -> None:
        super().__init__("Recording the playback…", "Cancel", 0, 1, parent)
        self.setWindowTitle("Export animation")
        self._view, self._playback, self._path = view, playback, path
        self._steps, self._position = playback.steps, playback.position
        self._stills: list[Still] = []
        self._recording = self._record()
        # The dialog's own `setValue` would run the event loop from within a turn of it.
        self._bar = QProgressBar(self, maximum=len(playback.steps))
        self.setBar(self._bar)
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._advance)
        self.canceled.connect(self._end)
        self.rejected.connect(self._end)
        self._timer.start()

    @Slot()
    def _advance(self) -> None:
        if self._playback.steps is not self._steps or not self._view.isVisible():
            self._end()
        elif next(self._recording, "ended"):
            self._end()
            session = self._playback.session
            work = partial(write_gif, self._stills, self._path)
            task = Task(work, session.said.emit, label=f"Writing {self._path.name}", must_finish=True)
            session.jobs.submit(self._path, task, supersede=False)

    @Slot()
    def _end(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            if self._playback.steps is self._steps:
                self._playback.seek(self._position)
            self.hide()
            self.deleteLater()

    def _record(self) -> Iterator[None]:
        session, last = self._playback.session, len(self._steps) - 1
        positions = np.unique(np.linspace(0, last, _MOST_STILLS).round().astype(int)).tolist()
        n_updates = sum(step.kind != "assign" for step in self._steps)
        glides = np.arange(min(_MOST_GLIDE_STILLS, (_MOST_STILLS - len(positions)) // max(n_updates, 1)))
        pause = min(_STEP_MILLISECONDS, _MOST_MILLISECONDS // len(positions))
        for position in positions:
            self._bar.setValue(position)
            self._playback.seek(position)
            while not (session.frame and session.frame.step is self._steps[position] and self._view.is_drawn):
                yield
            has_moved = position and not np.array_equal(*session.frame.trail[-2:])
            for share in (glides + 1) / (len(glides) + 1) if has_moved else ():
                glide = QEasingCurve(QEasingCurve.Type.InOutSine).valueForProgress(share)
                yield from self._take(position, glide, _GLIDE_MILLISECONDS)
            yield from self._take(position, 1.0, _END_MILLISECONDS if position == last else pause)

    def _take(self, position: int, glide: float, milliseconds: int) -> Iterator[None]:
        self._playback.session.update(glide=glide)
        yield
        while not (self._view.is_drawn and (figure := self._view.figure())):
            yield
        scale = min(figure.devicePixelRatioF(), np.sqrt(_MOST_PIXELS / (figure.width() * figure.height())))
        caption = self._playback.sentence(position)
        self._stills.append(Still(_captioned(figure_image(figure, scale), caption, scale), milliseconds))


def _captioned(picture: QImage, caption: str, scale: float) -> QImage:
    colours, lettering = theme.current(), font(1.1)
    band = QRectF(
        0, picture.height() / scale, picture.width() / scale, QFontMetricsF(lettering).height() * 2 + 4
    )
    image = QImage(picture.width(), round(band.bottom() * scale), QImage.Format.Format_RGB32)
    image.fill(QColor(colours.window))
    with QPainter(image) as painter:
        painter.drawImage(0, 0, picture)
        painter.scale(scale, scale)
        painter.setFont(lettering)
        painter.setPen(QColor(colours.text))
        painter.drawText(
            band.adjusted(8, 0, -8, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, caption
        )
    return image
