"""Tells a header made of numbers from a first row of data: years, wavelengths, the 0, 1, 2 of pandas."""

import re
from itertools import pairwise

from kmeans_gui.tables.notation import is_word

FRACTION = re.compile(r"\s*-?[0-9]*[.,][0-9]+\s*")

_PERIOD = re.compile(r"\s*(1[89]|2[01])[0-9]{2}((0[1-9]|1[0-2])([0-3][0-9])?)?\s*")  # 2024, 202401, 20240131
_PLAIN = re.compile(r"\s*[0-9]{1,9}(\.[0-9]{1,9})?\s*")
# So many numbers are not in order, or evenly spaced, by chance.
_SURELY_EVEN = 6


def numbers_are_names(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """`numeric` are the columns that hold numbers in the rows `below`."""
    columns = [index for index in numeric if index < len(row) and _PLAIN.fullmatch(row[index])]
    values = [float(row[index]) for index in columns]
    steps = _steps(values)
    is_ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    if not below or 2 * len(columns) <= len(numeric) or not is_ordered:
        return False
    # Whole numbers above rows of fractions.
    stands_out = all(map(float.is_integer, values)) and all(
        any(map(FRACTION.fullmatch, cells)) for cells in below
    )
    if all(_PERIOD.fullmatch(row[index]) for index in columns):
        is_unlike = not any(all(_PERIOD.fullmatch(cells[index]) for index in columns) for cells in below)
        return is_unlike and (len(values) > 1 or (stands_out and is_word(row[0])))
    if not steps or any(_steps(_values(cells, columns)) == steps for cells in below):
        return False
    has_corner = not row[0].strip() and all(cells[0].strip() for cells in below)
    if has_corner and len(values) >= _SURELY_EVEN:
        return True
    if not _is_even(steps):
        return stands_out and 0 in numeric and is_word(row[0])
    if values[:2] == [0, 1] and (stands_out or has_corner):
        return True
    return len(values) >= _SURELY_EVEN or (
        len(values) > 2 and is_word(row[0]) and _lie_apart(values, below, columns)
    )


def _values(row: list[str], columns: list[int]) -> list[float]:
    return [float(row[index]) for index in columns if _PLAIN.fullmatch(row[index])]


def _steps(values: list[float]) -> list[float]:
    return [high - low for low, high in pairwise(values)]


def _is_even(steps: list[float]) -> bool:
    return bool(steps) and max(steps) - min(steps) < 1e-6


def _lie_apart(values: list[float], below: list[list[str]], columns: list[int]) -> bool:
    """Whether all of `values` are smaller, or all larger, than every one of a good many cells below."""
    others = [value for row in below for value in _values(row, columns)]
    return len(others) >= 30 and (max(values) < min(others) or min(values) > max(others))
