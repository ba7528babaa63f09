"""How to cluster: four everyday choices and the seed, with the rest folded away."""

import random
from dataclasses import replace

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal, Slot
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLayout, QPushButton, QSpinBox

from kmeans_gui.core.settings import Settings
from kmeans_gui.limits import MAX_CLUSTERS
from kmeans_gui.plurals import count
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.panels.centers_dialog import CentersDialog
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Choice, Notice, Paragraph, Text, described, flat_button
from kmeans_gui.workflow.recipe import Recipe
from kmeans_gui.workflow.wording import METRIC_NAMES, SCALE_NAMES, START_NAMES

_BY_HAND, _FROM_COLUMN = "by hand", "from a column"
_ADVANCED = ("n_init", "refine", "max_iter", "tol")
_TOLERANCES = {0.0: "None", **{10.0**-power: f"1e-{power}" for power in (8, 6, 4, 3, 2)}}
_TIPS = {
    "Clusters": "How many groups to look for: the k of k-means. The Choose k tab helps to decide.",
    "Distance": (
        "Euclidean: straight-line distance; finds round clusters.\n"
        "Mahalanobis: corrects for correlated columns, over the whole table.\n"
        "Mahalanobis per cluster: every cluster has a shape of its own.\n"
        "Gaussian: the same, but a wide cluster cannot swallow its neighbours."
    ),
    "Scaling": (
        "A column with large numbers outweighs the others unless they are scaled. Automatic standardises "
        "when the columns' spreads differ more than tenfold. Results stay in the file's units."
    ),
    "Start": (
        "Where the centres begin. k-means++ spreads them out, and is then refined to the best result "
        "that can be found. The other starts show the textbook algorithm, which can get stuck."
    ),
    "Start column": "The column that gives each row's first cluster.",
    "Seed": "Fixes the random choices: the same seed always gives the same result.",
    "Starts": "How many times to start afresh; the best result is kept. Automatic follows the table's size.",
    "Refine": (
        "After converging, try moving centres and single rows, and keep what improves the result. "
        "Automatic refines k-means++ starts only. Off gives the textbook algorithm."
    ),
    "Iteration limit": "Give up after this many iterations.",
    "Tolerance": "Stop early once the centres move less than this, relative to the data's variance.",
}


def _spin_box(name: str, low: int, high: int) -> QSpinBox:
    box = described(QSpinBox(minimum=low, maximum=high), name, _TIPS[name])
    box.setMinimumWidth(60)
    return box


def _side_by_side(first: QSpinBox | Text, button: QPushButton) -> QLayout:
    row = QHBoxLayout()
    row.setSpacing(6)
    row.addWidget(first, 1)
    row.addWidget(button)
    return row


