"""Which columns are clustered, and why."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QVBoxLayout,
)

from kmeans_gui.plurals import count
from kmeans_gui.ui.follower import Follower
from kmeans_gui.ui.panels.columns import ColumnList, ColumnView
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Choice, Line, Notice, Paragraph, flat_button
from kmeans_gui.workflow.wording import MISSING_NAMES


class DataPanel(Follower):
    follows = Change.TABLE | Change.CHOICES | Change.THEME

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.summary = Line(muted=True)
        self.source = Line()
        self.model = ColumnList(session)
        self.columns = ColumnView(self.model)
        self.reference = Choice(
            "Reference",
            "Known classes, such as the species. They are never clustered; the result is compared with them.",
        )
        self.reference.activated.connect(self._choose_reference)
        self.missing = Choice(
            "Missing cells",
            "A row that is left out gets no cluster, but stays in the export.",
            MISSING_NAMES,
        )
        self.missing.activated.connect(lambda: session.change_selection(missing=self.missing.value))
        self.notes, self.problem = Paragraph(muted=True), Notice()

        top = QHBoxLayout()
        top.setSpacing(0)
        top.addWidget(self.summary, 1)
        top.addWidget(
            flat_button("None", "No columns", "Untick every column.", lambda: self.model.tick(set()))
        )
        top.addWidget(
            flat_button("Reset", "Proposed columns", "Go back to the proposed columns.", self._reset)
        )
        self._form = QFormLayout()
        self._form.addRow("Reference", self.reference)
        self._form.addRow("Missing", self.missing)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 0, 6, 6)
        layout.setSpacing(5)
        layout.addWidget(self.source)
        layout.addLayout(top)
        layout.addWidget(self.columns, 1)
        layout.addWidget(self.problem)
        layout.addWidget(self.notes)
        layout.addLayout(self._form)

    def refresh(self, change: Change) -> None:
        table, selection, dataset = self.session.table, self.session.selection, self.session.dataset
        if not table or not selection:
            return
        if change & Change.TABLE:
            self.model.reload()
            self.columns.fit_names()
        classes = [
            each.name for each in table.columns if each.can_be_category or each.name == selection.reference
        ]
        self.reference.offer({None: "None", **{name: name for name in classes}})
        self.reference.show_value(selection.reference)
        self.columns.viewport().update()
        self.summary.setText(f"{len(selection.features):,} of {count(len(table.columns), 'column')}")
        self.source.setText(f"{count(table.n_rows, 'row')} in {table.name}")
        self.missing.show_value(selection.missing)
        features = set(selection.features)
        self._form.setRowVisible(
            self.missing, any(each.missing for each in table.columns if each.name in features)
        )
        self.problem.say(self.session.data_problem)
        self.notes.summarise((*(dataset.prepared.notes if dataset else ()), *table.notes))

    @Slot()
    def _choose_reference(self) -> None:
        assert self.session.selection
        name = self.reference.value
        features = tuple(each for each in self.session.selection.features if each != name)
        self.session.change_selection(reference=name, features=features)

    def _reset(self) -> None:
        assert self.session.proposal
        proposed = self.session.proposal.selection
        self.session.change_selection(features=proposed.features, reference=proposed.reference)
