"""Proposes what each column is for, and says why."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.tables import names
from kmeans_gui.tables.options import Selection
from kmeans_gui.tables.table import Column, Table

_FLAG_VALUES = 3
_CLASSES_AT_MOST = 20
_ROWS_A_CLASS = 5
# Fewer rows than these show a pattern only by chance.
_ROWS_FOR_A_COUNT = 5
_ROWS_FOR_A_FLAG = 10
_EPOCH_SECONDS = (3e8, 4.2e9)  # 1979 to 2103
_SERIAL_DAYS = (18_000, 55_000)  # 1949 to 2050, as a spreadsheet counts

_ROW_NUMBER = "row number"
_IDENTIFIER = "identifier"
_FREE_TEXT = "free text"


@dataclass(frozen=True)
class Proposal:
    selection: Selection
    reasons: dict[str, str]  # for every column
    row_name: str | None  # a column that names the rows


def propose(table: Table) -> Proposal:
    results = names.earlier_results([column.name for column in table.columns])
    own = [column for column in table.columns if column.name not in results]
    left_out = dict.fromkeys(results, "an earlier clustering")
    left_out |= {column.name: reason for column in own if (reason := _never_a_feature(table, column))}
    candidates = [column for column in own if column.name not in left_out]

    reference, why = _find_reference(table, own, candidates) or (None, "")
    candidates = [column for column in candidates if column.name != reference]
    for guess in (_mostly_empty, _counter_or_date, _flag):
        guessed = {column.name: reason for column in candidates if (reason := guess(table, column))}
        # A guess from values alone never removes the last feature.
        if len(guessed) == len(candidates) and guess is _counter_or_date and len(guessed) > 1:
            guessed = {candidates[0].name: guessed[candidates[0].name]} if candidates[0] is own[0] else {}
        if len(guessed) < len(candidates):
            left_out |= guessed
            candidates = [column for column in candidates if column.name not in guessed]

    costly, missing = _costly_columns(table, candidates)
    left_out |= costly
    features = tuple(column.name for column in candidates if column.name not in costly)
    reasons = {column.name: left_out.get(column.name, "measurement") for column in table.columns}
    if reference:
        reasons[reference] = why
    return Proposal(Selection(features, reference, missing=missing), reasons, _row_name(table, reasons))


def _never_a_feature(table: Table, column: Column) -> str | None:
    """What rules a column out whatever else the table holds."""
    if column.missing == table.n_rows:
        return "empty"
    if column.is_date or column.declared == "date":
        return "date or time"
    if column.declared == "ignored":
        return "the file marks it as not for analysis"
    if column.n_values == 1 and table.n_rows > 1:
        return "the same in every row"
    if column.is_numeric and not column.is_whole and not column.has_codes:
        return "categories, as the file declares" if column.declared == "category" else _date_by_name(column)
    if names.says_postal_code(column.name):
        return "postal code"
    if names.says_identifier(column.name) or (names.says_phone(column.name) and (column.low or 0) > 1e5):
        return _IDENTIFIER
    if not column.is_numeric:
        return f"text with {column.n_values} values" if _is_few_valued(table, column) else _FREE_TEXT
    if column.declared == "category":
        return "categories, as the file declares"
    return _date_by_name(column)


def _date_by_name(column: Column) -> str | None:
    low, high = column.low or 0, column.high or 0
    is_epoch = any(
        _EPOCH_SECONDS[0] < low / unit <= high / unit < _EPOCH_SECONDS[1] for unit in (1, 1e3, 1e6, 1e9)
    )
    is_serial = _SERIAL_DAYS[0] < low <= high < _SERIAL_DAYS[1]
    is_date = (names.says_date(column.name) and low > 1000) or (
        names.says_time(column.name) and (is_epoch or is_serial)
    )
    return "date or time" if is_date else None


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
        return "identifier: " + ("too long for a measurement" if column.low >= 1e15 else "leading zeros")
    if names.says_calendar_part(column.name):
        return "part of a date"
    if 19000101 <= column.low <= column.high <= 21001231:
        month, day = np.divmod(values[~np.isnan(values)][:1000] % 10000, 100)
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return "date or time"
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
    # Gaps scattered over all the columns are better filled than answered by dropping most columns.
    is_scattered = 2 * len(costly) > len(candidates) and 4 * sparse[-1].missing < table.n_rows
    return ({}, "median") if is_scattered else (costly, "skip")


def _share(table: Table, column: Column) -> str:
    return f"{column.missing / table.n_rows:.0%}"


def _find_reference(table: Table, own: list[Column], candidates: list[Column]) -> tuple[str, str] | None:
    usable = [
        column for column in own if column.can_be_category and column.n_values != 1 and not column.is_date
    ]
    others = {column.name for column in candidates}

    def is_spare(column: Column) -> bool:
        return len(others) > (column.name in others)

    few = [column for column in usable if _is_few_valued(table, column)]
    named = [column for column in usable if names.says_class(column.name) and is_spare(column)]
    text = [
        column
        for column in few
        if (not column.is_numeric or column.declared) and column.declared != "ignored"
    ]
    is_headerless = all(names.is_generated(column.name) for column in own)
    ends = [own[-1], own[0]] if is_headerless and own else []
    choices = (
        ([column for column in own if column.declared == "class"], "the file declares it as the class"),
        ([column for column in named if _may_be_named_class(table, column)], "a class, by its name"),
        # A class usually stands at one end, and most often last.
        (sorted(text, key=lambda column: _distance_from_class_place(column, own)), "text with few values"),
        (
            [column for column in ends if _is_code(table, column) and is_spare(column)],
            "a class code at the table's edge",
        ),
    )
    for columns, why in choices:
        for column in columns:
            if column in usable:
                return column.name, why
    return None


def _may_be_named_class(table: Table, column: Column) -> bool:
    values = column.n_values or 0
    return values <= _CLASSES_AT_MOST or not column.is_numeric or values * _ROWS_A_CLASS * 4 <= table.n_rows


def _distance_from_class_place(column: Column, own: list[Column]) -> tuple[bool, int]:
    return column.missing > 0, 0 if column is own[-1] else 1 if column is own[0] else 2


def _is_few_valued(table: Table, column: Column) -> bool:
    present = table.n_rows - column.missing
    return column.n_values is not None and column.n_values <= min(
        present / 2, max(_CLASSES_AT_MOST + 10, present / 50)
    )


def _is_code(table: Table, column: Column) -> bool:
    """Consecutive values from 0 or 1."""
    if not column.is_whole or column.n_values is None or column.low not in (0, 1):
        return False
    is_consecutive = column.high == column.low + column.n_values - 1
    return is_consecutive and column.n_values <= min(_CLASSES_AT_MOST, table.n_rows / _ROWS_A_CLASS)


def _row_name(table: Table, reasons: dict[str, str]) -> str | None:
    for kind in (_FREE_TEXT, _IDENTIFIER, _ROW_NUMBER):
        for column in table.columns:
            if reasons[column.name].startswith(kind) and 10 * column.missing < table.n_rows:
                return column.name
    return None
