"""Drives the real window as a user would, for tests and benchmarks."""

import time

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from kmeans_gui.ui.figures import Figure


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        if condition():
            return
        assert time.monotonic() < deadline, "the window did not get there in time"
        time.sleep(0.001)


def settle(window):
    """Wait until no job runs and every visible widget has caught up."""
    calm_rounds = 0

    def is_calm():
        nonlocal calm_rounds
        calm_rounds = calm_rounds + 1 if window.session.jobs.is_idle else 0
        return calm_rounds > 4

    wait_until(is_calm)


def open_table(window, source):
    window.controller.open(source)
    settle(window)


def run_to_end(window):
    window.menus.actions["Run"].trigger()
    settle(window)
    window.playback.show_result()
    settle(window)


def save_figure(widget, path):
    figure = Figure(widget, path.suffix)
    list(figure.paint())
    figure.write(path)


def choose(choice, text):
    """Pick an entry of a drop-down list, as a click would."""
    index = choice.findText(text)
    assert index >= 0, f"{text} is not on offer"
    choice.setCurrentIndex(index)
    choice.activated.emit(index)
