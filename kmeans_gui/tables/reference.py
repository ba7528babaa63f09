"""Finds the column of known classes, which the result is compared with and which is never clustered."""

from typing import NamedTuple

from kmeans_gui.tables import names
from kmeans_gui.tables.table import Column, Table

_CODES_AT_MOST = 20
_WORDS_AT_MOST = 30
_ROWS_A_CODE = 5
# With this many rows for each, more values than the above still count as few.
_ROWS_A_CLASS = 20


class Found(NamedTuple):
    name: str
    why: str


def find_reference(table: Table, columns: list[Column], features: set[str]) -> Found | None:
    """`features` are the columns that could be clustered. A guess never takes the last of them."""
    usable = [
        column
        for column in columns
        if column.can_be_category
        and column.n_values != 1
        and not column.is_date
        and features != {column.name}
    ]
    namable = [column for column in usable if not column.is_numeric or has_few_codes(table, column)]
    text = [
        column
        for column in usable
        if is_few_valued(table, column)
        and (column.declared == "category" or not (column.is_numeric or column.declared))
    ]
    is_headerless = all(names.is_generated(column.name) for column in columns)
    # A class usually stands at one end, and most often last.
    ends = {columns[0].name: 1, columns[-1].name: 0} if columns else {}
    text.sort(key=lambda column: (column.missing > 0, ends.get(column.name, 2)))
    codes = [
        column for column in usable[::-1] if is_headerless and column.name in ends and _is_code(table, column)
    ]
    choices = (
        ([column for column in namable if column.declared == "class"], "the file declares it as the class"),
        ([column for column in namable if names.says_class(column.name)], "a class, by its name"),
        ([column for column in namable if names.says_group(column.name)], "a class, by its name"),
        (text, "text with few values"),
        (codes, "a class code at the table's edge"),
    )
    return next((Found(found[0].name, why) for found, why in choices if found), None)


def is_few_valued(table: Table, column: Column) -> bool:
    repeats = 2 * (column.n_values or 0) <= table.n_rows - column.missing
    return repeats and _has_few(table, column, _WORDS_AT_MOST)


def has_few_codes(table: Table, column: Column) -> bool:
    return column.can_be_category and _has_few(table, column, _CODES_AT_MOST)


def _has_few(table: Table, column: Column, at_most: int) -> bool:
    return column.n_values is not None and column.n_values <= max(at_most, table.n_rows / _ROWS_A_CLASS)


def _is_code(table: Table, column: Column) -> bool:
    """Consecutive whole numbers from 0 or 1."""
    if column.n_values is None or column.low not in (0, 1):
        return False
    is_consecutive = column.high == column.low + column.n_values - 1
    return is_consecutive and column.n_values <= min(_CODES_AT_MOST, table.n_rows / _ROWS_A_CODE)
