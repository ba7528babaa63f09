"""Reads a sheet of an Excel or OpenDocument workbook."""

import logging
import zipfile
from dataclasses import replace
from pathlib import Path

import fastexcel
import polars as pl

from kmeans_gui.errors import ReadError
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_memory, check_shape, check_unpacked
from kmeans_gui.tables.cells import Cells, as_text, text_rows
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.layout import HEAD_ROWS, find_layout
from kmeans_gui.tables.notation import is_number
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.trimming import empty_rows_note, without_empty_rows
from kmeans_gui.tables.waiting import abandonable
from kmeans_gui.tables.wording import listed, quoted

# fastexcel puts this after a repeated name, and in place of an absent one. Nobody can type it.
_MADE_UP = "\x1f"
_STAMP = r"^[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}$"
_JUDGED_ROWS = 20

# It warns of every empty column.
logging.getLogger("fastexcel").setLevel(logging.ERROR)


def read_workbook(path: Path, options: ReadOptions, token: Token | None) -> Grid:
    book = _open(path)
    sheets = tuple(book.sheet_names)
    if options.sheet is not None and options.sheet not in sheets:
        raise ReadError(f"{path.name} has no sheet {quoted(options.sheet)}. Choose one of: {listed(sheets)}")
    best: tuple[int, Grid] | None = None
    for sheet in sheets if options.sheet is None else (options.sheet,):
        grid, is_visible = abandonable(
            lambda sheet=sheet: _read_sheet(book, path.name, sheet, options), token
        )  # type: ignore[misc]
        if grid and (best is None or _merit(grid, is_visible) > best[0]):
            best = _merit(grid, is_visible), grid
        if best and best[0] == 3:
            break
    if best is None:
        where = path.name if options.sheet is None else f"Sheet {quoted(options.sheet)} of {path.name}"
        raise ReadError(f"{where} has no rows of data. Choose another sheet or file.")
    grid = best[1]
    note = (
        (f"Read sheet {quoted(grid.options.sheet or '')}, one of {len(sheets)}.",) if len(sheets) > 1 else ()
    )
    return replace(grid, sheets=sheets, notes=note + grid.notes)


def sheet_names(path: Path) -> tuple[str, ...]:
    return tuple(_open(path).sheet_names)


def _open(path: Path) -> fastexcel.ExcelReader:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            sizes = [member.file_size for member in archive.infolist()]
        check_unpacked(path.name, sum(sizes))
        check_memory(path.name, 3 * max(sizes, default=0))
    # From bytes, the format is told by the content rather than by the extension.
    return fastexcel.read_excel(path.read_bytes())


def _merit(grid: Grid, is_visible: bool) -> int:
    """3 for a numeric table; less for a cover sheet with a figure or two, a hidden sheet, or text alone."""
    rows = text_rows(next(grid.cells.frames())[1].head(_JUDGED_ROWS))
    counts = [sum(map(is_number, cells)) for cells in zip(*rows, strict=True)]
    numeric = sum(count >= max(0.7 * len(rows), 2) for count in counts)
    if not numeric or not is_visible:
        return int(any(counts))
    return 3 if len(rows) >= 10 or (numeric > 1 and len(rows) >= 4) else 2


def _read_sheet(
    book: fastexcel.ExcelReader, name: str, sheet: str, options: ReadOptions
) -> tuple[Grid | None, bool]:
    # Loading is all the cost, so it is done once, on the bet that the first row is a header.
    loaded = book.load_sheet(
        sheet,
        header_row=0,
        skip_rows=0,
        schema_sample_rows=None,
        duplicate_column_separator=_MADE_UP,
        unnamed_column_prefix=_MADE_UP,
    )
    check_shape(name, loaded.height, loaded.width)
    return _grid(book, loaded, options) if loaded.width else None, loaded.visible == "visible"


def _grid(book: fastexcel.ExcelReader, loaded: fastexcel.ExcelSheet, options: ReadOptions) -> Grid | None:
    top = [column.name.partition(_MADE_UP)[0] or None for column in loaded.selected_columns]
    body = [_written(cells) for cells in pl.DataFrame(loaded)]
    frame = pl.DataFrame(
        {str(at): pl.Series([top[at]], dtype=pl.String).append(cells) for at, cells in enumerate(body)}
    )
    layout = find_layout(
        text_rows(frame.head((options.skip_rows or 0) + HEAD_ROWS)), replace(options, separator=None)
    )
    if layout.header != 0 or any(_may_be_rounded(cells) for cells in pl.DataFrame(loaded)):
        frame = _with_exact_numbers(frame, book, loaded.name, layout.start)
    data = frame.slice(layout.start)
    filled = without_empty_rows(data)
    if filled.is_empty():
        return None
    used = ReadOptions(loaded.name, None, options.decimal, None, layout.header is not None, layout.skip_rows)
    cells = Cells.of(pl.DataFrame([_with_dates(column) for column in filled]))
    return Grid(layout.names, cells, used, layout.notes + empty_rows_note(data.height - filled.height))


def _written(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_float():
        # A formula's 0.30000000000000004 is shown as 0.3. A number with many real digits keeps them all.
        shown = cells.round_sig_figs(15)
        cells = shown.zip_with(shown == cells.round_sig_figs(12), cells)
    return as_text(cells)


def _may_be_rounded(cells: pl.Series) -> bool:
    """In a column that also has text, fastexcel gives numbers to nine decimals only."""
    if cells.dtype != pl.String:
        return False
    return cells.str.contains(r"^-?[0-9]+\.[0-9]{7,9}$").any() or 2 * cells.is_in(["0", "-0"]).sum() > len(
        cells
    )


def _with_exact_numbers(
    frame: pl.DataFrame, book: fastexcel.ExcelReader, sheet: str, start: int
) -> pl.DataFrame:
    if not any(_may_be_rounded(cells.slice(start)) for cells in frame):
        return frame
    exact = pl.DataFrame(book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="float"))
    return pl.DataFrame(
        [
            _written(numbers)
            .zip_with((cells.cast(pl.Float64, strict=False) != numbers).fill_null(False), cells)
            .alias(cells.name)
            for cells, numbers in zip(frame, exact, strict=True)
        ]
    )


def _with_dates(cells: pl.Series) -> pl.Series:
    """A column of nothing but dates or times gets their type back."""
    present = cells.drop_nulls()
    if present.is_empty() or present[0][4:5] != "-" or not present.str.contains(_STAMP).all():
        return cells
    stamps = cells.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False)
    if stamps.null_count() > cells.null_count():
        return cells
    if present.str.starts_with("1899-12-3").all():  # a spreadsheet's day zero
        return stamps.dt.time()
    return stamps.dt.date() if present.str.ends_with("00:00:00").all() else stamps
