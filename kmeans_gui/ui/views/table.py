"""The Table tab: every row of the file with its cluster, to sort, select and copy."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QApplication, QCheckBox

from kmeans_gui.plurals import count
from kmeans_gui.ui.charts.page import PagedView, Source
from kmeans_gui.ui.jobs import Job, Task
from kmeans_gui.ui.lists.table_cells import CLUSTER
from kmeans_gui.ui.lists.table_rows import TableRows
from kmeans_gui.ui.session import Change, Session
from kmeans_gui.ui.widgets import Line, button, described
from kmeans_gui.workflow.row_selection import chosen_in_order, cluster_order

_ASCENDING, _DESCENDING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


class TableView(PagedView):
    follows = Change.TABLE | Change.CHOICES | Change.RESULT | Change.SELECTED | Change.THEME

    def __init__(self, session: Session) -> None:
        self.rows = TableRows(session)
        super().__init__(session, self.rows)
        self.cells, self.header = self.rows.cells, self.rows.horizontalHeader()
        self._table, self._fit, self._filter = Source(), Source(), Source()
        self._painted_selection, self._painted_result = Source(), Source()
        self._table.becomes(session.table)
        self._order: np.ndarray | None = None  # of all rows; None for the file's own
        self._needs_sorting = False
        self._build_controls()
        self.header.sortIndicatorChanged.connect(self._sort_again)
        self.rows.copy_requested.connect(self.copy)
        session.changed.connect(self._let_go_of_old_table)

    def _build_controls(self) -> None:
        self.summary = Line(muted=True)
        self.only_selected = described(
            QCheckBox("Only selected rows"), "Only selected rows", "Hide the rows that are not selected."
        )
        self.only_selected.toggled.connect(self.redraw)
        self.clear_button = button(
            "Select none", "Clear the selection, here and in every plot.", self._select_none
        )
        self.copy_button = button(
            "Copy", "Copy the selected rows, or all if none is, with their clusters (Ctrl+C).", self.copy
        )
        self.controls.addWidget(self.summary, 1)
        for control in (self.only_selected, self.clear_button, self.copy_button):
            self.controls.addWidget(control)

    def state(self) -> dict[str, Any]:
        column, descending = self._sorting
        return {"sort": column, "descending": descending}

    def restore(self, state: dict[str, Any]) -> None:
        column, table = state.get("sort"), self.session.table
        if table and isinstance(column, int) and -1 <= column <= len(table.columns):
            self.header.setSortIndicator(
                column, _DESCENDING if state.get("descending") is True else _ASCENDING
            )

    def refresh(self, change: Change) -> None:
        table, selected = self.session.table, self.session.selected
        self.copy_button.setEnabled(table is not None)
        self.clear_button.setEnabled(selected is not None)
        self.only_selected.setEnabled(selected is not None)
        if selected is None:  # Or the next click would hide every other row.
            self.only_selected.setChecked(False)
        if table is None:
            self.summary.clear()
            self.invite_to_prepare("This tab shows every row of the table, with its cluster.")
            return
        if not self.cells.headings or change & (Change.CHOICES | Change.THEME):
            self._show_headings()
        if self._painted_selection.becomes(selected) | self._painted_result.becomes(self.session.result):
            self.rows.repaint_all()
        self._arrange(selected if self.only_selected.isChecked() else None)
        self.summary.setText(self._summary(table.n_rows))
        self.show_body()
        self.rows.reveal_selection()

    def _show_headings(self) -> None:
        is_new = not self.cells.headings
        self.cells.restyle()
        if is_new:
            self.rows.fit_table()

    def _summary(self, n_rows: int) -> str:
        if self.session.jobs.is_busy(self):
            return "Sorting…"
        session = self.session
        dataset, parts = session.result.dataset if session.result else session.dataset, [count(n_rows, "row")]
        if dataset and (left_out := n_rows - len(dataset.prepared.rows)):
            parts.append(f"{left_out:,} left out")
        if session.selected is not None:
            parts.append(f"{np.count_nonzero(session.selected):,} selected")
        return ", ".join(parts)

    @property
    def _sorting(self) -> tuple[int, bool]:
        return self.header.sortIndicatorSection(), self.header.sortIndicatorOrder() == _DESCENDING

    def _arrange(self, mask: np.ndarray | None) -> None:
        """Sort and filter off the GUI thread, when what they depend on has changed."""
        self.rows.keeps_selection = mask is not None
        self._needs_sorting |= self._fit.becomes(self.session.fit) and self._sorting[0] == CLUSTER
        is_refiltered = self._filter.becomes(mask)
        if not (is_refiltered or self._needs_sorting):
            return
        is_sorted = not (self._needs_sorting or self.session.jobs.is_busy(self))
        find_order = partial(lambda known: known, self._order) if is_sorted else self._sorter()
        self._needs_sorting = False

        def work(job: Job) -> tuple[np.ndarray | None, np.ndarray | None]:
            order = find_order()
            return order, order if mask is None else chosen_in_order(mask, order)

        self.session.jobs.submit(self, Task(work, self._take_arrangement))

    def _sorter(self) -> Callable[[], np.ndarray | None]:
        table, result, (column, descending) = self.session.table, self.session.result, self._sorting
        if table and column > CLUSTER:
            return partial(table.sort_order, table.columns[column - 1].name, descending)
        if result and column == CLUSTER:
            return partial(cluster_order, result.prepared, result.fit.labels, descending)
        return lambda: None

    def _take_arrangement(self, arranged: tuple[np.ndarray | None, np.ndarray | None]) -> None:
        self._order, rows = arranged
        self.cells.show_rows(rows)
        self.rows.forget_anchor()
        self.redraw()

    @Slot()
    def copy(self) -> None:
        table, result, selected, order = (
            self.session.table,
            self.session.result,
            self.session.selected,
            self._order,
        )
        if table is None:
            return

        def work(job: Job) -> tuple[str, int]:
            from kmeans_gui.workflow.row_copy import rows_text

            rows = chosen_in_order(np.ones(table.n_rows, bool) if selected is None else selected, order)
            return rows_text(table, rows, result, job), len(rows)

        self.session.jobs.submit("copy", Task(work, self._put_on_clipboard, label="Copying"))

    def _put_on_clipboard(self, copied: tuple[str, int]) -> None:
        QApplication.clipboard().setText(copied[0])
        self.session.said.emit(f"Copied {count(copied[1], 'row')}.")

    @Slot()
    def _sort_again(self) -> None:
        self._needs_sorting = True
        self.redraw()

    @Slot()
    def _select_none(self) -> None:
        self.session.update(selected=None)

    @Slot()
    def _let_go_of_old_table(self) -> None:
        """At once, and also while hidden: the cells read the session's table, by the old one's rows."""
        if self._table.becomes(self.session.table):
            self.session.jobs.drop(self)
            self.cells.clear()
            self.rows.forget_anchor()
            self._order = None
            self.header.setSortIndicator(-1, _ASCENDING)
