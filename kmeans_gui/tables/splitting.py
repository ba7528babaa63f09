"""Cuts chunks of delimited text into rows of cells, and lets no row be padded, merged or lost unnoticed.

polars does it where a check of the bytes shows that the chunk is a clean rectangle. Any other chunk goes
through the csv module, which is slower but reads stray quotes and knows every line's number.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl

from kmeans_gui.errors import ReadError
from kmeans_gui.progress import Token
from kmeans_gui.tables.cells import Block, frame_of_rows
from kmeans_gui.tables.dialect import Dialect, Record, is_comment, split_lines
from kmeans_gui.tables.footer import FOOTER_ROWS, is_remark
from kmeans_gui.tables.notation import is_number
from kmeans_gui.tables.parking import ParkedBlock, Parking
from kmeans_gui.tables.trimming import empty_rows_note, without_empty_rows
from kmeans_gui.tables.wording import counted, listed, quoted_row

HELD_BYTES = 200 * 2**20
_BATCH_CELLS = 100_000
_QUOTE, _LF, _CR = b'"\n\r'


@dataclass
class Splitter:
    name: str
    dialect: Dialect
    width: int
    line: int  # the next line to be read, counted from 1
    token: Token | None
    blocks: list[Block] = field(default_factory=list)
    n_rows: int = 0
    _n_bytes: int = 0
    _unfinished: bytes = b""  # a row whose quoted cell goes on in the next chunk
    _empty_rows: int = 0
    _comments: list[int] = field(default_factory=list)
    _strays: list[tuple[int, list[str]]] = field(default_factory=list)  # footnotes, unless more rows follow
    _parking: Parking | None = None

    def feed(self, chunk: bytes) -> None:
        chunk, self._unfinished = self._unfinished + self.dialect.tidy(chunk), b""
        self._n_bytes += len(chunk)
        if self._strays or not self._split_quickly(chunk):
            self._split_carefully(chunk, is_last=False)

    def finish(self) -> tuple[str, ...]:
        """End the text, and say what was skipped."""
        if self._unfinished:
            self._split_carefully(self._unfinished, is_last=True)
        if self._strays and not self.n_rows:
            raise self._misfit(*self._strays[0])
        notes = list(empty_rows_note(self._empty_rows))
        if self._comments:
            notes.append(
                f"Skipped {counted(len(self._comments), 'comment')}, on line {listed(self._comments)}."
            )
        if self._strays:
            line, cells = self._strays[0]
            count = counted(len(self._strays), "row")
            notes.append(f"Skipped {count} under the table, from line {line}: {quoted_row(cells)}.")
        return tuple(notes)

    def _split_quickly(self, chunk: bytes) -> bool:
        shape = _measure(chunk, self.dialect.separator)
        if shape is None:
            return False
        ends, n_lines, written = shape
        parse = partial(
            _parse, separator=self.dialect.separator, written=max(written, self.width), eol=chr(chunk[-1])
        )
        try:
            frame = parse(chunk[: ends[-1]])
        except pl.exceptions.PolarsError:
            return False
        if frame.height != len(ends) or any(
            extra.null_count() < frame.height for extra in frame[:, self.width :]
        ):
            return False
        # polars pads a short row with nulls, so a last column without any proves that there was none.
        if frame.to_series(self.width - 1).null_count() and _has_short_row(
            chunk, ends, self.dialect.separator, self.width
        ):
            return False
        self._unfinished = chunk[ends[-1] :]
        self.line += n_lines
        self._keep(frame[:, : self.width] if frame.width > self.width else frame)
        if self._n_bytes > HELD_BYTES and frame.height:
            self._park(chunk, ends, parse)
        return True

    def _park(self, chunk: bytes, ends: np.ndarray, parse: partial[pl.DataFrame]) -> None:
        width, held = self.width, self.blocks[-1]
        if held.height == len(ends):
            with suppress(OSError):  # with no room on disk, the block just stays in memory
                self._parking = self._parking or Parking()
                bounds = self._parking.write(chunk) + np.append(0, ends)
                self.blocks[-1] = ParkedBlock(
                    self._parking, bounds, lambda data: parse(data)[:, :width], held.dtypes
                )

    def _split_carefully(self, chunk: bytes, is_last: bool) -> None:
        lines = split_lines(chunk)
        rows: list[list[str]] = []
        n_lines = len(lines)
        for record in self.dialect.records(lines):
            if record.is_open and not is_last:
                n_lines = record.first_line
                self._unfinished = "".join(lines[n_lines:]).encode()
                break
            if (cells := self._fit(record)) is not None:
                rows.append(cells)
            if len(rows) * self.width >= _BATCH_CELLS and len(rows) >= 500:
                self._keep(frame_of_rows(rows, self.width))
                rows = []
        self._keep(frame_of_rows(rows, self.width))
        self.line += n_lines

    def _fit(self, record: Record) -> list[str] | None:
        """The record as a row of the table, or None if it is not one."""
        cells, line = record.cells, self.line + record.first_line
        fits = len(cells) >= self.width and not "".join(cells[self.width :]).strip()
        if fits and not self._strays:
            return cells[: self.width]
        if not "".join(cells).strip():
            return None if self._strays else [""] * self.width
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
            f"Line {line} of {self.name} has {counted(len(cells), 'cell')}, but the table has "
            f"{counted(self.width, 'column')}: {quoted_row(cells)}.\n"
            "Correct that line, or set the separator or the rows to skip in the import options."
        )

    def _keep(self, frame: pl.DataFrame) -> None:
        if self.token:
            self.token.check()
        filled = without_empty_rows(frame)
        self._empty_rows += frame.height - filled.height
        self.blocks.append(filled)
        self.n_rows += filled.height


def _parse(data: bytes, separator: str, written: int, eol: str) -> pl.DataFrame:
    # Under a header of our own, polars cannot take the first bytes for a compressed file or a byte-order mark.
    header = separator.join(f'"{index}"' for index in range(written)) + eol
    return pl.read_csv(header.encode() + data, separator=separator, eol_char=eol, infer_schema=False)


def _measure(chunk: bytes, separator: str) -> tuple[np.ndarray, int, int] | None:
    """Where each whole row ends, the lines that they take, and the cells in the first of them.

    None if quotes or line breaks are used in any way that polars would misread.
    """
    data = np.frombuffer(chunk, np.uint8)
    breaks = ends = np.flatnonzero(data == data[-1])
    if (
        data[-1] == _LF
        and b"\r" in chunk
        and np.count_nonzero(data == _CR) != np.count_nonzero(data[breaks - 1] == _CR)
    ):
        return None
    if data[-1] == _CR and b"\n" in chunk:
        return None
    first = data[: breaks[0]] == ord(separator)
    if b'"' in chunk:
        quotes = np.flatnonzero(data == _QUOTE)
        is_edge = np.zeros(256, bool)
        is_edge[[ord(separator), _QUOTE, _LF, _CR]] = True
        if not (is_edge[data[quotes[::2] - 1]].all() and is_edge[data[quotes[1::2] + 1]].all()):
            return None
        ends = breaks[np.searchsorted(quotes, breaks) % 2 == 0]
        if not len(ends):
            return None
        first = np.searchsorted(quotes, np.flatnonzero(data[: ends[0]] == ord(separator))) % 2 == 0
    return ends + 1, int(np.searchsorted(breaks, ends[-1])) + 1, np.count_nonzero(first) + 1


def _has_short_row(chunk: bytes, ends: np.ndarray, separator: str, width: int) -> bool:
    """Whether a row that is not an empty line has too few cells."""
    data = np.frombuffer(chunk, np.uint8)
    cuts = np.flatnonzero(data == ord(separator))
    if b'"' in chunk:
        cuts = cuts[np.searchsorted(np.flatnonzero(data == _QUOTE), cuts) % 2 == 0]
    n_cells = np.diff(np.searchsorted(cuts, ends), prepend=0) + 1
    lengths = np.diff(ends, prepend=0)
    is_empty = (lengths == 1) | ((lengths == 2) & (data[ends - 2] == _CR))
    return bool(((n_cells < width) & ~is_empty).any())
