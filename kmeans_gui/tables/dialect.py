"""How a line of text falls into cells, and which way suits a file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kmeans_gui.tables.decoding import LONGEST_ROW
from kmeans_gui.tables.notation import is_number
from kmeans_gui.tables.options import BLANKS

SEPARATORS = ("\t", ";", "|", ",", BLANKS)
_JUDGED_ROWS = 60
_JUDGED_CELLS = 40

# The default of 128 KB is too little for a cell that holds a map shape or a document.
csv.field_size_limit(LONGEST_ROW)


@dataclass(frozen=True)
class Record:
    cells: list[str]
    line: int  # where it starts, counted from 0
    is_open: bool = False  # the text ended inside a quoted cell


@dataclass(frozen=True)
class Dialect:
    separator: str
    collapses: bool = False  # a run of separators counts as one
    is_padded: bool = False  # spaces stand between a separator and a quoted cell

    def tidy(self, chunk: bytes) -> bytes:
        """The chunk with exactly one separator between cells."""
        return _collapse(chunk, self.separator) if self.collapses else chunk

    def records(self, lines: list[str]) -> Iterator[Record]:
        at = wasted = 0
        while at < len(lines):
            # Quotes that lead far and then break the rules cost a second reading. After many such, lines
            # are read singly, or the time would be quadratic.
            stop = len(lines) if wasted < 3 * len(lines) else at + 1
            rest = map(lines.__getitem__, range(at, stop))
            reader = csv.reader(rest, delimiter=self.separator, skipinitialspace=self.is_padded, strict=True)
            origin = at
            try:
                for cells in reader:
                    yield Record(cells, at)
                    at = origin + reader.line_num
            except csv.Error as error:
                is_open = stop == len(lines) and "end of data" in str(error)
                yield Record(self._loosely(lines[at]), at, is_open)
                at += 1
                wasted += origin + reader.line_num - at

    def _loosely(self, line: str) -> list[str]:
        """Split a line whose quotes break the rules. Only those around a whole cell count as quoting."""
        mark = re.escape(self.separator)
        pad = "" if self.separator == BLANKS else " *"
        cell = rf'{mark}(?:{pad}"((?:[^"]|"")*+)"{pad}(?={mark}|$)|([^{mark}]*))'
        found = re.findall(cell, self.separator + line.rstrip("\r\n"))
        return [inside.replace('""', '"') or bare for inside, bare in found]


def split_lines(chunk: bytes) -> list[str]:
    return io.StringIO(chunk.decode(), newline="").readlines()


def is_comment(cells: list[str]) -> bool:
    """A rule drawn across the page counts as one, but an error such as #N/A does not."""
    return bool(cells) and re.match(r"\s*(#(?!N/A|[A-Z/0]+[!?])|%|//|[-=_+]{5,}\s*$)", cells[0]) is not None


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells in a row, going by rows with numbers where there are any."""
    filled = [row for row in rows if any(cell.strip() for cell in row)]
    plain = [row for row in filled if not is_comment(row)]
    for group in ([row for row in plain if any(map(is_number, row))], plain, filled):
        if group:
            counts = Counter(map(len, group))
            return max(counts, key=lambda width: (counts[width], width))
    return 0


def candidates(head: bytes, separator: str | None) -> list[Dialect]:
    """The dialect that best suits a file's first lines, then any to try should the rest not fit it."""
    lines = [line for line in head.splitlines(keepends=True) if line.strip()]
    lines = [line for line in lines if not line.startswith(b"#")] or lines
    text = b"".join(lines[-_JUDGED_ROWS:])
    if separator is None and _is_one_column(split_lines(b"".join(lines[:_JUDGED_ROWS]))):
        return [Dialect("\t")]
    present = [separator] if separator else [mark for mark in SEPARATORS if mark.encode() in text]
    scored = [(_score(dialect, text), dialect) for mark in present for dialect in _variants(mark, head)]
    scored.sort(key=lambda pair: pair[0], reverse=True)
    if not separator and (not scored or scored[0][0][0] == 0):
        return [Dialect("\t")]
    return [dialect for _, dialect in scored if dialect.separator == scored[0][1].separator]


