"""Reads one sheet of a workbook, with its numbers, dates and text as the spreadsheet shows them."""

import re
from dataclasses import replace

import fastexcel
import polars as pl

from kmeans_gui.tables.bounds import check_shape
from kmeans_gui.tables.cells import Cells, as_text, text_rows
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.layout import HEAD_ROWS, Layout, find_layout
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.trimming import empty_rows_note, without_empty_rows
from kmeans_gui.tables.wording import quoted

# fastexcel puts this after a repeated name, and in place of an absent one. Nobody can type it.
_MADE_UP = "\x1f"
_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_MIDNIGHT = rf"^({_DAY}) 00:00:00$"


class Sheet:
    """Loading is nearly all the cost, so it is done once, on the bet that the first row holds names.

    Only if that lost something is the sheet loaded again.
    """

    def __init__(self, book: fastexcel.ExcelReader, name: str, may_have_markers: bool) -> None:
        self._book, self._name, self._may_have_markers = book, name, may_have_markers
        self._top_rows = 1  # those that the library takes as names
        self._body, self.is_visible = self._load()

    def grid(self, options: ReadOptions) -> Grid | None:
        """None if the sheet has no rows of data."""
        top = [name.partition(_MADE_UP)[0] for name in self._body.columns]
        layout = self._layout([top], options)
        # As a name, a number loses its type and a date is dropped.
        if top and (layout.start == 0 or (layout.start == 1 and not all(top[1:]))):
            self._top_rows = 0
            self._body, _ = self._load()
            layout = self._layout([], options)
        columns = self._columns(layout.start - self._top_rows) if layout.names else []
        data = pl.DataFrame({str(index): _with_dates(cells) for index, cells in enumerate(columns)})
        if data.is_empty() or (filled := without_empty_rows(data)).is_empty():
            return None
        names = [re.sub(_MIDNIGHT, r"\1", name) for name in layout.names]
        used = ReadOptions(
            self._name, None, options.decimal, None, layout.header is not None, layout.skip_rows
        )
        notes = layout.notes + empty_rows_note(data.height - filled.height)
        return Grid(names, Cells.of(filled), used, notes, declared=layout.declared)

    def _load(self, dtypes: "fastexcel.DTypeMap | None" = None) -> tuple[pl.DataFrame, bool]:
        loaded = self._book.load_sheet(
            self._name,
            header_row=0 if self._top_rows else None,
            skip_rows=0,
            dtypes=dtypes,
            schema_sample_rows=None,
            duplicate_column_separator=_MADE_UP,
            unnamed_column_prefix=_MADE_UP,
        )
        check_shape(f"Sheet {quoted(self._name)}", loaded.height, loaded.width)
        return pl.DataFrame(loaded) if loaded.width else pl.DataFrame(), loaded.visible == "visible"

    def _layout(self, top: list[list[str]], options: ReadOptions) -> Layout:
        head = text_rows(self._body.head((options.skip_rows or 0) + HEAD_ROWS))
        return find_layout(top + head, replace(options, separator=None))

    def _columns(self, start: int) -> list[pl.Series]:
        body = self._body.slice(start)
        # Among numbers fastexcel drops text such as NA, and among text it rounds numbers to nine decimals.
        again: fastexcel.DTypeMap = {}
        for cells in body:
            if cells.dtype == pl.String and _may_be_rounded(cells):
                again[cells.name] = "float"
            elif cells.dtype != pl.String and cells.has_nulls() and self._may_have_markers:
                again[cells.name] = "string"
        other = self._load(again)[0].slice(start) if again else body
        return [
            _merged(cells, second) if cells.name in again else _without_noise(cells)
            for cells, second in zip(body, other, strict=True)
        ]


def _may_be_rounded(cells: pl.Series) -> bool:
    """Nine decimals, less any zeros at the end; or numbers so small that nothing is left of them."""
    return cells.str.contains(r"^-?[0-9]+\.[0-9]{7,9}$").any() or 2 * cells.is_in(["0", "-0"]).sum() > len(
        cells
    )


def _merged(first: pl.Series, second: pl.Series) -> pl.Series:
    """One column from its two readings, as text and as typed values."""
    text, typed = (first, second) if first.dtype == pl.String else (second, first)
    typed = _without_noise(typed)
    if text.null_count() == typed.null_count() and text is second:
        return typed
    if not typed.dtype.is_numeric():
        return text
    was_rounded = (text.cast(pl.Float64, strict=False) != typed).fill_null(False)
    return as_text(typed).zip_with(was_rounded, text)


def _without_noise(cells: pl.Series) -> pl.Series:
    """A formula's 0.30000000000000004 is shown as 0.3. A number with many real digits keeps them all."""
    if not cells.dtype.is_float():
        return cells
    short = cells.round_sig_figs(12)
    return short.zip_with((short - cells).abs() < 5e-16 * cells.abs(), cells)


def _with_dates(cells: pl.Series) -> pl.Series:
    """Dates without a time of day, and times without a date, as the spreadsheet shows them."""
    if cells.dtype == pl.String:
        is_stamp = cells.str.contains(rf"^{_DAY} [0-9:]{{8}}$")
        if not is_stamp.any():
            return cells
        stamps = cells.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False)
        if stamps.null_count() > cells.null_count():
            return cells.str.replace(_MIDNIGHT, "$1")
        cells = stamps
    if cells.dtype != pl.Datetime:
        return cells
    if (cells.dt.year() == 1899).all():  # a spreadsheet's day zero
        return cells.dt.time()
    return cells.dt.date() if (cells == cells.dt.truncate("1d")).all() else cells
