"""The panels around the plot, and where they stand."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMainWindow, QTabWidget, QWidget

from kmeans_gui.ui import preferences
from kmeans_gui.ui.widgets import Line, flat_button

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_AREAS = {"Data": _LEFT, "Parameters": _LEFT, "Result": _RIGHT, "Convergence": _RIGHT, "Steps": _RIGHT}


def _title_bar(dock: QDockWidget) -> QWidget:
    """Qt's own has buttons that are lost on a dark background."""
    bar, title = QWidget(), Line(bold=True)
    title.setText(dock.windowTitle())
    dock.windowTitleChanged.connect(title.setText)
    close = flat_button("✕", "Close the panel", "Close this panel. View > Panels brings it back.", dock.close)
    close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    close.setFixedHeight(title.sizeHint().height() + 4)
    row = QHBoxLayout(bar)
    row.setContentsMargins(8, 2, 4, 0)
    row.addWidget(title, 1)
    row.addWidget(close)
    return bar


class Docks:
    """They stay out of sight until there is a table."""

    def __init__(self, window: QMainWindow, panels: dict[str, QWidget]) -> None:
        self._window = window
        self._are_revealed = False
        self.all = {title: QDockWidget(title, window) for title in panels}
        window.setTabPosition(_LEFT | _RIGHT, QTabWidget.TabPosition.South)
        for title, dock in self.all.items():
            dock.setObjectName(title)
            dock.setWidget(panels[title])
            dock.setTitleBarWidget(_title_bar(dock))
            dock.hide()

    def reveal(self) -> None:
        if not self._are_revealed:
            self._are_revealed = True
            self.reset()
            self._window.restoreState(preferences.blob("layout"))

    def remember(self) -> None:
        if self._are_revealed:
            preferences.remember("layout", self._window.saveState())

    def reset(self) -> None:
        window, docks = self._window, self.all
        for title, dock in docks.items():
            dock.setFloating(False)
            window.addDockWidget(_AREAS[title], dock)
            dock.show()
        window.tabifyDockWidget(docks["Convergence"], docks["Steps"])
        docks["Convergence"].raise_()
        window.resizeDocks([docks["Data"], docks["Result"]], [300, 275], Qt.Orientation.Horizontal)
        window.resizeDocks([docks["Data"], docks["Parameters"]], [1000, 1], Qt.Orientation.Vertical)
        window.resizeDocks([docks["Result"], docks["Convergence"]], [360, 250], Qt.Orientation.Vertical)
