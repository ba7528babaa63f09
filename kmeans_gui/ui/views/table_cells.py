"""What the Table tab's cells and headings show. Cells are read a block at a time, as they come in sight."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.tables.table import CellState
from kmeans_gui.ui import theme
from kmeans_gui.ui.views.entries import Entries, Entry, Heading
from kmeans_gui.ui.views.listing import selection_fill
from kmeans_gui.workflow.result import default_name
from kmeans_gui.workflow.row_selection import LEFT_OUT, used_row
from kmeans_gui.workflow.wording import count

if TYPE_CHECKING:
    from kmeans_gui.tables.table import Column
    from kmeans_gui.ui.session import Session

CLUSTER = 0
# Few, because the rows of a sorted table lie all over the file, and each costs a look-up.
_BLOCK_ROWS = 8
_BLOCKS_KEPT = 2048
_LONGEST_TEXT = 1000
_SORTING = "Click to sort; a third click restores the file's order."


class TableCells(Entries):
    """The first column is the cluster. `rows` has the table row at each place; None is all, in order."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: np.ndarray | None = None
        self._n_rows = 0
        self._block = lru_cache(_BLOCKS_KEPT)(self._read_block)

    def show_rows(self, rows: np.ndarray | None) -> None:
        self.rows = rows
        self._block.cache_clear()
        self.show(self.headings, self._n_shown, self._cell)

    def restyle(self) -> None:
        """Take up the session's clusters, roles, selection and theme."""
        session, table = self._session, self._session.table
        if table is None:
            self.clear()
            return
        self._theme = theme.current()
        self._selected_fill = selection_fill()
        features = set(session.selection.features if session.selection else ())
        headings = [Heading("Cluster", f"The cluster that each row was put in.\n{_SORTING}", note="result")]
        headings += [self._heading(column, column.name in features) for column in table.columns]
        self._n_rows = table.n_rows
        self.show(headings, self._n_shown, self._cell)

    def clear(self) -> None:
        self.rows = None
        self._block.cache_clear()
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

    def _read_block(self, column: int, block: int) -> tuple[list[str], np.ndarray]:
        table, rows = self._session.table, self.table_rows(block * _BLOCK_ROWS, (block + 1) * _BLOCK_ROWS)
        assert table
        name = table.columns[column].name
        return table.text_at(name, rows), table.states_at(name, rows)

    def _cell(self, place: int, column: int) -> Entry:
        session, row = self._session, self.table_row(place)
        fill = self._selected_fill if session.selected is not None and session.selected[row] else ""
        dataset = session.result.dataset if session.result else session.dataset
        used = used_row(dataset.prepared, row) if dataset else None
        if column == CLUSTER:
            return self._cluster(used, fill)
        texts, states = self._block(column - 1, place // _BLOCK_ROWS)
        text, state = texts[place % _BLOCK_ROWS][:_LONGEST_TEXT], states[place % _BLOCK_ROWS]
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
