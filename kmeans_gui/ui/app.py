"""Starts the application: `kmeans-gui [FILE]`."""

import argparse
import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from kmeans_gui import APP_NAME, __version__
from kmeans_gui.ui import appearance
from kmeans_gui.ui.crashes import CrashReporter
from kmeans_gui.ui.icons import app_icon
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.main_window import MainWindow
from kmeans_gui.ui.tabs import VIEWS, view_class


def create_window() -> MainWindow:
    """The window, not yet shown, in the application that is already running or a new one."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    if not app.findChild(QTimer, "collector"):
        _set_up(app)
    appearance.follow_system()
    return MainWindow()


def _set_up(app: QApplication) -> None:
    app.setApplicationName(APP_NAME)
    app.setDesktopFileName("kmeans-studio")
    app.setWindowIcon(app_icon())
    app.setStyle("Fusion")
    appearance.choose(appearance.chosen())
    app.styleHints().colorSchemeChanged.connect(appearance.follow_system)
    # The GUI thread asks for the GIL hundreds of times a frame; by default each wait may take 5 ms.
    sys.setswitchinterval(0.0002)
    # Left to itself, the cyclic collector may run on a worker thread and destroy widgets there.
    gc.disable()
    collector = QTimer(app, interval=500)
    collector.setObjectName("collector")
    collector.timeout.connect(_collect_garbage)
    collector.start()


def _collect_garbage() -> None:
    due = [
        age
        for age, (count, limit) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
        if count > limit
    ]
    if due:
        gc.collect(max(due))


def warm_up(window: MainWindow) -> None:
    """Load the libraries and the kernels while the user is still choosing a file."""
    window.session.jobs.submit("warm-up", Task(_load))


def _load(job: Job) -> None:
    for title in VIEWS:
        view_class(title)
    import kmeans_gui.workflow.opening

    job.check()
    import kmeans_gui.workflow.clustering  # noqa: F401
    from kmeans_gui.core import engine

    job.check()
    engine.warm_up()
    gc.freeze()  # What is loaded stays for good, and would only slow every collection.


class _Application(QApplication):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def main() -> int:
    parser = argparse.ArgumentParser(prog="kmeans-gui", description=f"Open the {APP_NAME} window.")
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .kmeans project")
    parser.add_argument("--version", action="version", version=__version__)
    arguments = parser.parse_args()
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    app = _Application(sys.argv[:1])
    window = create_window()
    CrashReporter(window)
    app.file_opened.connect(window.opener.open)
    window.show()
    app.processEvents()  # Paint before the background work competes for the GIL.
    if arguments.file:
        window.opener.open(arguments.file)
    warm_up(window)
    status = app.exec()
    window.session.jobs.close()
    return status
