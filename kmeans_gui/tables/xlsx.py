"""Writes rows as an Excel workbook: numbers as numbers, dates as dates, and all else as text."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kmeans_gui.errors import LimitError
from kmeans_gui.tables.cells import as_text
from kmeans_gui.tables.notation import CURRENCY
from kmeans_gui.tables.threads import abandonable
from kmeans_gui.tables.wording import quoted
from kmeans_gui.tables.writing import Output, quantities

_MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_575, 16_384, 32_767
_LARGEST_EXACT = 10**15
_SLICE_CELLS = 10_000
_DATE_FORMATS: dict[type, str] = {
    pl.Date: "yyyy-mm-dd",
    pl.Datetime: "yyyy-mm-dd hh:mm:ss",
    pl.Time: "hh:mm:ss",
}


def check_sheet_size(n_rows: int, n_columns: int) -> None:
    if n_rows > _MAX_ROWS or n_columns > _MAX_COLUMNS:
        raise LimitError(
            f"An Excel sheet holds {_MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns, and this table is "
            "larger. Export it as .csv or .parquet."
        )


def write_xlsx(output: Output, path: Path) -> None:
    import xlsxwriter  # slow to import, and seldom needed

    check_sheet_size(output.table.n_rows, len(output.header))
    # The library spools rows to files, which it would leave behind after a failure.
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as spool:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": spool, "use_zip64": True})
        _fill(book, output)
        try:
            abandonable(book.close, output.token)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
    path.write_bytes(packed.getbuffer())


def _fill(book: Any, output: Output) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    numbers = {index: output.table.numbers(column.name) for index, column in quantities(output).items()}
    first_block = output.extend(0, output.table.cells.first_block())
    codes = [_number_format(cells, index in numbers) for index, cells in enumerate(first_block)]
    formats = {code: book.add_format({"num_format": code}) for code in dict.fromkeys(codes) if code}
    bold = book.add_format({"bold": True})
    for index, (name, code) in enumerate(zip(output.header, codes, strict=True)):
        sheet.set_column(index, index, min(max(len(name) + 2, len(code) + 1, 10), 40))
        _write_text(sheet, 0, index, name, bold)
    for row, cells in enumerate(_rows(output, numbers), 1):
        for index, cell in enumerate(cells):
            if isinstance(cell, str):
                _write_text(sheet, row, index, cell)
            elif cell is not None:
                sheet.write(row, index, cell, formats.get(codes[index]))


def _number_format(cells: pl.Series, is_quantity: bool) -> str:
    """How Excel is to show a column: as dates, or with the currency or percent sign that its cells had."""
    if not is_quantity or cells.dtype != pl.String:
        return _DATE_FORMATS.get(cells.dtype.base_type(), "")
    signs = cells.head(1000).str.extract(f"({CURRENCY}|%)").drop_nulls().unique()
    if len(signs) != 1:
        return ""
    return f'"{signs[0]}"General' if signs[0][-1] in "$£¥" else f'General" {signs[0]}"'


def _write_text(sheet: Any, row: int, index: int, text: str, style: Any = None) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise LimitError(
            f"An Excel cell holds {_MAX_CHARACTERS:,} characters, and {quoted(text, 20)} in row {row} is "
            "longer. Export the table as .csv or .parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # The library would put such a string into the file as markup, unless it comes in pieces.
        sheet.write_rich_string(row, index, text[:1], text[1:2], text[2:])
    elif text:
        sheet.write_string(row, index, text, style)


def _rows(output: Output, numbers: dict[int, np.ndarray]) -> Iterator[tuple[Any, ...]]:
    table = output.table
    for start, block in output.table.cells.map(lambda start, frame: (start, output.extend(start, frame))):
        for part in block.iter_slices(max(_SLICE_CELLS // block.width, 10)):
            if output.token:
                output.token.advance(0.9 * start / table.n_rows)
            stop = start + part.height
            columns = [
                _values(cells, numbers[at][start:stop] if at in numbers else None)
                for at, cells in enumerate(part)
            ]
            yield from zip(*columns, strict=True)
            start = stop


def _values(cells: pl.Series, numbers: np.ndarray | None) -> list[Any]:
    """Each cell as the Python value that Excel can hold exactly."""
    if cells.dtype == pl.Boolean or cells.dtype == pl.Time:
        return cells.to_list()
    is_local = cells.dtype == pl.Date or (
        isinstance(cells.dtype, pl.Datetime) and cells.dtype.time_zone is None
    )
    if is_local and cells.dt.year().is_between(1901, 9999).all():
        return cells.to_list()
    text = as_text(cells)
    if cells.dtype.is_numeric():
        numbers = text.cast(pl.Float64).to_numpy()  # by way of text, so that a float32 gains no digits
        numbers = np.where(
            np.abs(numbers) < (np.inf if cells.dtype.is_float() else _LARGEST_EXACT), numbers, np.nan
        )
    if numbers is None:
        return text.to_list()
    return [
        cell if number != number else number
        for cell, number in zip(text.to_list(), numbers.tolist(), strict=True)
    ]
