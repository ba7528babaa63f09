"""The Profiles tab: what sets each cluster, or each class, apart."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Slot
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from kmeans_gui.ui.charts import box_plots, heat_map
from kmeans_gui.ui.charts.grid import Grid
from kmeans_gui.ui.charts.page import Page, PagedView, Source, title
from kmeans_gui.ui.colour_choice import ColourChoice
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.lists.group_list import GroupList
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Choice, Text, described
from kmeans_gui.workflow.portrait import Portrait, feature_boxes, portray

if TYPE_CHECKING:
    from kmeans_gui.analysis.distributions import Boxes
    from kmeans_gui.workflow.groups import Groups

_PROMISE = "This tab shows what sets each cluster apart, feature by feature, and lets you name the clusters."
_FEW_FEATURES = 5


class ProfilesView(PagedView):
    follows = Change.TABLE | Change.CHOICES | Change.DATA | Change.RESULT | Change.COLOURING | Change.THEME

    def __init__(self, session: Session) -> None:
        super().__init__(session, QWidget())
        self.portrait: Portrait | None = None
        self._codes = Source()
        self._build_controls()
        self._build_body()

    def _build_controls(self) -> None:
        self.chart = Choice(
            "Chart",
            "The heat map compares the groups' means; without values, more groups fit. "
            "Box plots also show how far the rows spread, and how much the groups overlap.",
            {"heat map": "Heat map", "colours": "Heat map, no values", "box plots": "Box plots"},
        )
        self.chart.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.most = Choice(
            "Features to show",
            "Keep to the features that separate the groups best, as for a slide.",
            {None: "All features", **{most: f"Best {most}" for most in (_FEW_FEATURES, 10, 20)}},
        )
        self.search = described(QLineEdit(), "Find a feature", "Show only features with this in their name.")
        self.search.setPlaceholderText("Find a feature")
        self.search.setClearButtonEnabled(True)
        self.search.setMaximumWidth(220)
        for signal in (
            self.chart.currentIndexChanged,
            self.most.currentIndexChanged,
            self.search.textChanged,
        ):
            signal.connect(self.redraw)
        for control in (self.chart, self.most, self.search):
            self.controls.addWidget(control)
        self.controls.addStretch()
        self.colour = ColourChoice(self.session)
        self.controls.addWidget(self.colour)

    def _build_body(self) -> None:
        self.group_list, self.page = GroupList(), Page("Profiles")
        self.group_list.names.renamed.connect(self._rename)
        self.title, self.caption = title(), Text(muted=True)
        self.heat_map = Grid("Heat map", heat_map.CAPTION, tallest_row=72)
        self.box_plots = box_plots.BoxPlots()
        self.page.add(self.title, self.caption)
        self.page.add_wide(self.heat_map, self.box_plots)
        self.page.column.addStretch(1)
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        column.addWidget(self.group_list)
        column.addWidget(self.page, 1)

    def figure(self) -> QWidget | None:
        return None if self.is_empty else self.page.sheet

    def state(self) -> dict[str, Any]:
        return {"chart": self.chart.value, "most": self.most.value, "search": self.search.text()}

    def restore(self, state: dict[str, Any]) -> None:
        self.chart.show_value(state.get("chart"))
        self.most.show_value(state.get("most"))
        self.search.setText(search if isinstance(search := state.get("search"), str) else "")

    def refresh(self, change: Change) -> None:
        groups = self.session.final_groups
        if self._codes.becomes(groups.codes):
            self.portrait, self.box_plots.boxes = None, {}
            self.session.jobs.drop(self)
        is_wide = self.portrait is not None and len(self.portrait.overall) > _FEW_FEATURES
        self.most.setVisible(is_wide)
        self.search.setVisible(is_wide)
        if groups.codes is None:
            self.invite_to_run(_PROMISE)
        elif self.portrait is None:
            self.invite("Measuring the groups…")
            self._portray(groups)
        else:
            self._draw(self.portrait, groups, is_wide)
            self.show_body()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.jobs.drop(self)
        self.redraw()  # What was cut short is taken up again when the tab returns.

    def _draw(self, portrait: Portrait, groups: Groups, is_wide: bool) -> None:
        most = self.most.value
        features = (
            portrait.features(self.search.text(), most if isinstance(most, int) else None)
            if is_wide
            else portrait.features()
        )
        as_boxes = self.chart.value == "box plots"
        self.group_list.show_groups(portrait, groups)
        self.title.setText(f"{'Spread' if as_boxes else 'Mean'} of each feature, by {groups.kind}")
        caption = box_plots.CAPTION if as_boxes else heat_map.CAPTION
        self.caption.setText(caption if features else "No feature has that in its name.")
        self.heat_map.setVisible(not as_boxes and bool(features))
        self.box_plots.setVisible(as_boxes)
        if as_boxes:
            self.box_plots.show_features(portrait, groups, features)
            self._measure_boxes(groups, [each for each in features if each not in self.box_plots.boxes])
        else:
            self.heat_map.show_sheet(
                heat_map.heat_map(portrait, groups, features, self.chart.value == "heat map")
            )

    def _portray(self, groups: Groups) -> None:
        assert self.session.shown and groups.codes is not None
        prepared, codes, k = self.session.shown.prepared, groups.codes, len(groups.names)
        if not self.session.jobs.is_busy(self):
            self.session.jobs.submit(
                self, Task(lambda job: portray(prepared, codes, k, job), self._take_portrait)
            )

    def _take_portrait(self, portrait: Portrait) -> None:
        self.portrait = portrait
        self.redraw()

    def _measure_boxes(self, groups: Groups, features: list[int]) -> None:
        assert self.session.shown and groups.codes is not None
        prepared, codes, k = self.session.shown.prepared, groups.codes, len(groups.names)

        def work(job: Job) -> None:
            for measured in feature_boxes(prepared, codes, k, features, job):
                job.post(measured)

        if features:
            self.session.jobs.submit(self, Task(work, on_posts=self._take_boxes))

    def _take_boxes(self, measured: list[tuple[int, Boxes]]) -> None:
        self.box_plots.boxes.update(measured)
        self.box_plots.reveal({feature for feature, _ in measured})

    @Slot(int, str)
    def _rename(self, cluster: int, name: str) -> None:
        # An editor that closes because the groups changed must not name one of the new groups.
        if self.portrait and self.session.result:
            self.session.revise(self.session.result.renamed(cluster, name))
