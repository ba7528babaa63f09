"""Reads one sheet of a workbook, with its numbers, dates and text as the spreadsheet shows them."""

import re
from dataclasses import replace
from typing import Any

import fastexcel
import polars as pl

from kmeans_gui.tables.bounds import check_shape
from kmeans_gui.tables.cells import Cells, as_text, text_rows
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.layout import HEAD_ROWS, find_layout
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.trimming import empty_rows_note, without_empty_rows
from kmeans_gui.tables.wording import quoted

_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_MIDNIGHT = rf"^({_DAY}) 00:00:00$"


class Sheet:
    """A sheet's first rows say where its data starts, and the library can then give each column a type."""

    def __init__(self, tops: fastexcel.ExcelReader, name: str, options: ReadOptions) -> None:
        """`tops` need hold no more of the sheet than its first rows."""
        self.name, self._options = name, replace(options, separator=None)
        top = self._load(tops, skip_rows=0, n_rows=(options.skip_rows or 0) + HEAD_ROWS, dtypes="string")
        self.is_visible = top.visible == "visible"
        self._places = _places(top)
        rows = text_rows(pl.DataFrame(top)) if top.width else []
        self._layout = find_layout(rows, self._options)
        self.first_rows = [row for row in rows[self._layout.start :] if "".join(row).strip()]

    def grid(self, book: fastexcel.ExcelReader, may_have_markers: bool) -> Grid:
        layout = self._layout
        body = self._load(book, skip_rows=layout.start)
        columns = self._columns(book, pl.DataFrame(body), may_have_markers)
        data = pl.DataFrame({str(index): _with_dates(cells) for index, cells in enumerate(columns)})
        filled = without_empty_rows(data)
        # Cells further down may lie outside the columns of the first rows.
        shift = self._places[0] - _places(body)[0]
        names = [""] * shift + [re.sub(_MIDNIGHT, r"\1", name) for name in layout.names]
        return Grid(
            names + [""] * (data.width - len(names)),
            Cells.of(filled),
            ReadOptions(
                self.name, None, self._options.decimal, None, layout.header is not None, layout.skip_rows
            ),
            layout.notes + empty_rows_note(data.height - filled.height),
            declared={index + shift: kind for index, kind in layout.declared.items()},
        )

    def _load(self, book: fastexcel.ExcelReader, **how: Any) -> fastexcel.ExcelSheet:
        loaded: fastexcel.ExcelSheet = book.load_sheet(
            self.name, header_row=None, schema_sample_rows=None, **how
        )
        check_shape(f"Sheet {quoted(self.name)}", loaded.height, loaded.width)
        return loaded

    def _columns(
        self, book: fastexcel.ExcelReader, body: pl.DataFrame, may_have_markers: bool
    ) -> list[pl.Series]:
        # Among numbers fastexcel drops text such as NA, and among text it rounds numbers to nine decimals.
        again = {}
        for cells in body:
            if cells.dtype == pl.String and _may_be_rounded(cells):
                again[cells.name] = "float"
            elif cells.dtype != pl.String and cells.has_nulls() and may_have_markers:
                again[cells.name] = "string"
        other = pl.DataFrame(self._load(book, skip_rows=self._layout.start, dtypes=again)) if again else body
        return [
            _merged(cells, second) if cells.name in again else _without_noise(cells)
            for cells, second in zip(body, other, strict=True)
        ]


def _places(sheet: fastexcel.ExcelSheet) -> list[int]:
    return [column.absolute_index for column in sheet.selected_columns]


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
