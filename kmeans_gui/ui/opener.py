"""The ways in: the file dialog, a drop, a paste, and the import dialog when reading needs help."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Qt, Slot
from PySide6.QtWidgets import QApplication, QWidget

from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.samples import Sample
from kmeans_gui.ui import dialogs, preferences
from kmeans_gui.ui.controller import Controller
from kmeans_gui.ui.keeper import Keeper
from kmeans_gui.ui.panels.messages import MessageBar

if TYPE_CHECKING:
    from kmeans_gui.workflow.opening import Opened, Source


def source_in(data: QMimeData) -> Path | str | None:
    """The file or the cells in a drop or on the clipboard."""
    if data.hasUrls():
        return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
    return data.text() if data.text().strip() else None


class Opener(QObject):
    def __init__(self, window: QWidget, controller: Controller, keeper: Keeper, messages: MessageBar) -> None:
        super().__init__(window)
        self._window, self._controller, self._keeper, self._messages = window, controller, keeper, messages
        self.can_reread = False  # Only a table from a file or a paste has import options.
        controller.opened.connect(self._note_opened)
        controller.unreadable.connect(self._report_unreadable)
        controller.unusable.connect(self._report_unusable)

    @Slot(object)
    def open(self, source: Source) -> None:
        if self._keeper.may_discard(partial(self.open, source)):
            self._controller.open(source)

    @Slot()
    def browse(self) -> None:
        if path := dialogs.ask_open_path(self._window, "Open a table or project"):
            self.open(path)

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if source := data and source_in(data):
            self.open(source)
        else:
            self._messages.say("The clipboard holds no table. Copy some cells in a spreadsheet first.")

    def reread(self) -> None:
        source, table = self._controller.source, self._controller.session.table
        if isinstance(source, Path | str) and table and self._keeper.may_discard(self.reread):
            self._ask_options(source, table.options, "")

    def _ask_options(self, source: Path | str, options: ReadOptions, problem: str) -> None:
        from kmeans_gui.ui.import_dialog import ImportDialog

        dialog = ImportDialog(self._controller.session, source, options, problem, self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self._controller.open(source, dialog.options))
        dialog.open()

    @Slot(object)
    def _note_opened(self, opened: Opened) -> None:
        self.can_reread = isinstance(opened.source, Path | str) and opened.project_path is None
        self._messages.dismiss()
        if isinstance(opened.source, Sample):
            self._controller.session.said.emit(opened.source.description)
        if isinstance(opened.source, Path):
            preferences.add_recent(opened.source)
            dialogs.start_in(opened.source.absolute().parent)

    @Slot(object, object, str)
    def _report_unreadable(self, source: Path | str, options: ReadOptions, problem: str) -> None:
        self._messages.say(problem)
        self._ask_options(source, options, problem)

    @Slot(object)
    def _report_unusable(self, opened: Opened) -> None:
        source, table = opened.source, opened.project.table
        self._messages.say(opened.problem)
        if isinstance(source, Path | str):
            self._messages.offer(
                "Import options…", lambda: self._ask_options(source, table.options, opened.problem)
            )
        self._messages.offer("Open anyway", lambda: self._controller.adopt(opened))