class ParametersPanel(Follower):
    follows = Change.TABLE | Change.CHOICES
    placing_began = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.clusters = _spin_box("Clusters", 1, MAX_CLUSTERS)
        self.distance = Choice("Distance", _TIPS["Distance"], METRIC_NAMES)
        self.scale = Choice("Scaling", _TIPS["Scaling"], SCALE_NAMES)
        self.start = Choice(
            "Start", _TIPS["Start"], START_NAMES | {_BY_HAND: "Placed by hand", _FROM_COLUMN: "From a column"}
        )
        self.start_column = Choice("Start column", _TIPS["Start column"])
        self.type_centers = described(
            QPushButton("Type…"), "Type the centres", "Give the centres as numbers."
        )
        self.seed = _spin_box("Seed", 0, 2**31 - 1)
        self.new_seed = described(QPushButton("New"), "New seed", "Pick another seed at random.")
        self.advanced = flat_button("", "Advanced", "More settings.", lambda: self.mark(Change.CHOICES))
        self.advanced.setCheckable(True)
        self.starts = _spin_box("Starts", 0, 10_000)
        self.starts.setSpecialValueText("Automatic")
        self.refine = Choice("Refine", _TIPS["Refine"], {"auto": "Automatic", True: "On", False: "Off"})
        self.max_iter = _spin_box("Iteration limit", 1, 1_000_000)
        self.tol = Choice("Tolerance", _TIPS["Tolerance"])
        self.scale_reason, self.placed, self.problem = Paragraph(muted=True), Text(muted=True), Notice()
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._form = form = QFormLayout(self)
        form.setContentsMargins(8, 4, 6, 6)
        form.setVerticalSpacing(5)
        form.addRow(self.problem)
        form.addRow("&Clusters", self.clusters)
        form.addRow("&Distance", self.distance)
        form.addRow("Sca&ling", self.scale)
        form.addRow(self.scale_reason)
        form.addRow("S&tart", self.start)
        form.addRow("Column", self.start_column)
        self._placing_row = _side_by_side(self.placed, self.type_centers)
        form.addRow("", self._placing_row)
        form.addRow("Seed", _side_by_side(self.seed, self.new_seed))
        form.addRow(self.advanced)
        for control in (self.starts, self.refine, self.max_iter, self.tol):
            form.addRow(control.accessibleName(), control)

    def _connect(self) -> None:
        session, change = self.session, self.session.change_settings
        self.clusters.valueChanged.connect(lambda value: change(n_clusters=value))
        self.distance.activated.connect(lambda: change(metric=self.distance.value))
        self.scale.activated.connect(lambda: session.change_selection(scale=self.scale.value))
        self.start.activated.connect(self._choose_start)
        self.start_column.activated.connect(self._choose_start)
        self.type_centers.clicked.connect(self._type_centers)
        self.seed.valueChanged.connect(lambda value: change(seed=value))
        self.new_seed.clicked.connect(lambda: change(seed=random.randrange(100_000)))
        self.starts.valueChanged.connect(lambda value: change(n_init=value or "auto"))
        self.refine.activated.connect(lambda: change(refine=self.refine.value))
        self.max_iter.valueChanged.connect(lambda value: change(max_iter=value))
        self.tol.activated.connect(lambda: change(tol=self.tol.value))

    def refresh(self, change: Change) -> None:
        session = self.session
        if not session.table or not session.selection:
            return
        if change & Change.TABLE:
            self.start_column.offer(
                {each.name: each.name for each in session.table.columns if each.can_be_category}
            )
            self.start_column.show_value(session.selection.reference)
        settings = session.recipe.settings
        self._show_number(self.clusters, settings.n_clusters)
        self._show_number(self.seed, settings.seed)
        self.distance.show_value(settings.metric)
        self.scale.show_value(session.selection.scale)
        is_automatic = session.selection.scale == "auto"
        self.scale_reason.setText(session.dataset.prepared.scale_reason if session.dataset else "")
        self._form.setRowVisible(self.scale_reason, is_automatic and session.dataset is not None)
        self.problem.setText(session.run_problem)
        self._form.setRowVisible(self.problem, bool(session.run_problem))
        self._show_start(session.recipe)
        self._show_advanced(settings)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            # As rows come and go, the list of columns gets all the height that is not needed here.
            form = self._form
            wraps = form.hasHeightForWidth()
            self.setFixedHeight(
                form.totalHeightForWidth(self.width()) if wraps else form.totalSizeHint().height()
            )
        return super().event(event)

    def _show_start(self, recipe: Recipe) -> None:
        by_hand = recipe.start_centers is not None
        self.start.show_value(
            _BY_HAND if by_hand else _FROM_COLUMN if recipe.start_labels else recipe.settings.init
        )
        self.start_column.show_value(recipe.start_labels)
        self.clusters.setEnabled(not by_hand)
        self.placed.setText(count(len(recipe.start_centers or ()), "centre"))
        self.type_centers.setEnabled(self.session.dataset is not None)
        self._form.setRowVisible(self._placing_row, by_hand)
        self._form.setRowVisible(self.start_column, recipe.start_labels is not None)

    def _show_advanced(self, settings: Settings) -> None:
        is_open = self.advanced.isChecked()
        is_changed = any(getattr(settings, name) != getattr(Settings(), name) for name in _ADVANCED)
        self.advanced.setText("Advanced (changed)" if is_changed else "Advanced")
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        for control in (self.starts, self.refine, self.max_iter, self.tol):
            self._form.setRowVisible(control, is_open)
        self._show_number(self.starts, settings.n_init if isinstance(settings.n_init, int) else 0)
        self._show_number(self.max_iter, settings.max_iter)
        self.refine.show_value(settings.refine)
        self.tol.offer({settings.tol: f"{settings.tol:g}"} | _TOLERANCES)
        self.tol.show_value(settings.tol)

    @staticmethod
    def _show_number(box: QSpinBox, value: int) -> None:
        # Setting the same value again would disturb someone who is typing.
        if box.value() != value:
            with QSignalBlocker(box):
                box.setValue(min(value, box.maximum()))

    @Slot()
    def _choose_start(self) -> None:
        session, choice = self.session, self.start.value
        settings = session.recipe.settings
        if choice == _BY_HAND:
            session.place_centers(session.recipe.start_centers or ())
            self.placing_began.emit()
        elif choice != _FROM_COLUMN:
            session.update(recipe=Recipe(replace(settings, init=str(choice))), run_problem="")
        elif isinstance(column := self.start_column.value, str):
            session.update(recipe=Recipe(settings, start_labels=column), run_problem="")
        else:
            session.update(run_problem="No column of this table holds groups to start from.")
            self.mark(Change.CHOICES)

    @Slot()
    def _type_centers(self) -> None:
        CentersDialog(self.session, self).open()
