"""Photographs the real window for the docs: `python -m docs.images.make`."""

import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtTest import QTest

from benchmarks.window import desktop, shown_window
from kmeans_gui.progress import Token
from kmeans_gui.tables.samples import REAL
from kmeans_gui.ui.gif import Still, write_gif
from kmeans_gui.ui.main_window import MainWindow
from tests.ui.driving import open_table, run_to_end, settle

_HERE = Path(__file__).parent
_SEED = 24  # Its centres have a long way to go.
_FIRST_MS, _FRAME_MS, _LAST_MS = 1200, 40, 3000


def film(window: MainWindow) -> list[Still]:
    window.playback.seek(0)
    settle(window)
    stills, shots = [Still(window.grab().toImage(), _FIRST_MS)], []
    window.playback.play()
    while window.playback.is_playing or window.session.glide < 1:
        QTest.qWait(_FRAME_MS)
        shots.append((window.grab().toImage(), time.perf_counter()))
    stills += [Still(image, round(1000 * (end - start))) for (image, start), (_, end) in pairwise(shots)]
    settle(window)
    return [*stills, Still(window.grab().toImage(), _LAST_MS)]


if __name__ == "__main__":
    with desktop(), shown_window() as window:
        open_table(window, REAL[0])
        window.session.change_settings(seed=_SEED)
        run_to_end(window)
        window.status.clearMessage()
        window.grab().save(str(_HERE / "window.png"))
        write_gif(film(window), _HERE / "iris.gif", Token())
