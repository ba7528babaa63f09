import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from kmeans_gui.tables.samples import REAL
from kmeans_gui.ui import dialogs
from kmeans_gui.ui.app import create_window
from tests.ui.driving import open_table


@pytest.fixture
def studio(qapp, qtbot, tmp_path, monkeypatch):
    """The real main window, shown, with preferences of its own."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: dialogs.Button.Discard)
    window = create_window()
    window.resize(1280, 720)
    window.show()
    qtbot.waitExposed(window)
    yield window
    window.session.jobs.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


@pytest.fixture
def iris_studio(studio):
    open_table(studio, REAL[0])
    return studio


@pytest.fixture
def save_to(monkeypatch):
    """Answers the next "save as" dialogs with a path."""

    def answer(path):
        monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: path)
        return path

    return answer
