"""The "Show" menu: what a plot draws besides its rows."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from kmeans_gui.ui.points.centres import MOST_LINES
from kmeans_gui.ui.widgets import described, tooltip
from kmeans_gui.workflow.replay import TRAIL_STEPS

OPTIONS = {
    "trails": ("Trails of the centres", f"Where each centre has been in the last {TRAIL_STEPS} steps."),
    "lines": (
        "Lines from rows to centres",
        f"The distances that the clustering makes small. A large table shows those of {MOST_LINES:,} rows.",
    ),
    "ellipses": (
        "Covariance ellipses",
        "For the Mahalanobis and Gaussian distances: the shape that each cluster is measured by. An ellipse "
        "reaches two standard deviations, or one where all clusters share the covariance of the data.",
    ),
    "disagreeing": (
        "Rows whose class differs",
        "At the end of the playback, ring the rows whose reference class is not the one that best matches "
        "their cluster.",
    ),
    "names": ("Names at the centres", "The name of each cluster or class, where there is room for it."),
    "regions": (
        "Decision regions",
        "Tint each place by its nearest centre. This needs exactly two clustered columns: with more, the "
        "plane does not decide a row's cluster.",
    ),
    "proportions": (
        "True proportions",
        "Stretch neither axis, so that Euclidean distances look as they do to the clustering.",
    ),
}


class ShowMenu(QPushButton):
    """An option follows the default that its view gives, until the user makes a choice."""

    changed = Signal()

    def __init__(self, *names: str) -> None:
        super().__init__("Show")
        described(self, "Show", "Choose what the plot draws besides the rows.")
        self.chosen: dict[str, bool] = {}
        self.options: dict[str, QAction] = {}
        menu = QMenu(self, toolTipsVisible=True)
        for name in names:
            text, tip = OPTIONS[name]
            self.options[name] = QAction(text, menu, checkable=True, toolTip=tooltip(tip))
            self.options[name].setData(name)
            menu.addAction(self.options[name])
        menu.triggered.connect(self._choose)
        self.setMenu(menu)

    def offer(self, name: str, is_possible: bool, default: bool) -> None:
        self.options[name].setEnabled(is_possible)
        self.options[name].setChecked(is_possible and self.chosen.get(name, default))

    def shows(self, name: str) -> bool:
        return self.options[name].isChecked()

    @Slot(QAction)
    def _choose(self, option: QAction) -> None:
        self.chosen[option.data()] = option.isChecked()
        self.changed.emit()
