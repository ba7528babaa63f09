"""An unexpected error goes to a log file and a dialog, and the window carries on."""

import logging
import platform
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType
from typing import ParamSpec, TypeVar

import platformdirs
from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from kmeans_gui import APP_NAME, __version__

Given = ParamSpec("Given")
Returned = TypeVar("Returned")


def guarded(override: Callable[Given, Returned]) -> Callable[Given, Returned | None]:
    """For a method that Qt calls while it paints or lays out a list.

    PySide leaves such an error pending while Qt carries on, and later calls into Python can then crash.
    """

    @wraps(override)
    def call(*arguments: Given.args, **options: Given.kwargs) -> Returned | None:
        try:
            return override(*arguments, **options)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    return call


class CrashReporter(QObject):
    _crashed = Signal(str)

    def __init__(self, window: QWidget, log_folder: Path | None = None) -> None:
        super().__init__(window)
        self._window = window
        self.log_path = (log_folder or platformdirs.user_log_path("kmeans-studio")) / "errors.log"
        self.dialog: QMessageBox | None = None
        # Queued: the error may come from another thread, or from the middle of painting.
        self._crashed.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._report

    def _report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = f"{APP_NAME} {__version__} on {platform.platform()}\n"
        details += "".join(traceback.format_exception(kind, error, trace))
        with suppress(OSError):
            self.log_path.parent.mkdir(parents=True, exist_ok=True)
            log = RotatingFileHandler(self.log_path, maxBytes=2**20, backupCount=1, encoding="utf-8")
            log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.emit(logging.makeLogRecord({"msg": details}))
            log.close()
        self._crashed.emit(details)

    @Slot(str)
    def _show(self, details: str) -> None:
        """One dialog at a time: an error in painting repeats."""
        if self.dialog and self.dialog.isVisible():
            return
        text = f"Something went wrong inside {APP_NAME}. Your work is still here, and can be saved."
        self.dialog = box = QMessageBox(QMessageBox.Icon.Warning, APP_NAME, text, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(f"The details are also in {self.log_path}.")
        box.setDetailedText(details)
        box.setStandardButtons(QMessageBox.StandardButton.Close)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        box.setModal(False)
        box.show()
