"""Proposes what each column is for, and says why."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeans_gui.tables import names
from kmeans_gui.tables.options import Selection
from kmeans_gui.tables.reference import find_reference, has_few_codes, is_few_valued
from kmeans_gui.tables.table import Column, Table

_FLAG_VALUES = 3
_INDIVIDUALS = 10  # with fewer values, "household" is more likely a size
# Fewer rows than these show a pattern only by chance.
_ROWS_FOR_A_COUNT = 5
_ROWS_FOR_A_FLAG = 10
_EPOCH_SECONDS = (3e8, 4.2e9)  # 1979 to 2103
_EPOCH_UNITS = (1, 1e3, 1e6, 1e9)
_SERIAL_DAYS = (18_000, 55_000)  # 1949 to 2050, as a spreadsheet counts

_ROW_NUMBER = "row number"
_IDENTIFIER = "identifier"
_FREE_TEXT = "free text"
_DATE = "date or time"
_DECLARED = {
    "class": "the file declares it as a target",
    "ignored": "the file marks it as not for analysis",
    "date": _DATE,
}


@dataclass(frozen=True)
class Proposal:
    selection: Selection
    reasons: dict[str, str]  # for every column
    row_name: str | None  # a column that names the rows


def propose(table: Table) -> Proposal:
    results = names.earlier_results([column.name for column in table.columns])
    own = [column for column in table.columns if column.name not in results]
    reasons = dict.fromkeys(results, "an earlier clustering") | _reasons(table, own, _never_a_feature)
    reference = find_reference(table, own, {column.name for column in own if column.name not in reasons})
    if reference:
        reasons[reference.name] = reference.why

    for guess in (_mostly_empty, _counter_or_date, _flag):
        candidates = [column for column in own if column.name not in reasons]
        guessed = _reasons(table, candidates, guess)
        # A guess from values alone never removes the last feature. A first column may still count rows.
        if len(guessed) == len(candidates):
            first = table.columns[0].name
            guessed = {first: _ROW_NUMBER} if len(guessed) > 1 and guessed.get(first) == _ROW_NUMBER else {}
        reasons |= guessed

    costly, missing = _costly_columns(table, [column for column in own if column.name not in reasons])
    reasons |= costly
    features = tuple(column.name for column in own if column.name not in reasons)
    reasons = {column.name: reasons.get(column.name, "measurement") for column in table.columns}
    selection = Selection(features, reference.name if reference else None, missing=missing)
    return Proposal(selection, reasons, _row_name(table, reasons))


def _reasons(
    table: Table, columns: list[Column], rule: Callable[[Table, Column], str | None]
) -> dict[str, str]:
    return {column.name: reason for column in columns if (reason := rule(table, column))}


def _never_a_feature(table: Table, column: Column) -> str | None:
    """What rules a column out whatever else the table holds."""
    if column.missing == table.n_rows:
        return "empty"
    if column.is_date or _is_named_date(column):
        return _DATE
    if column.n_values == 1 and table.n_rows > 1:
        return "the same in every row"
    # A name alone does not rule out a column of fractions: "NO" may be a gas, and "index" one of prices.
    if column.is_whole or not column.is_numeric:
        if names.says_postal_code(column.name):
            return "postal code"
        if names.says_identifier(column.name) or (names.says_phone(column.name) and (column.low or 0) > 1e5):
            return _IDENTIFIER
    if column.is_whole and (column.n_values or np.inf) > _INDIVIDUALS and names.says_individual(column.name):
        return _IDENTIFIER
    if not column.is_numeric and column.declared != "date":
        return f"text with {column.n_values} values" if is_few_valued(table, column) else _FREE_TEXT
    return _DECLARED.get(column.declared or "")


def _is_named_date(column: Column) -> bool:
    """The name suggests a date and, if the values are numbers, they are in range for one."""
    if not column.is_numeric:
        return names.says_date(column.name)
    low, high = column.low or 0, column.high or 0
    if low <= 1000:
        return False
    is_serial = _SERIAL_DAYS[0] < low <= high < _SERIAL_DAYS[1]
    is_epoch = any(_EPOCH_SECONDS[0] < low / unit <= high / unit < _EPOCH_SECONDS[1] for unit in _EPOCH_UNITS)
    return (
        names.says_date(column.name)
        or (names.says_event(column.name) and (is_serial or is_epoch))
        or (names.says_time(column.name) and is_epoch)
    )


def _mostly_empty(table: Table, column: Column) -> str | None:
    return f"mostly empty ({_share(table, column)})" if 2 * column.missing > table.n_rows else None


def _counter_or_date(table: Table, column: Column) -> str | None:
    if not column.is_whole or column.low is None or column.high is None:
        return "identifier: leading zeros" if column.has_codes else None
    values = table.numbers(column.name)
    is_first = column is table.columns[0]
    if _counts_rows(values) or (is_first and not column.written_name.strip() and _has_header(table)):
        return _ROW_NUMBER
    if column.has_codes:
        return "identifier: " + ("too long for a measurement" if column.high >= 1e15 else "leading zeros")
    if names.says_calendar_part(column.name):
        return "part of a date"
    if 19000101 <= column.low <= column.high <= 21001231:
        month, day = np.divmod(values[~np.isnan(values)][:1000] % 10000, 100)
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return _DATE
    return None


def _has_header(table: Table) -> bool:
    return any(column.written_name.strip() for column in table.columns[1:3])


def _counts_rows(values: np.ndarray) -> bool:
    """A step of 1, up or down, with a gap here and there where rows were deleted."""
    if len(values) < _ROWS_FOR_A_COUNT:
        return False
    for part in (values[:50], values):
        steps = np.diff(part) * np.sign(part[-1] - part[0])
        if (steps <= 0).any() or np.count_nonzero(steps == 1) < 0.8 * len(steps):
            return False
    return True


def _flag(table: Table, column: Column) -> str | None:
    if column.declared == "category":
        return "the file declares it as categories"
    if names.says_class(column.name) and has_few_codes(table, column):
        return "another class, by its name"
    if table.n_rows >= _ROWS_FOR_A_FLAG and column.is_whole and (column.n_values or np.inf) <= _FLAG_VALUES:
        return f"a flag or code with {column.n_values} values"
    return None


def _costly_columns(table: Table, candidates: list[Column]) -> tuple[dict[str, str], str]:
    """The sparse columns that would cost most of the rows, and what to do about missing cells."""
    sparse = sorted((column for column in candidates if column.missing), key=lambda column: column.missing)
    if 2 * sum(column.missing for column in sparse) <= table.n_rows:
        return {}, "skip"
    complete = np.ones(table.n_rows, bool)
    # Rows that even the fullest column lacks are lost either way.
    reachable = table.n_rows - min(column.missing for column in candidates)
    costly = {}
    for column in sparse:
        remaining = complete & ~np.isnan(table.numbers(column.name))
        if 2 * np.count_nonzero(remaining) > min(table.n_rows, 2 * reachable - 1):
            complete = remaining
        else:
            costly[column.name] = f"{_share(table, column)} empty, which would cost most of the rows"
    # Where no column is sparse, filling the gaps loses less than dropping columns and rows alike.
    is_scattered = costly and 4 * sparse[-1].missing < table.n_rows
    return ({}, "median") if is_scattered else (costly, "skip")


def _share(table: Table, column: Column) -> str:
    return f"{column.missing / table.n_rows:.0%}"


def _row_name(table: Table, reasons: dict[str, str]) -> str | None:
    for kind in (_FREE_TEXT, _IDENTIFIER, _ROW_NUMBER):
        for column in table.columns:
            if reasons[column.name].startswith(kind) and 10 * column.missing < table.n_rows:
                return column.name
    return None
