"""Turns a reader's grid of cells into a table: which columns hold numbers, and what each is like."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_gui.errors import DataError
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_memory, check_shape
from kmeans_gui.tables.cells import Cells, as_text
from kmeans_gui.tables.grid import Grid, unique_names
from kmeans_gui.tables.marks import choose_marks, count_votes
from kmeans_gui.tables.notation import ABSENT, DATE
from kmeans_gui.tables.parsing import MAX_CATEGORIES, Numbers, Words, parse_cells
from kmeans_gui.tables.table import Column, Table
from kmeans_gui.tables.trimming import without_empty_columns, without_footnotes, without_totals

_SAMPLE_ROWS = 600
_SAMPLE_CELLS = 60_000
_SAMPLE_ROWS_AT_LEAST = 20


def build_table(name: str, source: Path | None, grid: Grid, token: Token | None = None) -> Table:
    check_shape(name, grid.cells.n_rows, len(grid.names))
    if not grid.is_report:
        return _build(name, source, grid, token)
    grid = without_footnotes(without_empty_columns(grid))
    table = _build(name, source, grid, token)
    numbers = [table.numbers(column.name) for column in table.columns if column.is_numeric]
    shorter = without_totals(grid, numbers)
    return table if shorter is grid else _build(name, source, shorter, token)


def _build(name: str, source: Path | None, grid: Grid, token: Token | None) -> Table:
    if not grid.cells.n_rows or not grid.names:
        raise DataError(f"{name} has no rows of data. Choose a file that holds a table.")
    names = unique_names(grid.names)
    sample = _sample(grid.cells)
    numbers, words, notes = _interpret(name, grid, names, sample, token)
    columns = []
    for index, (unique, written) in enumerate(zip(names, grid.names, strict=True)):
        column = Column(unique, written, index in numbers, 0, declared=grid.declared.get(index))
        if index in numbers:
            column = _describe_numbers(column, numbers[index])
        else:
            column = _describe_words(column, words[index], sample.to_series(index))
        present = grid.cells.n_rows - column.missing
        is_few = column.n_values is not None and 0 < column.n_values <= min(
            MAX_CATEGORIES, max(present - 1, 20)
        )
        columns.append(replace(column, can_be_category=is_few))
        if token:
            token.check()
    marks = [parsed.mark for parsed in numbers.values()]
    decimal = grid.options.decimal or ("," if marks.count(",") > marks.count(".") else ".")
    options = replace(grid.options, decimal=decimal)
    return Table(name, source, tuple(columns), options, grid.sheets, grid.notes + notes, grid.cells, numbers)


def _sample(cells: Cells) -> pl.DataFrame:
    """Rows from all over the table."""
    count = min(cells.n_rows, _SAMPLE_ROWS, max(_SAMPLE_CELLS // len(cells.dtypes), _SAMPLE_ROWS_AT_LEAST))
    return cells.rows(np.linspace(0, cells.n_rows - 1, count).round().astype(np.int64))


def _interpret(
    name: str, grid: Grid, names: list[str], sample: pl.DataFrame, token: Token | None
) -> tuple[dict[int, Numbers], dict[int, Words], tuple[str, ...]]:
    """Read every column as numbers or as words.

    A sample says which, and with what decimal mark. A column whose other cells tell differently is read again.
    """
    cells = grid.cells
    looked_at = {index: column for index, column in enumerate(sample) if column.dtype == pl.String}
    marks, whole, notes = _plan(grid, names, looked_at)
    marks |= {index: "." for index, dtype in enumerate(cells.dtypes) if dtype.is_numeric()}
    check_memory(name, 8 * cells.n_rows * len(marks))
    text = [index for index in range(len(names)) if index not in marks]
    numbers, words = parse_cells(cells, marks, whole, text, token)

    faults = {
        index: cells.rows(parsed.unreadable[:_SAMPLE_ROWS], index).to_series()
        for index, parsed in numbers.items()
        if len(parsed.unreadable) and index in looked_at
    }
    if faults:
        looked_at |= {index: pl.concat([looked_at[index], more]) for index, more in faults.items()}
        revised, _, notes = _plan(grid, names, looked_at)
        changed = {index: mark for index, mark in revised.items() if marks.get(index, mark) != mark}
        if changed:
            numbers |= parse_cells(cells, changed, whole & set(changed), [], token)[0]
        if wordy := [index for index in faults if not _is_numeric(numbers[index], faults[index])]:
            words |= parse_cells(cells, {}, set(), wordy, token)[1]
    return {index: parsed for index, parsed in numbers.items() if index not in words}, words, notes


def _plan(
    grid: Grid, names: list[str], looked_at: dict[int, pl.Series]
) -> tuple[dict[int, str], set[int], tuple[str, ...]]:
    """The decimal mark of each column that may hold numbers, those of them that seem whole, and notes."""
    if not looked_at:
        return {}, set(), ()
    votes = count_votes(list(looked_at.values()))
    if grid.options.decimal:
        marks, notes = [grid.marks.get(index, grid.options.decimal) for index in looked_at], list[str]()
    else:
        marks, notes = choose_marks(votes, [names[index] for index in looked_at], grid.options.separator)
    is_candidate = (2 * votes.numbers >= votes.words) | (votes.words < 3)
    is_whole = is_candidate & (2 * votes.bare >= votes.numbers)
    indices = np.array(list(looked_at))
    chosen = {index: mark for index, mark, keep in zip(looked_at, marks, is_candidate, strict=True) if keep}
    return chosen, set(indices[is_whole].tolist()), tuple(notes)


def _is_numeric(parsed: Numbers, faults: pl.Series) -> bool:
    """Stray words do not make a column text, nor does a word or two that stand for "unknown" many times over."""
    readable = np.count_nonzero(~np.isnan(parsed.values))
    share = readable / (readable + len(parsed.unreadable))
    return share >= 0.8 or (share >= 0.5 and faults.n_unique() <= 3)


def _describe_numbers(column: Column, parsed: Numbers) -> Column:
    parsed.values.flags.writeable = False
    values = parsed.values
    mean = values.mean()
    if np.isnan(mean):
        values = values[~np.isnan(values)]
        if not len(values):
            return replace(column, is_numeric=False, missing=len(parsed.values), n_values=0)
        mean = values.mean()
    low, high = float(values.min()), float(values.max())
    # The first rows nearly always answer these two questions.
    first = values[:2000]
    is_whole = all(np.array_equal(part, np.rint(part)) for part in (first, values))
    n_values = 1 if low == high else None
    if is_whole and len(np.unique(first)) <= MAX_CATEGORIES:
        n_values = pl.Series(values).n_unique()
    return replace(
        column,
        missing=len(parsed.values) - len(values),
        unreadable=len(parsed.unreadable),
        mean=float(mean),
        low=low,
        high=high,
        is_whole=is_whole,
        has_codes=parsed.has_codes,
        n_values=n_values,
    )


def _describe_words(column: Column, words: Words, sample: pl.Series) -> Column:
    present = sample.drop_nulls()
    is_date = sample.dtype.is_temporal() or 2 * as_text(present).str.contains(DATE).sum() > len(present)
    n_values = None if words.values is None else len(words.values.difference(ABSENT))
    return replace(column, missing=words.missing, is_date=is_date, n_values=n_values)
