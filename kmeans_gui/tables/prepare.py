"""Makes the matrix that is clustered from the chosen columns of a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kmeans_gui import limits
from kmeans_gui.errors import DataError, LimitError, ReadError, SettingsError
from kmeans_gui.plurals import count
from kmeans_gui.progress import Token
from kmeans_gui.tables.encoding import Encoding, Features
from kmeans_gui.tables.options import Selection
from kmeans_gui.tables.parsing import MAX_CATEGORIES
from kmeans_gui.tables.scaling import Spread, choose_scale, measure, offset_and_spread
from kmeans_gui.tables.table import Column, Table
from kmeans_gui.tables.wording import listed, quoted

_SCALE_REASONS = {
    "none": "Not scaled.",
    "standard": "Standardised: every column has mean 0 and standard deviation 1.",
    "minmax": "Scaled so that every column runs from 0 to 1.",
}
_NOTED_COLUMNS = 5


@dataclass(frozen=True, eq=False)
class Reference:
    name: str
    classes: tuple[str, ...]
    codes: np.ndarray  # int32, for each used row; -1 where missing


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    selection: Selection
    matrix: np.ndarray  # (used rows, d)
    rows: np.ndarray  # the table's row for each row of the matrix
    encoding: Encoding
    reference: Reference | None
    scale_reason: str
    notes: tuple[str, ...]


class _Entry(NamedTuple):
    """One column of the matrix."""

    name: str
    source: str
    category: str | None
    fill: float
    spread: Spread | None = None  # None: never scaled


def prepare(
    table: Table, selection: Selection, token: Token | None = None, encoding: Encoding | None = None
) -> Prepared:
    """`encoding`, if given, is used as it is rather than worked out from the table."""
    _check(table, selection)
    if encoding:
        matrix, rows = encoding.encode(table, token)
        reason = _SCALE_REASONS.get(encoding.scale, "")
    else:
        features = Features(table, {name: _is_category(table, name) for name in selection.features}, token)
        rows = features.usable_rows(fills=selection.missing == "median")
        encoding, reason = _work_out(features, selection, rows, token)
        matrix = encoding.matrix(features, rows, token)
    reference = _reference(table, selection.reference, rows, token) if selection.reference else None
    return Prepared(
        table, selection, matrix, rows, encoding, reference, reason, tuple(_notes(table, selection, rows))
    )


def _is_category(table: Table, name: str) -> bool:
    column = table.column(name)
    return not column.is_numeric or (column.declared in ("category", "class") and column.can_be_category)


def _check(table: Table, selection: Selection) -> None:
    if not selection.features:
        if any(column.is_numeric for column in table.columns):
            raise DataError(f"No column of {table.name} is chosen. Choose the columns to cluster.")
        raise ReadError(
            f"{table.name} has no column of numbers. Check the separator and the decimal mark in the "
            "import options, or choose a column of categories."
        )
    if selection.reference in selection.features:
        raise SettingsError(
            f"{quoted(selection.reference)} cannot be both clustered and the reference. Choose one."
        )
    for column in map(table.column, selection.features):
        if column.missing == table.n_rows:
            raise DataError(f"Column {quoted(column.name)} is empty. Leave it out.")
        if not column.is_numeric and not column.can_be_category:
            raise DataError(
                f"Column {quoted(column.name)} has too many different texts to cluster. Leave it out."
            )


def _work_out(
    features: Features, selection: Selection, rows: np.ndarray, token: Token | None
) -> tuple[Encoding, str]:
    """The encoding that suits the used rows, and the reason for its scaling."""
    taken = slice(None) if len(rows) == features.table.n_rows else rows
    fills = selection.missing == "median"
    entries: list[_Entry] = []
    for name in dict.fromkeys(selection.features):
        if token:
            token.check()
        if name in features.codes:
            entries += _one_hot(name, features.classes[name], features.codes[name][taken])
        else:
            entries.append(_numeric(name, features.numbers[name][taken], fills, selection.scale))
    if len(entries) > limits.MAX_COLUMNS:
        raise LimitError(f"The categories make over {limits.MAX_COLUMNS:,} columns, the limit. Choose fewer.")
    if selection.scale == "auto":
        scale, reason = choose_scale([entry.spread for entry in entries if entry.spread])
    else:
        scale, reason = selection.scale, _SCALE_REASONS[selection.scale]
    names, sources, categories, fill, spreads = zip(*entries, strict=True)
    offset, spread = np.array([offset_and_spread(each, scale) for each in spreads], float).T.copy()
    return Encoding(
        names, sources, categories, scale, offset, spread, np.array(fill) if fills else None
    ), reason


def _numeric(name: str, values: np.ndarray, fills: bool, scale: str) -> _Entry:
    median = float(np.nanmedian(values)) if fills else 0.0
    if scale == "none":
        return _Entry(name, name, None, median)
    return _Entry(
        name, name, None, median, measure(name, np.nan_to_num(values, nan=median) if fills else values)
    )


def _one_hot(name: str, classes: dict[str, int], codes: np.ndarray) -> list[_Entry]:
    """A column for each category that the used rows have. The commonest stands in for a missing cell."""
    counts = np.bincount(codes[codes >= 0], minlength=len(classes))
    return [
        _Entry(f"{name} = {value}", name, value, float(code == counts.argmax()))
        for value, code in classes.items()
        if counts[code]
    ]


def _reference(table: Table, name: str, rows: np.ndarray, token: Token | None) -> Reference:
    if not table.column(name).can_be_category:
        raise DataError(
            f"Column {quoted(name)} cannot be the reference: that takes up to {MAX_CATEGORIES} classes, "
            "as words or whole numbers. Choose another."
        )
    classes, codes = table.categories(name, token)
    codes = codes[rows]
    # Classes that occur only in rows left out are dropped. The last slot serves the -1 of a missing cell.
    is_used = np.bincount(codes + 1, minlength=len(classes) + 1)[1:] > 0
    renumbered = np.append(np.cumsum(is_used) - 1, -1).astype(np.int32)
    return Reference(
        name, tuple(value for value, used in zip(classes, is_used, strict=True) if used), renumbered[codes]
    )


def _notes(table: Table, selection: Selection, rows: np.ndarray) -> Iterator[str]:
    columns = [table.column(name) for name in dict.fromkeys(selection.features)]
    if n_lost := table.n_rows - len(rows):
        lost = np.delete(np.arange(1, table.n_rows + 1), rows)
        yield f"Left out {count(n_lost, 'row')} with missing cells: row {listed(lost)}"
    if selection.missing == "median" and (n_filled := table.count_filled(selection.features, len(rows))):
        yield f"Filled {count(n_filled, 'missing cell')} with the column's median or commonest category."
    faulty = [column for column in columns if column.unreadable]
    yield from (_unreadable_note(table, column) for column in faulty[:_NOTED_COLUMNS])
    if faulty[_NOTED_COLUMNS:]:
        yield f"{count(len(faulty) - _NOTED_COLUMNS, 'more column')} had unreadable cells."


def _unreadable_note(table: Table, column: Column) -> str:
    rows = table.unreadable_rows(column.name)[:10]
    cells = zip(table.text_at(column.name, rows), rows, strict=True)
    return (
        f"Column {quoted(column.name)} has {count(column.unreadable, 'unreadable cell')}, read as missing: "
        + listed(f"{quoted(cell, 20)} in row {row + 1}" for cell, row in cells)
    )
