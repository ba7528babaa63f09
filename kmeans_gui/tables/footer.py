"""Tells totals and footnotes under a table from its last rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

import numpy as np

from kmeans_gui.tables.dialect import is_comment
from kmeans_gui.tables.notation import is_number, is_word

FOOTER_ROWS = 30

Figures = Callable[[np.ndarray], Sequence[float]]

_TOTAL = r"(grand |overall )?(totals?|totale|totaal|totaux|sum|summe|suma|gesamt|insgesamt)( \S+)?|all"
_MEAN = "average|avg|mean|moyenne|mittelwert|promedio"
_SUMMARIES: dict[str, Figures] = {
    # Half the sum is the total of a table that has subtotals. Rates are averaged even in a row of totals.
    _TOTAL: lambda values: (values.sum(), values.sum() / 2, values.mean()),
    _MEAN: lambda values: (values.mean(),),
    "median": lambda values: (float(np.median(values)),),
    "min(imum)?": lambda values: (values.min(),),
    "max(imum)?": lambda values: (values.max(),),
    "sd|std|stdev": lambda values: (values.std(), values.std(ddof=1)),
    "count": lambda values: (len(values),),
}
_REMARK = re.compile(
    rf"[*†©(\[]|end of |.*:( |$)|\S+( \S+){{6}}|\S+( \S+){{2,}}\.$|(sources?|notes?|{_TOTAL}|{_MEAN})$",
    re.IGNORECASE,
)


def is_remark(row: list[str]) -> bool:
    """Whether a row starts like a comment, a footnote or a total, rather than like data."""
    first = next((cell.strip()[:200] for cell in row if cell.strip()), "")
    return is_word(first) and bool(is_comment(row) or _REMARK.match(first))


def count_footnotes(tail: list[list[str]]) -> int:
    """How many of a table's last rows are remarks, or empty."""
    last = max((index for index, row in enumerate(tail) if any(map(is_number, row))), default=len(tail))
    # Where rows of data start with titles or sentences, a last one does not stand out by that.
    has_prose = sum(map(is_remark, tail[:last])) > 1
    count = 0
    for row in reversed(tail[last + 1 :]):
        filled = sum(bool(cell.strip()) for cell in row)
        if filled and (has_prose or filled > max(2, len(row) // 2) or not is_remark(row)):
            break
        count += 1
    return count


def count_totals(tail: list[list[str]], numbers: list[np.ndarray]) -> int:
    """How many of a table's last rows sum up the others. `numbers` are its numeric columns, whole."""
    summaries = list(takewhile(bool, map(_summary, reversed(tail[2:]))))
    # A company may be called Total and a person Max, so a label counts only if the figures bear it out.
    for count, label in reversed(list(enumerate(summaries, 1))):
        agree = [
            np.isclose(value, _SUMMARIES[label](above), rtol=0.01, atol=0).any()
            for above, value in _split(numbers, count)
        ]
        if agree and np.mean(agree) >= (0.5 if label in (_TOTAL, _MEAN) else 1):
            return count
    return int(_is_bare_total(tail, numbers))


def _summary(row: list[str]) -> str:
    """The kind of summary that one of the row's first cells names, if any."""
    cells = [cell.strip(" :*") for cell in row[:3] if len(cell) < 50]
    return next(
        (kind for kind in _SUMMARIES for cell in cells if re.fullmatch(kind, cell, re.IGNORECASE)), ""
    )


def _is_bare_total(tail: list[list[str]], numbers: list[np.ndarray]) -> bool:
    """A row without a label must hold exact sums, and one sum alone could be chance."""
    if len(tail) < 5 or any(map(is_word, tail[-1])):
        return False
    sums = 0
    for above, value in _split(numbers, 1):
        if not value or np.count_nonzero(above) < 4 or not np.isclose(value, above.sum(), rtol=1e-9, atol=0):
            return False
        sums += 1
    return sums > 1 or (sums == 1 and not all(tail[-1]))


def _split(numbers: list[np.ndarray], count: int) -> Iterator[tuple[np.ndarray, float]]:
    """For each column with a number `count` rows from its end: the numbers above that, and it."""
    for column in numbers:
        if not np.isnan(column[-count]):
            above = column[:-count]
            above = above[~np.isnan(above)]
            if len(above) > 1:
                yield above, column[-count]
