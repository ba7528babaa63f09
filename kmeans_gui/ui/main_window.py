"""The main window: it puts the parts together, and does nothing else."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMargins, QSize, Qt, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from kmeans_gui import APP_NAME
from kmeans_gui.ui import preferences
from kmeans_gui.ui.controller import Controller
from kmeans_gui.ui.docks import Docks
from kmeans_gui.ui.exports import Exports
from kmeans_gui.ui.follower import View
from kmeans_gui.ui.keeper import Keeper
from kmeans_gui.ui.menus import Menus
from kmeans_gui.ui.opener import Opener, source_in
from kmeans_gui.ui.panels.convergence import ConvergencePanel
from kmeans_gui.ui.panels.data import DataPanel
from kmeans_gui.ui.panels.messages import MessageBar, StatusBar
from kmeans_gui.ui.panels.parameters import ParametersPanel
from kmeans_gui.ui.panels.player import PlayerPanel
from kmeans_gui.ui.panels.result import ResultPanel
from kmeans_gui.ui.panels.steps import StepLog
from kmeans_gui.ui.panels.welcome import Welcome
from kmeans_gui.ui.playback import Playback
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.tabs import Tabs

if TYPE_CHECKING:
    from kmeans_gui.workflow.opening import Opened

# What a title bar and borders may take of a small screen.
_FRAME = QMargins(0, 32, 0, 8)
_PLAYBACK_KEYS = {
    Qt.Key.Key_Space: "Play or pause",
    Qt.Key.Key_Right: "Step forward",
    Qt.Key.Key_Left: "Step back",
}


def _stacked(*widgets: QWidget, stretched: QWidget) -> QWidget:
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretched))
    return holder


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        self.session = session = Session()
        super().__init__()
        session.setParent(self)
        self.playback = Playback(session)
        self.controller = Controller(session, self.playback)
        self.data, self.parameters = DataPanel(session), ParametersPanel(session)
        self.welcome, self.messages = Welcome(), MessageBar()
        self.tabs, self.player = Tabs(session), PlayerPanel(self.controller)
        self.result, self.convergence = ResultPanel(session), ConvergencePanel(self.playback)
        self.steps = StepLog(self.playback)
        self.status = StatusBar(session.jobs, self.controller.stop)
        self.exports = Exports(self, self.playback, self.tabs)
        self.keeper = Keeper(self, self.playback, self.tabs)
        self.opener = Opener(self, self.controller, self.keeper, self.messages)
        self._lay_out()
        self.menus = Menus(self)
        self._connect()

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(_stacked(self.tabs, self.player, stretched=self.tabs))
        self.setCentralWidget(_stacked(self.messages, self._pages, stretched=self._pages))
        panels = {"Data": self.data, "Parameters": self.parameters, "Result": self.result}
        self.docks = Docks(self, {**panels, "Convergence": self.convergence, "Steps": self.steps})
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowTitle(APP_NAME)
        if not self.restoreGeometry(preferences.blob("geometry")):
            room = self.screen().availableSize().shrunkBy(_FRAME)
            self.resize(QSize(1280, 720).boundedTo(room))
        self.welcome.browse.setFocus()

    def _connect(self) -> None:
        self.welcome.browse_requested.connect(self.opener.browse)
        self.welcome.source_chosen.connect(self.opener.open)
        self.controller.opened.connect(self._show_opened)
        self.keeper.saved.connect(self._show_title)
        self.tabs.view_shown.connect(self._fit_player_to)
        self.parameters.placing_began.connect(lambda: self.tabs.open("Scatter"))
        self.session.jobs.failed.connect(self.messages.say)
        self.session.said.connect(self.status.remark)
        self.session.said.connect(self.messages.dismiss)

    def run(self) -> None:
        self.messages.dismiss()
        self._focus_playback()
        self.controller.run()

    def show_view(self, title: str) -> None:
        self.tabs.open(title)
        self.tabs.setFocus()

    def assign_new_rows(self) -> None:
        from kmeans_gui.ui.predict_dialog import PredictDialog

        dialog = self.findChild(PredictDialog) or PredictDialog(self.session, self)
        dialog.show()
        dialog.raise_()

    def _focus_playback(self) -> None:
        """So that Space and the arrows go to it."""
        if self.player.isVisible():
            self.player.slider.setFocus()

    @Slot(object)
    def _show_opened(self, opened: Opened) -> None:
        self.docks.reveal()
        self._pages.setCurrentIndex(1)
        self.keeper.take_up(opened)
        self._show_title()
        self._focus_playback()

    @Slot()
    def _show_title(self) -> None:
        table = self.session.table
        assert table
        self.setWindowTitle(f"{(self.keeper.path or table).name} – {APP_NAME}")

    @Slot(object)
    def _fit_player_to(self, view: View) -> None:
        self.player.setVisible(view.plays)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.session.changed.emit(Change.THEME)
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The playback's keys arrive here when the focused control has no use for them."""
        if command := _PLAYBACK_KEYS.get(Qt.Key(event.key())):
            self.menus.actions[command].trigger()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and source_in(event.mimeData()):
            # Never a move, which would have the other program delete what was dragged.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if source := source_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opener.open(source)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.keeper.may_close():
            event.ignore()
            return
        preferences.remember("geometry", self.saveGeometry())
        self.docks.remember()
        self.hide()
        self.playback.pause()
        self.session.jobs.close()
