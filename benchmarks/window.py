"""The real window for a benchmark, and a watch on its GUI thread."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from kmeans_gui.ui.app import create_window, warm_up
from kmeans_gui.ui.main_window import MainWindow
from kmeans_gui.ui.paced import Paced
from resources.packaging.screen import virtual_screen

Work = Callable[[], object]


@contextmanager
def desktop() -> Iterator[Path]:
    """A screen, virtual if the machine has none, and a scratch folder that also takes the preferences."""
    with ExitStack() as stack:
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
            if not shutil.which("Xvfb"):
                sys.exit("This benchmark needs a display, or Xvfb.")
            os.environ.update(stack.enter_context(virtual_screen()).variables)
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        stack.callback(QApplication([]).shutdown)  # Qt exits if its screen goes first.
        yield Path(scratch)


@contextmanager
def shown_window() -> Iterator[MainWindow]:
    window = create_window()
    window.resize(1280, 720)
    window.show()
    watch(window, partial(warm_up, window))
    try:
        yield window
    finally:
        window.session.jobs.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def heartbeat() -> Iterator[list[float]]:
    """The times at which the GUI thread was free."""
    beats = [time.perf_counter()]
    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    yield beats
    heart.stop()
    beats.append(time.perf_counter())


def wait(condition: Callable[[], bool]) -> tuple[float, float]:
    """Run the event loop until `condition` holds. Returns how long that took, and the longest stall."""
    with heartbeat() as beats:
        calm = 0
        while calm < 3:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            calm = calm + 1 if condition() else 0
    return beats[-1] - beats[0], np.diff(beats).max()


def watch(window: MainWindow, work: Work) -> tuple[float, float]:
    QTimer.singleShot(0, work)
    return wait(
        lambda: window.session.jobs.is_idle and not isinstance(QApplication.activeModalWidget(), Paced)
    )
