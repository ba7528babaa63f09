"""Gathers the rows of delimited text, chunk by chunk, and lets none be padded, merged or lost unnoticed.

A chunk that is no clean rectangle goes through the csv module, which is slower than polars but reads stray
quotes and knows every line's number.
"""

from array import array
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from kmeans_gui.errors import ReadError
from kmeans_gui.plurals import count
from kmeans_gui.progress import Token
from kmeans_gui.tables.cells import Block, frame_of_rows, is_batch
from kmeans_gui.tables.decoding import LONGEST_ROW
from kmeans_gui.tables.dialect import Dialect, Record, is_comment, split_lines
from kmeans_gui.tables.footer import FOOTER_ROWS, is_remark
from kmeans_gui.tables.notation import is_number
from kmeans_gui.tables.parking import ParkedBlock, Parking
from kmeans_gui.tables.rectangle import Rectangle, split_rectangle
from kmeans_gui.tables.trimming import empty_rows_note, without_empty_rows
from kmeans_gui.tables.wording import listed, quoted_row

# Text past this much is parked on disk.
HELD_BYTES = 200 * 2**20


@dataclass
class Splitter:
    name: str
    dialect: Dialect
    width: int
    line: int  # the next line to be read, counted from 1
    token: Token | None
    blocks: list[Block] = field(default_factory=list)
    n_rows: int = 0
    n_bytes: int = 0
    _unfinished: bytes = b""  # a row whose quoted cell goes on in the next chunk
    _empty_rows: int = 0
    _empty_at_end: int = 0  # not worth a note
    _comments: "array[int]" = field(default_factory=lambda: array("q"))  # their lines
    _strays: list[tuple[int, list[str]]] = field(default_factory=list)  # footnotes, unless more rows follow
    _parking: Parking | None = None

    def attempt(self, chunk: bytes) -> tuple[bytes, Rectangle | None]:
        """The part of the work that needs no earlier chunk, and so may run ahead on any thread."""
        chunk = self.dialect.tidy(chunk)
        return chunk, split_rectangle(chunk, self.dialect.separator, self.width)

    def feed(self, chunk: bytes, rectangle: Rectangle | None) -> None:
        self.n_bytes += len(chunk)
        tail = chunk[-200:]
        self._empty_at_end = len(tail[len(tail.rstrip()) :].splitlines()) - 1
        is_overdue = len(self._unfinished) > LONGEST_ROW
        if self._unfinished:
            chunk, self._unfinished = self._unfinished + chunk, b""
            rectangle = split_rectangle(chunk, self.dialect.separator, self.width)
        if rectangle is None or self._strays:
            self._split_carefully(chunk, may_wait=not is_overdue)
            return
        self._unfinished = chunk[rectangle.ends[-1] :]
        self.line += rectangle.n_lines
        self._keep(rectangle.frame)
        if self.n_bytes > HELD_BYTES:
            self._park(chunk, rectangle)

    def finish(self) -> tuple[str, ...]:
        """End the text, and say what was skipped."""
        if self._unfinished:
            self._split_carefully(self._unfinished, may_wait=False)
        if self._strays and not self.n_rows:
            raise self._misfit(*self._strays[0])
        notes = list(empty_rows_note(max(self._empty_rows - self._empty_at_end, 0)))
        if self._comments:
            notes.append(f"Skipped {count(len(self._comments), 'comment')}: line {listed(self._comments)}")
        if self._strays:
            line, cells = self._strays[0]
            rows = count(len(self._strays), "row")
            notes.append(f"Skipped {rows} under the table, from line {line}: {quoted_row(cells)}.")
        return tuple(notes)

    def _park(self, chunk: bytes, rectangle: Rectangle) -> None:
        held = self.blocks[-1]
        if held.height == len(rectangle.ends):
            with suppress(OSError):  # with no room on disk, the block just stays in memory
                self._parking = self._parking or Parking()
                bounds = self._parking.write(chunk) + np.append(0, rectangle.ends)
                self.blocks[-1] = ParkedBlock(self._parking, bounds, rectangle.parse, held.dtypes)

    def _split_carefully(self, chunk: bytes, may_wait: bool) -> None:
        """With `may_wait`, a row whose quote is still open is kept for the next chunk."""
        lines = split_lines(chunk)
        rows: list[list[str]] = []
        n_lines = len(lines)
        for record in self.dialect.records(lines):
            if self.token:
                self.token.check()
            if record.is_open and may_wait:
                n_lines = record.line
                self._unfinished = "".join(lines[n_lines:]).encode()
                break
            if (cells := self._fit(record)) is not None:
                rows.append(cells)
            if is_batch(rows):
                self._keep(frame_of_rows(rows, self.width))
                rows = []
        self._keep(frame_of_rows(rows, self.width))
        self.line += n_lines

    def _fit(self, record: Record) -> list[str] | None:
        """The record as a row of the table, or None if it is not one."""
        cells, line = record.cells or [""], self.line + record.line
        fits = len(cells) >= self.width and not "".join(cells[self.width :]).strip()
        if fits and not self._strays:
            return cells[: self.width]
        if not "".join(cells).strip():
            self._empty_rows += not self._strays
            return None
        if is_comment(cells) and not fits:
            self._comments.append(line)
            return None
        self._strays.append((line, cells))
        is_data = any(map(is_number, cells)) and not is_remark(cells)
        if is_data or len(self._strays) > FOOTER_ROWS:
            raise self._misfit(*self._strays[0])
        return None

    def _misfit(self, line: int, cells: list[str]) -> ReadError:
        return ReadError(
            f"Line {line} of {self.name} has {count(len(cells), 'cell')}, but the table has "
            f"{count(self.width, 'column')}: {quoted_row(cells)}.\n"
            "Correct that line, or set the separator or the rows to skip in the import options."
        )

    def _keep(self, frame: pl.DataFrame) -> None:
        filled = without_empty_rows(frame)
        self._empty_rows += frame.height - filled.height
        self.blocks.append(filled)
        self.n_rows += filled.height
