"""The menus and the toolbar: every command, its shortcut, and when it applies."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, Slot
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from kmeans_gui.tables.samples import GENERATED, REAL
from kmeans_gui.ui import appearance, help_pages, preferences
from kmeans_gui.ui.icons import icon
from kmeans_gui.ui.jobs import Task
from kmeans_gui.ui.session import Change
from kmeans_gui.ui.tabs import VIEWS
from kmeans_gui.ui.widgets import literal, tooltip

if TYPE_CHECKING:
    from kmeans_gui.ui.main_window import MainWindow

Condition = Callable[[], object]
_TOOLBAR = {
    "Open": ("open", "Open a table or a project (Ctrl+O)"),
    "Run": ("play", "Cluster the ticked columns (Ctrl+R)"),
    "Stop": ("stop", "Stop, and keep the best so far (Esc)"),
    "Export labels": ("export", "Write every row of the table with its cluster (Ctrl+E)"),
}


class Menus(QObject):
    """`actions` finds a command by its plain name, such as "Export labels"."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Condition] = {}
        for title, fill in (
            ("&File", self._fill_file),
            ("&Edit", self._fill_edit),
            ("&Run", self._fill_run),
            ("&View", self._fill_view),
            ("&Samples", self._fill_samples),
            ("&Help", self._fill_help),
        ):
            menu = window.menuBar().addMenu(title)
            menu.setToolTipsVisible(title == "&Samples")
            fill(menu)
        self._add_toolbar()
        self._session.changed.connect(self._follow)
        self._session.jobs.changed.connect(self._enable)
        window.controller.opened.connect(self._enable)
        self._follow(Change.ALL)

    def _add(
        self,
        menu: QMenu,
        text: str,
        command: Callable[[], object],
        keys: str = "",
        when: Condition | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.setIconVisibleInMenu(False)
        action.triggered.connect(lambda: command())
        self.actions[text.partition("\t")[0].replace("&", "").rstrip("…")] = action
        if when:
            self._conditions[action] = when
        return action

    def _has_table(self) -> bool:
        return self._session.table is not None

    def _has_result(self) -> bool:
        return self._session.result is not None and not self._session.is_running

    def _fill_file(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        opener, keeper, exports = window.opener, window.keeper, window.exports
        add("&Open…", opener.browse, "Ctrl+O")
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add("&Import options…", opener.reread, "Ctrl+I", lambda: opener.can_reread)
        menu.addSeparator()
        add("&Save project", keeper.save, "Ctrl+S", self._has_table)
        add("Save project &as…", partial(keeper.save, ask=True), "Ctrl+Shift+S", self._has_table)
        menu.addSeparator()
        add("&Export labels…", exports.labels, "Ctrl+E", self._has_result)
        add("Export &labels only…", partial(exports.labels, labels_only=True), "", self._has_result)
        extras = menu.addMenu("E&xtra columns in exports")
        for extra, text in (("distance", "&Distance to the centre"), ("silhouette", "&Silhouette")):
            self._add(extras, text, partial(exports.toggle_extra, extra)).setCheckable(True)
        add("Export &centres…", exports.centers, "", self._has_result)
        add("Export repor&t…", exports.report, "Ctrl+Shift+E", self._has_result)
        add("Export &picture…", exports.picture, "Ctrl+P", self._has_table)
        add("Export a&nimation…", exports.animation, "", self._has_result)
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        exports, add = self._window.exports, partial(self._add, menu)
        add("&Paste table", self._window.opener.paste, "Ctrl+V")
        menu.addSeparator()
        add("Copy &labels", exports.copy_labels, "", self._has_result)
        add("Copy &centres", exports.copy_centers, "", self._has_result)
        add("Copy p&icture", exports.copy_picture, "Ctrl+Shift+C", self._has_table)
        add("Copy as c&ommand", lambda: exports.copy_command(self._window.keeper.path), "", self._has_result)
        menu.addSeparator()
        clear = partial(self._session.update, selected=None)
        add("Select &no rows", clear, "Ctrl+Shift+A", lambda: self._session.selected is not None)

    def _fill_run(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        add(
            "&Run", window.run, "Ctrl+R", lambda: self._session.selection and self._session.selection.features
        )
        add("&Stop", window.controller.stop, "Esc", lambda: self._session.jobs.labelled)
        menu.addSeparator()
        # True shortcuts would take these keys from lists and buttons: see MainWindow.keyPressEvent.
        add("&Play or pause\tSpace", window.controller.play_or_pause, "", self._has_table)
        add("Step &forward\tRight", window.controller.step, "", self._has_table)
        add("Step &back\tLeft", partial(window.playback.step_by, -1), "", self._has_table)
        menu.addSeparator()
        add("&Assign new rows…", window.assign_new_rows, "Ctrl+N", self._has_result)

    def _fill_view(self, menu: QMenu) -> None:
        window = self._window
        for number, title in enumerate(VIEWS, 1):
            self._add(menu, title, partial(window.show_view, title), f"Ctrl+{number}", self._has_table)
        menu.addSeparator()
        panels = menu.addMenu("&Panels")
        for dock in window.docks.all.values():
            panels.addAction(dock.toggleViewAction())
        self._conditions[panels.menuAction()] = self._has_table
        self._add(menu, "&Reset layout", window.docks.reset, "", self._has_table)
        looks, group = menu.addMenu("&Appearance"), QActionGroup(self)
        for name in appearance.CHOICES:
            action = group.addAction(self._add(looks, name, partial(appearance.choose, name)))
            action.setCheckable(True)
            action.setChecked(name == appearance.chosen())

    def _fill_samples(self, menu: QMenu) -> None:
        for samples in (REAL, GENERATED):
            for sample in samples:
                action = self._add(menu, sample.title, partial(self._window.opener.open, sample))
                action.setToolTip(tooltip(sample.description))
            menu.addSeparator()

    def _fill_help(self, menu: QMenu) -> None:
        self._add(menu, "Add to the application &menu", self._add_launcher)
        menu.addSeparator()
        self._add(menu, "&Guide", partial(help_pages.show_guide, self._window), "F1")
        self._add(menu, "&About", partial(help_pages.show_about, self._window)).setMenuRole(
            QAction.MenuRole.AboutRole
        )

    def _add_launcher(self) -> None:
        from kmeans_gui.workflow.launcher import install_launcher

        self._session.jobs.submit("launcher", Task(lambda _: install_launcher(), self._session.said.emit))

    def _add_toolbar(self) -> None:
        toolbar = QToolBar("Main", movable=False, iconSize=QSize(18, 18))
        toolbar.setObjectName("toolbar")
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.toggleViewAction().setVisible(False)
        for name, (_, tip) in _TOOLBAR.items():
            action = self.actions[name]
            action.setIconText(f"{name} ")
            action.setToolTip(tip)
            toolbar.addAction(action)
        self._window.addToolBar(toolbar)

    @Slot()
    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_files():
            action = self._recent.addAction(literal(f"{path.name}  ({path.parent})"))
            action.triggered.connect(lambda _=False, path=path: self._window.opener.open(path))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)

    @Slot(object)
    def _follow(self, change: Change) -> None:
        if change & Change.THEME:
            for name, (shape, _) in _TOOLBAR.items():
                self.actions[name].setIcon(icon(shape))
        if change & ~(Change.FRAME | Change.GLIDE):
            self._enable()

    @Slot()
    def _enable(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))
