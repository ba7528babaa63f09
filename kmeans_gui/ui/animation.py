"""The playback as an animated GIF, with each step's sentence as a caption."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEasingCurve, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui import theme
from kmeans_gui.ui.figures import figure_image
from kmeans_gui.ui.follower import View
from kmeans_gui.ui.gif import Still, write_gif
from kmeans_gui.ui.paced import Paced, Work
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
        Paced("Export animation", "Recording the playback…", _record(view, playback, path), parent).start()
    else:
        session.jobs.failed.emit(
            "There is nothing to animate. Finish a run, and open a tab that plots its rows."
        )


def _record(view: PointsView, playback: Playback, path: Path) -> Work:
    session, steps, position = playback.session, playback.steps, playback.position
    stills: list[Still] = []
    try:
        for share in _play(view, playback, stills):
            yield share
            if playback.steps is not steps or not view.isVisible():
                return
    finally:
        if playback.steps is steps:
            playback.seek(position)
    session.write(path, partial(write_gif, stills, path))


def _play(view: PointsView, playback: Playback, stills: list[Still]) -> Work:
    session, steps, last = playback.session, playback.steps, len(playback.steps) - 1
    positions = np.unique(np.linspace(0, last, _MOST_STILLS).round().astype(int)).tolist()
    n_updates = sum(step.kind != "assign" for step in steps)
    n_glides = min(_MOST_GLIDE_STILLS, (_MOST_STILLS - len(positions)) // max(n_updates, 1))
    easing = QEasingCurve(QEasingCurve.Type.InOutSine)
    glides = [easing.valueForProgress((each + 1) / (n_glides + 1)) for each in range(n_glides)]
    pause = min(_STEP_MILLISECONDS, _MOST_MILLISECONDS // len(positions))

    def take(glide: float, milliseconds: int) -> Work:
        session.update(glide=glide)
        yield None
        while not (view.is_drawn and (figure := view.figure())):
            yield None
        scale = min(figure.devicePixelRatioF(), np.sqrt(_MOST_PIXELS / (figure.width() * figure.height())))
        caption = playback.sentence(playback.position)
        stills.append(Still(_captioned(figure_image(figure, scale), caption, scale), milliseconds))

    for position in positions:
        yield position / len(steps)
        playback.seek(position)
        while not (session.frame and session.frame.step is steps[position]):
            yield None
        for glide in glides if session.frame.has_moved else ():
            yield from take(glide, _GLIDE_MILLISECONDS)
        yield from take(1.0, _END_MILLISECONDS if position == last else pause)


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
