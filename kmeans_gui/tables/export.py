"""Writes a table's rows as they were read, with the results beside them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_gui.errors import FileError
from kmeans_gui.files import refuse_overwriting, replacing
from kmeans_gui.progress import Token
from kmeans_gui.tables.grid import unique_names
from kmeans_gui.tables.table import Table
from kmeans_gui.tables.writing import Output, write_delimited, write_parquet, write_text
from kmeans_gui.tables.xlsx import check_sheet_size, write_xlsx

_UNWRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".npy", ".arff", ".gz", ".zip", ".json", ".kmeans", ".html")


@dataclass(frozen=True, eq=False)
class AddedColumn:
    name: str
    values: np.ndarray  # one for each used row; NaN is written as an empty cell
    categories: tuple[str, ...] | None = None  # if given, the values index it


def check_table_name(path: Path) -> None:
    if (suffix := path.suffix.lower()) in _UNWRITTEN:
        raise FileError(
            f"A table cannot be written as {suffix}. End the name in .csv, .tsv, .xlsx or .parquet."
        )


def check_fits(table: Table, path: Path) -> None:
    """Lets a caller refuse before a long fit what `export_table` would refuse after it."""
    if path.suffix.lower() == ".xlsx":
        check_sheet_size(table.n_rows, 0)


def export_table(
    table: Table,
    rows: np.ndarray,
    added: Sequence[AddedColumn],
    path: Path,
    token: Token | None = None,
    only_added: bool = False,
    like: Table | None = None,
) -> tuple[str, ...]:
    """Write the file whole or not at all, and return the names that the added columns got.

    The added values belong to the table's `rows`. Text takes the notation of `like`, or else of the table.
    """
    check_table_name(path)
    refuse_overwriting(path, table.source, like.source if like else None)
    suffix = path.suffix.lower()
    output = _output(table, rows, added, only_added, token)
    style = (like or table).options
    decimal = style.decimal or "."
    with replacing(path) as draft:
        if suffix == ".xlsx":
            write_xlsx(output, draft)
        elif suffix == ".parquet":
            write_parquet(output, draft)
        else:
            is_european = style.separator == ";" or decimal == ","
            write_delimited(
                output, draft, "\t" if suffix in (".tsv", ".tab") else ";" if is_european else ",", decimal
            )
    return output.names[len(output.names) - len(added) :]


def clipboard_text(
    table: Table,
    rows: np.ndarray,
    added: Sequence[AddedColumn],
    only_added: bool = False,
    like: Table | None = None,
    token: Token | None = None,
) -> str:
    """The same cells with tabs between them, as spreadsheets paste them."""
    text = io.BytesIO()
    write_text(
        _output(table, rows, added, only_added, token), text, "\t", (like or table).options.decimal or "."
    )
    return str(text.getbuffer(), "utf-8")


def _output(
    table: Table, rows: np.ndarray, added: Sequence[AddedColumn], only_added: bool, token: Token | None
) -> Output:
    own = () if only_added else table.columns
    # Names stay as written, except that a column without one takes the name that it was given.
    has_header = any(column.written_name.strip() for column in own)
    written = [column.written_name if has_header else column.name for column in own]
    names = unique_names([*(column.name for column in own), *(column.name for column in added)])

    def extend(start: int, frame: pl.DataFrame) -> pl.DataFrame:
        low, high = np.searchsorted(rows, [start, start + frame.height])
        places = np.asarray(rows[low:high], np.int64) - start
        extra = [
            _spread_out(column, low, places, frame.height).alias(f"+{at}") for at, column in enumerate(added)
        ]
        return pl.DataFrame(extra) if only_added else frame.hstack(extra)

    return Output(table, own, tuple(names), (*written, *names[len(own) :]), extend, token)


def _spread_out(column: AddedColumn, first: int, places: np.ndarray, height: int) -> pl.Series:
    """The column's values from `first` on, each in its place in a block, with nulls between."""
    values = pl.Series(column.values[first : first + len(places)], nan_to_null=True)
    if column.categories is not None:
        values = pl.Series(column.categories, dtype=pl.String).gather(values)
    return values if len(places) == height else values.clear(height).scatter(places, values)
