"""Finds the table among a file's first rows: below titles and comments, with or without a header."""

import re
from dataclasses import dataclass
from itertools import pairwise

from kmeans_gui.tables.dialect import is_comment, usual_width
from kmeans_gui.tables.notation import is_number, is_word
from kmeans_gui.tables.options import BLANKS, ReadOptions
from kmeans_gui.tables.wording import counted, quoted_row

HEAD_ROWS = 300
_VOTING_ROWS = 30
_UNIT = re.compile(
    r"[(\[].*[)\]]|[^\W\d_]{1,3}[²³23]?|\W{1,3}\w?|\S{1,6}/\S{1,6}|(year|day|hour|unit|count)s?|[-=: ]+"
)
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time", "text"}

Row = list[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each column; empty where the file gives none
    header: int | None  # the row that holds them
    start: int  # the first row of data
    notes: tuple[str, ...] = ()
    orange: tuple[Row, Row] | None = None  # the rows of types and of flags in Orange's format

    @property
    def skip_rows(self) -> int:
        return self.start if self.header is None else self.header


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    skipped = options.skip_rows or 0
    filled = [index for index in range(skipped, len(rows)) if _fill(rows[index])]
    if not filled:
        return Layout([], None, len(rows))
    if options.header is not False and _is_orange(rows[filled[0] : filled[0] + 3]):
        top = filled[0]
        return Layout(rows[top], top, top + 3, orange=(rows[top + 1], rows[top + 2]))
    head = _Head(rows, filled, options.separator)
    header, start = head.header_and_start()
    if options.skip_rows is not None or options.header not in (None, header is not None):
        top = filled[0] if options.skip_rows is not None else start if header is None else header
        wanted = options.header if options.header is not None else header == top or head.is_names(top)
        if not wanted or header != top:
            header, start = (top, top + 1) if wanted else (None, top)
    unused = [index for index in filled if index < start and index != header]
    return Layout(head.names(header, start), header, start, _notes(rows, unused, header))


class _Head:
    """The first rows, seen against the kinds of column that the lower ones show."""

    def __init__(self, rows: list[Row], filled: list[int], separator: str | None) -> None:
        self.rows, self.filled, self.separator = rows, filled, separator
        self.width = usual_width([rows[index] for index in filled[-2 * _VOTING_ROWS :]])
        fitting = [rows[index] for index in filled if len(rows[index]) == self.width]
        # The top row is as likely a header as not, so it has no vote.
        self.body = (fitting[1:] if rows[filled[0]] is fitting[0] else fitting)[-_VOTING_ROWS:] or fitting
        self.numeric = [
            index for index, cells in enumerate(zip(*self.body, strict=True)) if _is_numeric(cells)
        ]
        self.usual_fill = sorted(map(_fill, self.body))[len(self.body) // 2]

    def header_and_start(self) -> tuple[int | None, int]:
        solid = self._first_solid()
        if solid is None:
            top = next((index for index in self.filled if self._is_full(self.rows[index])), self.filled[0])
            return top, top + 1
        if self._is_numbered(solid):
            return solid, solid + 1
        above = [index for index in self.filled if index < solid]
        group = self._header_rows(above)
        if group:
            header = max(group, key=lambda index: self._fitness(index))
            return header, max(index for index in group if index <= header or self._is_subheader(index)) + 1
        if above and self._is_misfit_header(self.rows[above[-1]]):
            return above[-1], above[-1] + 1
        while above and self._is_sparse_data(self.rows[above[-1]]):
            solid = above.pop()
        return None, solid

    def names(self, header: int | None, start: int) -> Row:
        # A separator at the end of most lines makes no column.
        has_trailing = (
            self.width > 1 and self.separator is not None and not any(row[-1].strip() for row in self.body)
        )
        if header is None:
            return [""] * self.width
        row = self._aligned(self.rows[header])
        if len(row) == self.width - 1 and has_trailing:
            return row
        while len(row) > self.width and not row[-1].strip():
            row = row[:-1]
        if header > self.filled[0] and len(self.rows[header - 1]) == len(row):
            return _qualified(row, self.rows[header - 1])
        return row

    def is_names(self, index: int) -> bool:
        row = self._aligned(self.rows[index])
        if not self.width - 1 <= len(row) <= self.width + 1:
            return False
        numbers, words = self._count(row)
        return words > 0 and words >= numbers

    def _aligned(self, row: Row) -> Row:
        """A would-be header with each name above its column."""
        if is_comment(row) and (first := row[0].lstrip("#%/ ")) != row[0] and row[0].startswith("#"):
            if not first and len(row) > self.width:
                row = row[1:]
            elif row[0].startswith("# ") and not first.startswith("of "):
                row = [first, *row[1:]]
        # R writes no name, and no separator, for the row names.
        if len(row) == self.width - 1 and any(cells[-1].strip() for cells in self.body):
            firsts = [cells[0] for cells in self.body]
            if len(set(firsts)) == len(firsts) and not any(
                re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in firsts
            ):
                return ["", *row]
        return row

    def _count(self, row: Row) -> tuple[int, int]:
        """The numbers and the words that a row has in the numeric columns."""
        cells = [row[index] for index in self.numeric if index < len(row)]
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def _is_full(self, row: Row) -> bool:
        return len(row) >= self.width and _fill(row) > self.usual_fill / 2

    def _first_solid(self) -> int | None:
        """The first row that is surely data, or a header of numbers: no row of names follows it closely."""
        for position, index in enumerate(self.filled):
            row = self.rows[index]
            numbers, words = self._count(row)
            if numbers > words and self._is_full(row) and not row[0].strip().endswith(":"):
                following = self.filled[position + 1 : position + 4] if position < 10 else []
                has_header_above = any(self._is_wordy(above) for above in self.filled[:position][-3:])
                if has_header_above or not any(self._is_wordy(later, least=2) for later in following):
                    return index
        return None

    def _is_wordy(self, index: int, least: int = 1) -> bool:
        row = self._aligned(self.rows[index])
        return (
            self.is_names(index)
            and self._count(row)[1] >= max(least, len(self.numeric) / 2)
            and self._is_full(row)
        )

    def _header_rows(self, above: list[int]) -> list[int]:
        """The last stretch of rows that could be names or units. A title fills too few cells to be one."""
        named = [index for index in above if self.is_names(index)]
        least = min(2, self.usual_fill, len(self.numeric))
        named = [
            index for index in named if _fill(self.rows[index]) >= least or not self.rows[index][0].strip()
        ]
        full = [index for index in named if self._is_wordy(index)] or named
        if not full:
            return []
        first = full[-1]
        while first - 1 in named and full[-1] - first < 3:
            first -= 1
        return [index for index in named if index >= first]

    def _fitness(self, index: int) -> tuple[bool, int, int]:
        """How well a row would serve as the names. Of equals, the lower one is nearer to the data."""
        row = self.rows[index]
        distinct = len({cell.strip() for cell in row} - {""})
        return (
            self._is_full(self._aligned(row)),
            distinct,
            -index if _is_units(row) or self._count(row)[0] else index,
        )

    def _is_subheader(self, index: int) -> bool:
        """A row under the names that is not data: one stray word among numbers is just an unreadable cell."""
        row = self.rows[index]
        numbers, words = self._count(row)
        return not numbers and (words > 1 or _is_units(row))

    def _is_misfit_header(self, row: Row) -> bool:
        """Names, but too many or too few. Taking them as the header gets the mismatch reported."""
        is_delimited = self.separator not in (None, BLANKS)
        return is_delimited and _fill(row) > 1 and not is_comment(row) and not any(map(is_number, row))

    def _is_sparse_data(self, row: Row) -> bool:
        if len(row) != self.width or is_comment(row) or self._count(row)[1]:
            return False
        return not any(
            cell.strip().endswith(":") or (_fill(row) == 1 and " " in cell.strip()) for cell in row
        )

    def _is_numbered(self, index: int) -> bool:
        """Whether a row of numbers names the columns: years, wavelengths, or the 0, 1, 2 of pandas."""
        row = self.rows[index]
        below = [self.rows[later] for later in self.filled if later > index][:5]
        below = [cells for cells in below if len(cells) == self.width]
        steps = _steps(row, self.numeric)
        if not steps or not below or not (min(steps) > 0 or max(steps) < 0):
            return False
        if any(self._is_wordy(above) and above == index - 1 for above in self.filled):
            return False
        first = next(float(row[column]) for column in self.numeric if _is_plain(row[column]))
        is_even = max(steps) - min(steps) < 1e-6
        others = [row[column] for column in self.numeric if _is_plain(row[column])]
        are_years = all(_is_year(cell) for cell in others)
        if are_years:
            return not any(all(_is_year(cells[column]) for column in self.numeric[-2:]) for cells in below)
        if not is_even or any(_steps(cells, self.numeric) == steps for cells in below):
            return False
        has_fractions = all(
            any(re.search(r"[.,]\d", cells[column]) for column in self.numeric) for cells in below
        )
        return len(steps) >= 7 or not row[0].strip() or (first == 0 and steps[0] == 1 and has_fractions)


def _fill(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_numeric(cells: tuple[str, ...]) -> bool:
    numbers = sum(map(is_number, cells[-8:]))
    return numbers >= 6 or 0 < sum(map(is_number, cells)) >= sum(map(is_word, cells))


def _is_plain(cell: str) -> bool:
    return re.fullmatch(r"\s*[0-9]{1,9}(\.[0-9]{1,9})?\s*", cell) is not None


def _is_year(cell: str) -> bool:
    return re.fullmatch(r"\s*(1[89]|2[01])[0-9]{2}\s*", cell) is not None


def _steps(row: Row, columns: list[int]) -> list[float]:
    values = [float(row[column]) for column in columns if column < len(row) and _is_plain(row[column])]
    return [high - low for low, high in pairwise(values)] if len(values) > len(columns) / 2 else []


def _is_units(row: Row) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return sum(len(cell) < 40 and bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2


def _qualified(names: Row, upper: Row) -> Row:
    """Complete empty or repeated names from the row above, whose cells may each span several columns."""
    if _fill(upper) < 2:
        return names
    repeats = len(set(names) - {""}) < _fill(names)
    spanning, result = "", []
    for name, above in zip(names, upper, strict=True):
        spanning = above.strip() or spanning
        result.append(f"{spanning} {name}".strip() if repeats and name.strip() else name or above)
    return result


def _is_orange(rows: list[Row]) -> bool:
    if len(rows) < 3 or any(map(is_number, rows[2])):
        return False
    types = [cell.strip() for cell in rows[1]]
    flags = " ".join(rows[2]).split()
    # A categorical column may list its values in place of a type.
    return (
        any(kind in _ORANGE_TYPES for kind in types)
        and all(kind in _ORANGE_TYPES or not kind or " " in kind for kind in types)
        and all(
            flag in ("class", "meta", "ignore", "weight", "c", "m", "i", "w") or "=" in flag for flag in flags
        )
    )


def _notes(rows: list[Row], unused: list[int], header: int | None) -> tuple[str, ...]:
    above = [index for index in unused if header is None or index < header]
    notes = [
        f"Skipped {counted(len(group), 'row')} {where}, from line {group[0] + 1}: {quoted_row(rows[group[0]])}."
        for group, where in ((above, "above the table"), (unused[len(above) :], "under the header"))
        if group
    ]
    return tuple(notes)
