"""The table's cells, read a few rows of a column at a time as they come in sight."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal, Slot

from kmeans_gui.ui.jobs import Jobs, Task

if TYPE_CHECKING:
    from kmeans_gui.tables.table import Table

_BLOCK_ROWS = 32
_BLOCKS_KEPT = 2000

Key = tuple[int, int]  # column, block
Block = tuple[list[str], np.ndarray]  # texts, states


class CellBlocks(QObject):
    """`rows` has the table row at each place; None is all, in order."""

    arrived = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        self.start_over(None, None)

    def start_over(self, table: Table | None, rows: np.ndarray | None) -> None:
        self._jobs.drop(self)
        self._table, self.rows = table, rows
        self._known: dict[Key, Block] = {}
        self._wanted: set[Key] = set()

    def cell(self, place: int, column: int) -> tuple[str, int]:
        """A cell's text and its CellState."""
        key = column, place // _BLOCK_ROWS
        if key not in self._known:
            assert self._table
            self._keep({key: _read(self._table, self.rows, key)})
        texts, states = self._known[key]
        return texts[place % _BLOCK_ROWS], states[place % _BLOCK_ROWS]

    def is_at_hand(self, place: int, column: int) -> bool:
        """Whether `cell` would be quick; if not, it is sent for. Sorted rows lie all over the file."""
        key = column, place // _BLOCK_ROWS
        if self.rows is None or key in self._known:
            return True
        self._wanted.add(key)
        self._soon.start()
        return False

    @Slot()
    def _fetch(self) -> None:
        table, rows, wanted, self._wanted = self._table, self.rows, self._wanted, set()
        if table is None or rows is None:
            return
        # With the next block too, scrolling on seldom waits. Block by block, so that a row is parsed once.
        keys = {(column, block + ahead) for column, block in wanted for ahead in (0, 1)} - set(self._known)
        ordered = sorted((key for key in keys if key[1] * _BLOCK_ROWS < len(rows)), key=lambda key: key[1])
        task = Task(lambda _: {key: _read(table, rows, key) for key in ordered}, self._receive)
        if not self._jobs.is_busy(self):  # Otherwise the repaint after it asks again for what is in sight.
            self._jobs.submit(self, task)

    def _receive(self, blocks: dict[Key, Block]) -> None:
        self._keep(blocks)
        self.arrived.emit()

    def _keep(self, blocks: dict[Key, Block]) -> None:
        self._known = (self._known if len(self._known) < _BLOCKS_KEPT else {}) | blocks


def _read(table: Table, rows: np.ndarray | None, key: Key) -> Block:
    name, start = table.columns[key[0]].name, key[1] * _BLOCK_ROWS
    stop = min(start + _BLOCK_ROWS, table.n_rows)
    chosen = np.arange(start, stop) if rows is None else rows[start:stop]
    return table.text_at(name, chosen), table.states_at(name, chosen)
