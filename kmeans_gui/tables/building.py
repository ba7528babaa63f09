"""Turns a reader's grid of cells into a table: which columns hold numbers, and what each is like."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kmeans_gui.errors import DataError
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_memory, check_shape
from kmeans_gui.tables.cells import Cells, as_text
from kmeans_gui.tables.grid import Grid, unique_names
from kmeans_gui.tables.notation import ABSENT, DATE
from kmeans_gui.tables.parsing import (
    MAX_CATEGORIES,
    Numbers,
    Style,
    Words,
    few_distinct,
    parse_numbers,
    tally_words,
)
from kmeans_gui.tables.styles import find_styles
from kmeans_gui.tables.table import Column, Table
from kmeans_gui.tables.trimming import without_empty_columns, without_footnotes, without_totals

_SAMPLE_ROWS = 600
_SAMPLE_CELLS = 40_000
_SAMPLE_ROWS_AT_LEAST = 20
# A column in which no value repeats is a category only in a very small table.
_UNREPEATED_CATEGORIES = 20


def build_table(name: str, source: Path | None, grid: Grid, token: Token | None = None) -> Table:
    check_shape(name, grid.cells.n_rows, len(grid.names))
    if not grid.is_report:
        return _build(name, source, grid, token)
    grid = without_footnotes(without_empty_columns(grid))
    table = _build(name, source, grid, token)
    shorter = without_totals(
        grid, [table.numbers(column.name) for column in table.columns if column.is_numeric]
    )
    if shorter is grid:
        return table
    del table
    return _build(name, source, shorter, token)


def _build(name: str, source: Path | None, grid: Grid, token: Token | None) -> Table:
    if not grid.cells.n_rows or not grid.names:
        raise DataError(f"{name} has no rows of data. Choose a file that holds a table.")
    names = unique_names(grid.names)
    sample = _sample(grid.cells)
    numbers, notes = _find_numbers(name, grid, names, sample, token)
    words = tally_words(grid.cells, [index for index in range(len(names)) if index not in numbers], token)
    columns = []
    for index, (unique, written) in enumerate(zip(names, grid.names, strict=True)):
        if token:
            token.check()
        facts = _of_numbers(numbers[index]) if index in numbers else _of_words(words[index], sample[:, index])
        most = min(MAX_CATEGORIES, max(grid.cells.n_rows - facts["missing"] - 1, _UNREPEATED_CATEGORIES))
        is_few = 0 < (facts["n_values"] or 0) <= most
        columns.append(
            Column(unique, written, can_be_category=is_few, declared=grid.declared.get(index), **facts)
        )
    marks = [parsed.mark for parsed in numbers.values()]
    decimal = grid.options.decimal or ("," if marks.count(",") > marks.count(".") else ".")
    options = replace(grid.options, decimal=decimal)
    return Table(name, source, tuple(columns), options, grid.sheets, grid.notes + notes, grid.cells, numbers)


def _sample(cells: Cells) -> pl.DataFrame:
    """Rows from all over the table."""
    count = min(cells.n_rows, _SAMPLE_ROWS, max(_SAMPLE_CELLS // len(cells.dtypes), _SAMPLE_ROWS_AT_LEAST))
    return cells.rows(np.linspace(0, cells.n_rows - 1, count).round().astype(np.int64))


def _find_numbers(
    name: str, grid: Grid, names: list[str], sample: pl.DataFrame, token: Token | None
) -> tuple[dict[int, Numbers], tuple[str, ...]]:
    """The columns that hold numbers, and notes on how they were read.

    The sample says how each is written. A column whose other cells tell differently is read again.
    """
    cells = grid.cells
    seen = {index: column for index, column in enumerate(sample) if column.dtype == pl.String}
    styles, notes = find_styles(seen, names, grid)
    styles |= {index: Style() for index, dtype in enumerate(cells.dtypes) if dtype.is_numeric()}
    check_memory(name, 8 * cells.n_rows * len(styles))
    numbers = parse_numbers(cells, styles, token)
    faults = {
        index: cells.column_at(index, parsed.unreadable[:_SAMPLE_ROWS])
        for index, parsed in numbers.items()
        if len(parsed.unreadable) and index in seen and grid.marks is None
    }
    if faults:
        revised, notes = find_styles(
            seen | {at: pl.concat([seen[at], more]) for at, more in faults.items()}, names, grid
        )
        changed = {at: style for at, style in revised.items() if style.mark != styles.get(at, style).mark}
        numbers |= parse_numbers(cells, changed, token)
    return {
        at: parsed for at, parsed in numbers.items() if at not in faults or _is_numeric(parsed, faults[at])
    }, notes


def _is_numeric(parsed: Numbers, faults: pl.Series) -> bool:
    """Stray words do not make a column text, nor do a few that stand for "unknown" many times over."""
    readable = int(np.count_nonzero(~np.isnan(parsed.values)))
    share = readable / max(readable + len(parsed.unreadable), 1)
    return share >= 0.8 or (share >= 0.5 and faults.n_unique() <= 3)


def _of_numbers(parsed: Numbers) -> dict[str, Any]:
    parsed.values.flags.writeable = False
    values = parsed.values
    if np.isnan(total := values.sum()):
        values = values[~np.isnan(values)]
        total = values.sum()
    if not len(values):
        return {"is_numeric": False, "missing": len(parsed.values), "n_values": 0}
    low, high = float(values.min()), float(values.max())
    # The first rows nearly always show a column to have fractions.
    is_whole = all((part == np.rint(part)).all() for part in (values[:100], values))
    n_values = 1 if low == high else None
    if is_whole and high - low < MAX_CATEGORIES:
        n_values = int(np.count_nonzero(np.bincount((values - low).astype(np.intp))))
    elif is_whole and (distinct := few_distinct(pl.Series(values), MAX_CATEGORIES)) is not None:
        n_values = len(distinct)
    return {
        "is_numeric": True,
        "missing": len(parsed.values) - len(values),
        "unreadable": len(parsed.unreadable),
        "mean": float(total) / len(values),
        "low": low,
        "high": high,
        "is_whole": is_whole,
        "has_codes": parsed.has_codes,
        "n_values": n_values,
    }


def _of_words(words: Words, sample: pl.Series) -> dict[str, Any]:
    present = sample.drop_nulls()
    return {
        "is_numeric": False,
        "missing": words.missing,
        "is_date": sample.dtype.is_temporal() or 2 * as_text(present).str.contains(DATE).sum() > len(present),
        "n_values": None if words.values is None else len(words.values.difference(ABSENT)),
    }