def _variants(separator: str, head: bytes) -> list[Dialect]:
    if separator == BLANKS:
        return [Dialect(BLANKS, collapses=True), Dialect(BLANKS)]
    if separator == "\t":
        return [Dialect("\t"), Dialect("\t", collapses=True)]
    return [
        Dialect(separator, is_padded=re.search(re.escape(separator.encode()) + rb' "\w', head) is not None)
    ]


def _is_one_column(lines: list[str]) -> bool:
    """A one-word name above cells such as 1,5 or 1 200, which would otherwise be split."""
    cells = [line.strip() for line in lines]
    if len(cells) < 2 or re.search(r"[\t;|,]", cells[0]) or is_number(cells[0]):
        return False
    is_spaced = " " in cells[0] and all(" " in cell for cell in cells[1:])
    return not is_spaced and sum(map(is_number, cells[1:])) >= 0.9 * (len(cells) - 1)


def _score(dialect: Dialect, text: bytes) -> tuple[float, int]:
    """How much like a table the text is in this dialect and, for ties, how many digits fall in numbers."""
    rows = [record.cells for record in dialect.records(split_lines(dialect.tidy(text)))]
    width = usual_width(rows)
    fitting = [row[:_JUDGED_CELLS] for row in rows if len(row) == width]
    if width < 2 or len(fitting) < len(rows) / 4:
        return 0, 0
    digits = unsplit = 0
    for row in fitting:
        numbers = [is_number(cell) for cell in row]
        digits += sum(
            sum(map(str.isdigit, cell)) for cell, number in zip(row, numbers, strict=True) if number
        )
        unsplit += any(
            not number and dialect.separator not in cell and re.search(r"[\t;|,]", cell)
            for cell, number in zip(row, numbers, strict=True)
        )
    # A header over row names is one cell short, and a trailing separator makes a row one cell long.
    share = (len(fitting) + sum(len(row) == width + 1 and not row[-1].strip() for row in rows) / 2) / len(
        rows
    )
    return share * (1 if digits else 0.5) * (0.7 if unsplit > len(fitting) / 2 else 1), digits


def _collapse(chunk: bytes, separator: str) -> bytes:
    """Outside quotes, drop the blanks at either end of a line, and make every other run one separator."""
    data = np.frombuffer(chunk, np.uint8)
    blank = data == ord("\t")
    has_tabs = bool(blank.any())
    if separator == BLANKS:
        blank |= data == ord(" ")
    if b'"' in chunk:
        blank &= ~_inside_quotes(data)
    if separator == BLANKS and has_tabs:
        data = np.where(blank, np.uint8(ord(" ")), data)
    # Only the last blank of a run stays, and only if a cell follows it.
    line_end = (data == ord("\n")) | (data == ord("\r"))
    spare = blank[:-1] & (blank[1:] | line_end[1:])
    if spare.any():
        keep = np.append(~spare, True)
        data = data[keep]
        blank = data == ord(separator)
        line_end = (data == ord("\n")) | (data == ord("\r"))
    leading = blank & np.append(True, line_end[:-1])
    return (data[~leading] if leading.any() else data).tobytes()


def _inside_quotes(data: np.ndarray) -> np.ndarray:
    """Which bytes lie between a pair of quotes on one line."""
    quotes = np.flatnonzero(data == ord('"'))
    line = np.searchsorted(np.flatnonzero((data == ord("\n")) | (data == ord("\r"))), quotes)
    toggles = np.zeros(len(data), bool)
    toggles[quotes[np.bincount(line)[line] % 2 == 0]] = True
    return np.logical_xor.accumulate(toggles)
