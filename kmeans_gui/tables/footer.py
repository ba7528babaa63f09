"""Tells totals and footnotes under a table from its last rows."""

import re

import numpy as np

from kmeans_gui.tables.dialect import is_comment
from kmeans_gui.tables.notation import is_number, is_word

FOOTER_ROWS = 30
_SUMMARY = re.compile(
    r"\W*((grand|overall) )?(totals?|totale|totaal|totaux|sum|summe|suma|gesamt|insgesamt|all|average|avg|mean"
    r"|moyenne|mittelwert|promedio|median|min(imum)?|max(imum)?|sd|std|stdev|count)( \S+)?\W*",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[*†©(\[]|(source|note|quelle|fuente|end of)|.*: |.*:$|\S+( \S+){4}", re.IGNORECASE)


def is_remark(row: list[str]) -> bool:
    """Whether a row starts like a comment, a footnote or a total, rather than like data."""
    first = next((cell.strip()[:200] for cell in row if cell.strip()), "")
    return is_word(first) and bool(is_comment(row) or _REMARK.match(first) or _SUMMARY.fullmatch(first))


def count_footnotes(tail: list[list[str]]) -> int:
    """How many of a table's last rows are remarks, or empty."""
    last = next((row for row in reversed(tail) if any(map(is_number, row))), None)
    count = 0
    for row in reversed(tail if last else []):
        filled = [cell for cell in row if cell.strip()]
        if row is last or len(filled) > max(2, len(row) // 2) or (filled and not is_remark(row)):
            break
        count += 1
    return count


def count_totals(tail: list[list[str]], numbers: list[np.ndarray]) -> int:
    """How many of a table's last rows sum up the others. `numbers` are its numeric columns, ending with `tail`."""
    if not numbers:
        return 0
    labelled = 0
    while labelled < len(tail) - 2 and any(_SUMMARY.fullmatch(cell[:50]) for cell in tail[-1 - labelled][:3]):
        labelled += 1
    # A company may be called Total, so the label is believed only if the figures bear it out.
    for count in range(labelled, 0, -1):
        if (
            sum(_sums_up(column[:-count], column[-count], loosely=True) for column in numbers)
            >= len(numbers) / 2
        ):
            return count
    is_unlabelled = len(numbers[0]) > 5 and not any(map(is_word, tail[-1]))
    has_gap = any(not cell.strip() for cell in tail[-1])
    given = [column for column in numbers if not np.isnan(column[-1])]
    is_likely = is_unlabelled and len(given) > (0 if has_gap else 1)
    return int(is_likely and all(_sums_up(column[:-1], column[-1], loosely=False) for column in given))


def _sums_up(column: np.ndarray, value: float, loosely: bool) -> bool:
    if np.isnan(value):
        return loosely
    above = column[~np.isnan(column)]
    if len(above) < 2:
        return False
    if not loosely:
        return (
            np.count_nonzero(above) > 2
            and value != 0
            and bool(np.isclose(value, above.sum(), rtol=1e-9, atol=0))
        )
    # Half the sum is the total of a table that has subtotals.
    figures = [
        above.sum(),
        above.sum() / 2,
        above.mean(),
        np.median(above),
        above.min(),
        above.max(),
        len(above),
    ]
    return bool(np.isclose(value, figures, rtol=0.01, atol=0).any())
