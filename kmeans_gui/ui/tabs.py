"""The central tabs. A view is imported and built when it is first shown."""

from importlib import import_module
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from kmeans_gui.ui.follower import View
from kmeans_gui.ui.session import Session

# Title: module, class, tooltip.
VIEWS = {
    "Scatter": ("scatter", "ScatterView", "Any two columns or components, with the centres as they move"),
    "Pairs": ("pairs", "PairsView", "Several columns, each against each"),
    "3D": ("space", "SpaceView", "Three columns or components, to turn with the mouse"),
    "Profiles": ("profiles", "ProfilesView", "What sets each cluster apart"),
    "Quality": ("quality", "QualityView", "How distinct the clusters are, and how they match known classes"),
    "Choose k": ("choose_k", "ChooseKView", "Try a range of cluster counts, and get a suggestion"),
    "Table": ("table", "TableView", "Every row, with its cluster"),
    "Runs": ("runs", "RunsView", "Go back to an earlier run, or compare two"),
}


def view_class(title: str) -> Any:
    module, name, _ = VIEWS[title]
    return getattr(import_module(f"kmeans_gui.ui.views.{module}"), name)


def _stops(view: QWidget) -> list[QWidget]:
    """The controls of `view` that the Tab key stops at, in order."""
    stops, each = [], view.nextInFocusChain()
    while each and each is not view:
        if view.isAncestorOf(each) and each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy():
            stops.append(each)
        each = each.nextInFocusChain()
    return stops


class Tabs(QTabWidget):
    view_shown = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._views: dict[str, View] = {}
        self._saved_states: dict[str, dict[str, Any]] = {}
        self.setDocumentMode(True)
        self.tabBar().setAccessibleName("Views")
        for index, (title, (*_, tip)) in enumerate(VIEWS.items()):
            page = QWidget()
            QVBoxLayout(page).setContentsMargins(0, 0, 0, 0)
            self.addTab(page, title)
            self.setTabToolTip(index, f"{tip} (Ctrl+{index + 1})")
        self.currentChanged.connect(self._announce)

    @property
    def title(self) -> str:
        return list(VIEWS)[self.currentIndex()]

    @property
    def view(self) -> View:
        if self.title not in self._views:
            self._build(self.title)
        return self._views[self.title]

    def open(self, title: str) -> View:
        self.setCurrentIndex(list(VIEWS).index(title))
        return self.view

    def state(self) -> dict[str, Any]:
        states = {title: view.state() for title, view in self._views.items()}
        return {"tab": self.title, "views": self._saved_states | states}

    def restore(self, state: dict[str, Any]) -> None:
        """Take up `state()` again. An empty one, as with a new table, leaves the current tab."""
        states = state.get("views")
        named = states.items() if isinstance(states, dict) else ()
        self._saved_states = {title: each for title, each in named if isinstance(each, dict)}
        for title, view in self._views.items():
            if title in self._saved_states:
                view.restore(self._saved_states.pop(title))
        if state.get("tab") in list(VIEWS):
            self.open(state["tab"])
        self._announce()

    def _build(self, title: str) -> None:
        view = view_class(title)(self._session)
        self._views[title] = view
        if title == "Pairs":
            view.pair_chosen.connect(self._open_pair)
        if title in self._saved_states:
            view.restore(self._saved_states.pop(title))
        layout = self.currentWidget().layout()
        assert layout
        layout.addWidget(view)
        for earlier, later in pairwise([self.tabBar(), *_stops(view)]):
            self.setTabOrder(earlier, later)  # Made last, they would otherwise come after every panel.

    @Slot()
    def _announce(self) -> None:
        self.view_shown.emit(self.view)

    @Slot(int, int)
    def _open_pair(self, x: int, y: int) -> None:
        scatter: Any = self.open("Scatter")
        scatter.show_pair(x, y)
