"""Opens an Excel or OpenDocument workbook, and picks the sheet that holds the table."""

import logging
import zipfile
from dataclasses import replace
from pathlib import Path

import fastexcel

from kmeans_gui.errors import ReadError
from kmeans_gui.tables import package
from kmeans_gui.tables.bounds import check_memory
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.notation import is_number
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.sheet import Sheet
from kmeans_gui.tables.wording import listed, quoted

_TOP_ROWS_AT_LEAST = 60
_JUDGED_ROWS = 20
_NUMERIC_TABLE = 3

# It warns of every empty column.
logging.getLogger("fastexcel").setLevel(logging.ERROR)


class Workbook:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path, self._options = path, options
        self._abridged, self._may_have_markers = None, True
        check_memory(path.name, 3 * path.stat().st_size)
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                package.check_package(path.name, archive)
                self._abridged = package.abridged(archive, (options.skip_rows or 0) + _TOP_ROWS_AT_LEAST)
                self._may_have_markers = package.may_have_markers(archive)
        self._tops = fastexcel.read_excel(self._abridged) if self._abridged else self._whole()
        self.sheet_names = tuple(self._tops.sheet_names)

    def grid(self, only_top: bool) -> Grid:
        sheet = self._best_sheet()
        book = self._whole() if self._abridged and not only_top else self._tops
        grid = sheet.grid(book, self._may_have_markers)
        n_sheets = len(self.sheet_names)
        note = (f"Read sheet {quoted(sheet.name)}, one of {n_sheets}.",) if n_sheets > 1 else ()
        return replace(grid, sheets=self.sheet_names, notes=note + grid.notes)

    def _whole(self) -> fastexcel.ExcelReader:
        # From bytes, the format is told by the content rather than by the extension.
        return fastexcel.read_excel(self._path.read_bytes())

    def _best_sheet(self) -> Sheet:
        name, chosen = self._path.name, self._options.sheet
        if chosen is not None and chosen not in self.sheet_names:
            raise ReadError(
                f"{name} has no sheet {quoted(chosen)}. Choose one of: {listed(self.sheet_names)}"
            )
        lesser = []
        for each in self.sheet_names if chosen is None else (chosen,):
            sheet = Sheet(self._tops, each, self._options)
            if _merit(sheet) == _NUMERIC_TABLE:
                return sheet
            if sheet.first_rows:
                lesser.append(sheet)
        if not lesser:
            where = name if chosen is None else f"Sheet {quoted(chosen)} of {name}"
            raise ReadError(f"{where} has no rows of data. Choose another sheet or file.")
        return max(lesser, key=_merit)


def _merit(sheet: Sheet) -> int:
    """Less than a numeric table are a cover sheet with a figure or two, a hidden sheet, and text alone."""
    rows = sheet.first_rows[:_JUDGED_ROWS]
    counts = [sum(map(is_number, cells)) for cells in zip(*rows, strict=True)]
    numeric = sum(count >= max(0.7 * len(rows), 2) for count in counts)
    if not numeric or not sheet.is_visible:
        return int(any(counts))
    return _NUMERIC_TABLE if len(rows) >= 10 or (numeric > 1 and len(rows) >= 4) else 2
