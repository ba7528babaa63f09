"""Tells a file's first rows apart: titles, names, units and data.

The lower rows show which columns hold numbers. A row with words in those columns is then not data.
"""

import re

from kmeans_gui.tables.dialect import is_comment, usual_width
from kmeans_gui.tables.notation import is_number, is_word
from kmeans_gui.tables.numbered import FRACTION, numbers_are_names
from kmeans_gui.tables.options import BLANKS

Row = list[str]

_VOTING_ROWS = 30
_JUDGED_COLUMNS = 200
_UNIT = re.compile(
    r"[(\[].*[)\]]|[^\W\d_]{1,3}[²³23]?|\W{1,3}\w?|\S+/\S+|(year|day|hour|unit|count)s?|[-=:+ ]+"
)


def fill(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


class Head:
    def __init__(self, rows: list[Row], filled: list[int], separator: str | None) -> None:
        """`filled` are the rows that count: those that are neither skipped nor empty."""
        self.rows, self.filled, self._separator = rows, filled, separator
        lower = [rows[index] for index in filled[-_VOTING_ROWS:]]
        self.width = usual_width(lower)
        fitting = [row for row in lower if len(row) == self.width]
        # The top row is as likely a header as not, so it has no vote.
        self._body = [row for row in fitting if row is not rows[filled[0]]] or fitting
        self._usual_fill = sorted(map(fill, self._body))[len(self._body) // 2]
        judged = range(0, self.width, 1 + self.width // _JUDGED_COLUMNS)
        self._numeric = [index for index in judged if _is_numeric([row[index] for row in self._body])]

    def header_and_start(self) -> tuple[int | None, int]:
        """The row of names, if there is one, and the first row of data."""
        solid = next(filter(self._is_solid, self.filled), None)
        if solid is None:
            top = next(filter(self._is_full, self.filled), self.filled[0])
            return top, top + 1
        above = [index for index in self.filled if index < solid]
        if self._is_numbered(solid, above):
            return solid, solid + 1
        if (header := self._best_names(above)) is not None:
            start = header + 1
            for index in above[above.index(header) + 1 :]:
                if not self._is_subheader(self.rows[index]):
                    break
                start = index + 1
            return header, start
        if above and self._names_numbered_rows(self.rows[above[-1]]):
            return above[-1], solid
        if above and self._is_misfit(self.rows[above[-1]]):
            is_data = any(map(is_number, self.rows[above[-1]]))
            return (None, above[-1]) if is_data else (above[-1], above[-1] + 1)
        while above and self._is_sparse_data(self.rows[above[-1]]):
            solid = above.pop()
        return None, solid

    def names(self, header: int) -> Row:
        row = self._aligned(header)
        while len(row) > self.width and not row[-1].strip():
            row = row[:-1]
        if header > self.filled[0] and len(upper := self.rows[header - 1]) == len(row) and fill(upper) > 1:
            return _completed(row, upper)
        return row

    def is_names(self, index: int) -> bool:
        row = self._aligned(index)
        numbers, words = self._count(row)
        fits = self.width - 1 <= len(row) and fill(row) <= self.width
        return fits and words >= max(numbers, 1) and not _is_detail(row)

    def _aligned(self, index: int) -> Row:
        """A would-be header with each name above its column."""
        row = self.rows[index]
        if row[0] in ("#", "%") and len(row) > self.width:
            row = row[1:]
        elif row[0].startswith("# ") and not row[0].startswith("# of "):
            row = [row[0][2:], *row[1:]]
        # R writes neither a name nor a separator for its row names.
        is_short = len(row) == self.width - 1 and any(cells[-1].strip() for cells in self._body)
        return ["", *row] if is_short and self._may_have_row_names() else row

    def _may_have_row_names(self) -> bool:
        firsts = [cells[0] for cells in self._body]
        return len(set(firsts)) == len(firsts) and not any(map(FRACTION.fullmatch, firsts))

    def _count(self, row: Row) -> tuple[int, int]:
        """The numbers and the words that a row has in the numeric columns."""
        cells = [row[index] for index in self._numeric if index < len(row)]
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def _is_full(self, index: int) -> bool:
        """A title fills too few cells."""
        row = self._aligned(index)
        return fill(row) > self._usual_fill / 2 and self.width <= len(row) + (not self._body[-1][-1].strip())

    def _is_wordy(self, index: int) -> bool:
        words = self._count(self._aligned(index))[1]
        return self.is_names(index) and self._is_full(index) and 2 * words >= len(self._numeric)

    def _is_solid(self, index: int) -> bool:
        """Surely a row of the table, rather than a detail such as "Rows, 150" that comes before the names."""
        row = self.rows[index]
        numbers, words = self._count(row)
        if numbers <= words or not self._is_full(index) or row != self._aligned(index) or _is_detail(row):
            return False
        position = self.filled.index(index)
        if position > 10 or not is_word(row[0]) or fill(row) >= self._usual_fill > 2:
            return True
        earlier, later = (
            max((fill(self.rows[other]) for other in side if self._is_wordy(other)), default=0)
            for side in (self.filled[:position], self.filled[position + 1 :][:10])
        )
        return earlier >= later

    def _best_names(self, above: list[int]) -> int | None:
        named = [index for index in above if self.is_names(index)]
        named = [index for index in named if not is_comment(self.rows[index])] or named[-1:]
        wordy = list(filter(self._is_wordy, named))
        # Names for only a few of the columns still beat none, but a lone cell at the left is a title.
        partial = [index for index in named if fill(self.rows[index]) > 1 or not self.rows[index][0].strip()]
        candidates = wordy or partial
        return max(candidates, key=lambda index: self._fitness(index, candidates[-1]), default=None)

    def _fitness(self, index: int, lowest: int) -> tuple[int, ...]:
        """How well a row would serve as the names.

        Of equals the upper wins, since the lower is units or data, unless it is set apart, is a
        sentence, or repeats the names of groups. Between blanks, a title may have just the right
        number of words.
        """
        row = self._aligned(index)
        is_apart = not all(map(fill, self.rows[index:lowest]))
        is_sentence = row[-1].startswith(" ") and not self.rows[lowest][-1].startswith(" ")
        is_title = self._separator == BLANKS and index < lowest and not _is_units(self.rows[lowest])
        distinct = len({cell.strip() for cell in row if cell.strip()})
        return (
            -self._count(row)[0],
            distinct,
            not (is_apart or is_sentence or is_title),
            index if distinct < fill(row) else -index,
        )

    def _is_subheader(self, row: Row) -> bool:
        """A row under the names that is not data. One stray word is just an unreadable cell."""
        numbers, words = self._count(row)
        is_bracketed = all(cell.strip()[0] in "([" for cell in row if is_word(cell))
        return not numbers and (words > 1 or (_is_units(row) and (words > 0 or is_bracketed)))

    def _is_misfit(self, row: Row) -> bool:
        """Names or data, but too many or too few. Counting the row in gets the mismatch reported."""
        if len(row) == self.width or fill(row) < 2 or is_comment(row) or _is_detail(row):
            return False
        if any(map(is_number, row)):
            return len(row) >= self.width - 1 and (self._separator != BLANKS or all(map(is_number, row)))
        return self._separator != BLANKS

    def _names_numbered_rows(self, row: Row) -> bool:
        """Where row numbers are the only numbers, a header shows just by the gap above them."""
        has_corner = len(row) == self.width == fill(row) + 1 and not row[0].strip()
        return has_corner and self._numeric == [0] and self._may_have_row_names()

    def _is_sparse_data(self, row: Row) -> bool:
        is_title = fill(row) == 1 and " " in row[0].strip()
        return len(row) == self.width and not (
            is_comment(row) or _is_detail(row) or is_title or self._count(row)[1]
        )

    def _is_numbered(self, index: int, above: list[int]) -> bool:
        if above and self._is_wordy(above[-1]):
            names = [cell.strip() for at, cell in enumerate(self._aligned(above[-1])) if at in self._numeric]
            if all(names) and len(set(names)) == len(names):
                return False
        below = [self.rows[at] for at in self.filled if at > index and len(self.rows[at]) == self.width]
        return numbers_are_names(self.rows[index], below[:_VOTING_ROWS], self._numeric)


def _is_numeric(cells: list[str]) -> bool:
    return sum(map(is_number, cells[-8:])) >= 6 or 0 < sum(map(is_number, cells)) >= sum(map(is_word, cells))


def _is_units(row: Row) -> bool:
    return all(len(cell) < 40 and _UNIT.fullmatch(cell) for cell in map(str.strip, row) if cell)


def _is_detail(row: Row) -> bool:
    """Such as "Exported:", followed by a date."""
    return row[0].strip().endswith(":") and is_word(row[0]) and fill(row) <= 2


def _completed(names: Row, upper: Row) -> Row:
    """Complete empty or repeated names from the row above, whose cells may each span several columns."""
    repeats = len(set(names) - {""}) < fill(names)
    spanning, result = "", []
    for name, above in zip(names, upper, strict=True):
        spanning = above.strip() or spanning
        result.append(f"{spanning} {name}".strip() if repeats and name.strip() else name or above)
    return result
