"""Takes from a grid what surrounds its table: empty rows and columns, footnotes and totals."""

from dataclasses import replace
from itertools import compress

import numpy as np
import polars as pl

from kmeans_gui.plurals import count
from kmeans_gui.tables.cells import text_rows
from kmeans_gui.tables.footer import FOOTER_ROWS, count_footnotes, count_totals
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.wording import quoted_row


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """In a single column, though, an empty row is the only way to write a missing value."""
    if frame.width == 1:
        return frame
    # Whatever sorts before "!" is empty or starts with a blank, and comparing is far quicker than trimming.
    first = frame.to_series(0)
    rows = ((first < "!").fill_null(True) if first.dtype == pl.String else first.is_null()).arg_true()
    for index in range(frame.width):
        if rows.is_empty():
            return frame
        rows = rows.filter(_is_blank(frame.to_series(index).gather(rows)))
    return frame.filter(pl.repeat(True, frame.height, eager=True).scatter(rows, False))


def empty_rows_note(n_rows: int) -> tuple[str, ...]:
    return (f"Skipped {count(n_rows, 'empty row')}.",) if n_rows else ()


def without_empty_columns(grid: Grid) -> Grid:
    """Drop columns with neither a name nor a cell, such as a separator at the end of each line makes."""
    unnamed = [index for index, name in enumerate(grid.names) if not name.strip()]
    first = text_rows(grid.cells.rows(np.array([0])))[0] if unnamed else []
    suspects = [index for index in unnamed if not first[index].strip()]
    empty = set(suspects)
    if suspects:
        for blank in grid.cells.only(suspects).map(
            lambda _, frame: [_is_blank(cells).all() for cells in frame]
        ):
            empty.intersection_update(compress(suspects, blank))
    if not empty:
        return grid
    kept = sorted(set(range(len(grid.names))).difference(empty))
    declared = {new: grid.declared[old] for new, old in enumerate(kept) if old in grid.declared}
    return replace(
        grid, names=[grid.names[index] for index in kept], cells=grid.cells.only(kept), declared=declared
    )


def without_footnotes(grid: Grid) -> Grid:
    tail = _tail(grid)
    return _shortened(grid, tail, count_footnotes(tail), "under the table")


def without_totals(grid: Grid, numbers: list[np.ndarray]) -> Grid:
    tail = _tail(grid)
    return _shortened(grid, tail, count_totals(tail, numbers), "of totals under the table")


def _tail(grid: Grid) -> list[list[str]]:
    n_rows, n_last = grid.cells.n_rows, FOOTER_ROWS if len(grid.names) < 500 else 5
    return text_rows(grid.cells.rows(np.arange(max(n_rows - n_last, 0), n_rows)))


def _shortened(grid: Grid, tail: list[list[str]], n_rows: int, what: str) -> Grid:
    if not n_rows:
        return grid
    filled = [row for row in tail[-n_rows:] if "".join(row).strip()]
    notes = (f"Skipped {count(len(filled), 'row')} {what}: {quoted_row(filled[0])}.",) if filled else ()
    return replace(grid, cells=grid.cells.head(grid.cells.n_rows - n_rows), notes=grid.notes + notes)


def _is_blank(cells: pl.Series) -> pl.Series:
    return (cells.str.strip_chars() == "").fill_null(True) if cells.dtype == pl.String else cells.is_null()
