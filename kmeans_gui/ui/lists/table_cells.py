"""What the Table tab's cells and headings show."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.plurals import count
from kmeans_gui.tables.table import CellState
from kmeans_gui.ui import theme
from kmeans_gui.ui.lists.cell_blocks import CellBlocks
from kmeans_gui.ui.lists.entries import Entries, Entry, Heading
from kmeans_gui.ui.lists.listing import selection_fill
from kmeans_gui.workflow.result import default_name
from kmeans_gui.workflow.row_selection import LEFT_OUT, used_row

if TYPE_CHECKING:
    from kmeans_gui.tables.table import Column
    from kmeans_gui.ui.session import Session

CLUSTER = 0
_LONGEST_TEXT = 1000
_SORTING = "Click to sort; a third click restores the file's order."


class TableCells(Entries):
    """The first column is the cluster. `rows` has the table row at each place; None is all, in order."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._n_rows = 0
        self._blocks = CellBlocks(session.jobs, self)
        self._blocks.arrived.connect(self.restyled)

    @property
    def rows(self) -> np.ndarray | None:
        return self._blocks.rows

    def show_rows(self, rows: np.ndarray | None) -> None:
        self._blocks.start_over(self._session.table, rows)
        self.show(self.headings, self._n_shown, self._cell)

    def painted(self, row: int, column: int) -> Entry:
        is_at_hand = column == CLUSTER or self._blocks.is_at_hand(row, column - 1)
        return self.entry(row, column) if is_at_hand else Entry("", fill=self._fill(self.table_row(row)))

    def restyle(self) -> None:
        """Take up the session's clusters, roles, selection and theme."""
        session, table = self._session, self._session.table
        if table is None:
            self.clear()
            return
        if not self.headings:
            self._blocks.start_over(table, None)
        self._theme = theme.current()
        self._selected_fill = selection_fill()
        features = set(session.selection.features if session.selection else ())
        headings = [Heading("Cluster", f"The cluster that each row was put in.\n{_SORTING}", note="result")]
        headings += [self._heading(column, column.name in features) for column in table.columns]
        self._n_rows = table.n_rows
        self.show(headings, self._n_shown, self._cell)

    def clear(self) -> None:
        self._blocks.start_over(None, None)
        super().clear()

    @property
    def _n_shown(self) -> int:
        return self._n_rows if self.rows is None else len(self.rows)

    def table_rows(self, start: int, stop: int) -> np.ndarray:
        return np.arange(start, min(stop, self.n_rows)) if self.rows is None else self.rows[start:stop]

    def table_row(self, place: int) -> int:
        return place if self.rows is None else int(self.rows[place])

    def row_number(self, row: int) -> int:
        return self.table_row(row) + 1

    def _heading(self, column: Column, is_feature: bool) -> Heading:
        selection = self._session.selection
        is_reference = selection is not None and column.name == selection.reference
        role = "feature" if is_feature else "reference" if is_reference else "not used"
        gaps = f", {count(column.missing, 'cell')} missing" if column.missing else ""
        gaps += f" ({column.unreadable:,} unreadable)" if column.unreadable else ""
        name = column.name[:_LONGEST_TEXT]
        return Heading(name, f"{name}: {role}{gaps}.\n{_SORTING}", column.is_numeric, role, is_feature)

    def _fill(self, row: int) -> str:
        selected = self._session.selected
        return self._selected_fill if selected is not None and selected[row] else ""

    def _cell(self, place: int, column: int) -> Entry:
        session, row = self._session, self.table_row(place)
        fill = self._fill(row)
        dataset = session.result.dataset if session.result else session.dataset
        used = used_row(dataset.prepared, row) if dataset else None
        if column == CLUSTER:
            return self._cluster(used, fill)
        text, state = self._blocks.cell(place, column - 1)
        text = text[:_LONGEST_TEXT]
        if state == CellState.UNREADABLE:
            tip = f"“{text}” is not a number, so it counts as missing."
            return Entry(f"⚠ {text}", tip, None, self._theme.warning, self._theme.warning_background, True)
        if state == CellState.MISSING:
            tip = "This cell has no value."
            return Entry(
                text.strip() or "missing", tip, None, self._theme.warning, self._theme.warning_background
            )
        return Entry(text, colour=self._theme.muted if used == LEFT_OUT else "", fill=fill)

    def _cluster(self, used: int | None, fill: str) -> Entry:
        if used == LEFT_OUT:
            tip = "This row is not clustered, because a feature has no value in it."
            return Entry("left out", tip, colour=self._theme.warning, fill=fill)
        if used is None or self._session.result is None:
            return Entry(
                "–", "Run k-means to give each row its cluster.", colour=self._theme.muted, fill=fill
            )
        cluster = int(self._session.result.fit.labels[used])
        return Entry(
            self._session.result.given_names[cluster] or default_name(cluster), style=cluster, fill=fill
        )
