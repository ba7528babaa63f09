"""Opens an Excel or OpenDocument workbook, and picks the sheet that holds the table."""

import logging
import re
import zipfile
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

import fastexcel

from kmeans_gui.errors import LimitError, ReadError
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_memory, check_unpacked, fits_memory
from kmeans_gui.tables.cells import text_rows
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.notation import is_number
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.sheet import Sheet
from kmeans_gui.tables.threads import abandonable
from kmeans_gui.tables.wording import listed, quoted

_JUDGED_ROWS = 20
_NUMERIC_TABLE = 3
_STRINGS = "xl/sharedStrings.xml"
_STRINGS_SEARCHED = 2**23
_CELL_BYTES = 64
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_STATED_CORNER = re.compile(rb'<dimension ref="[A-Z0-9]+:([A-Z]+)([0-9]+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)([0-9]+)"[^>/]*><[vfi]')

# It warns of every empty column.
logging.getLogger("fastexcel").setLevel(logging.ERROR)


def read_workbook(path: Path, options: ReadOptions, token: Token | None) -> Grid:
    book = abandonable(partial(_open, path), token)
    names = tuple(book.sheet_names)
    if options.sheet is not None and options.sheet not in names:
        raise ReadError(f"{path.name} has no sheet {quoted(options.sheet)}. Choose one of: {listed(names)}")
    best, best_merit = None, -1
    has_markers = _may_have_markers(path)
    for name in names if options.sheet is None else (options.sheet,):
        try:
            sheet = abandonable(partial(Sheet, book, name, has_markers), token)
        except fastexcel.CalamineError:
            if best is None and name == names[-1]:
                raise
            continue  # a chart or a macro has a sheet of its own
        grid = abandonable(partial(sheet.grid, options), token)
        if grid and (merit := _merit(grid, sheet.is_visible)) > best_merit:
            best, best_merit = grid, merit
        if best_merit == _NUMERIC_TABLE:
            break
    if best is None:
        where = path.name if options.sheet is None else f"Sheet {quoted(options.sheet)} of {path.name}"
        raise ReadError(f"{where} has no rows of data. Choose another sheet or file.")
    note = (f"Read sheet {quoted(best.options.sheet or '')}, one of {len(names)}.",) if len(names) > 1 else ()
    return replace(best, sheets=names, notes=note + best.notes)


def sheet_names(path: Path) -> tuple[str, ...]:
    return tuple(_open(path).sheet_names)


def _open(path: Path) -> fastexcel.ExcelReader:
    check_memory(path.name, 3 * path.stat().st_size)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            sizes = [member.file_size for member in archive.infolist()]
            check_unpacked(path.name, sum(sizes))
            check_memory(path.name, 3 * max(sizes, default=0))
            for member in filter(_SHEET.fullmatch, archive.namelist()):
                _check_extent(path.name, archive, member)
    # From bytes, the format is told by the content rather than by the extension.
    return fastexcel.read_excel(path.read_bytes())


def _check_extent(name: str, archive: zipfile.ZipFile, member: str) -> None:
    """The library sets aside room for a sheet's whole rectangle, and ends the program if there is none."""

    def fits(corner: tuple[int, int]) -> bool:
        return fits_memory(_CELL_BYTES * corner[0] * corner[1])

    with archive.open(member) as file:
        piece = file.read(2**14)
        if (stated := _STATED_CORNER.findall(piece)) and fits(_corner(stated, (0, 0))):
            return
        # The stated corner counts cells that are merely formatted, so the filled ones are looked for.
        corner = (0, 0)
        while piece and fits(corner := _corner(_FILLED_CELL.findall(piece), corner)):
            more = file.read(2**20)
            piece = more and piece[-200:] + more
    if not fits(corner):
        raise LimitError(
            f"{name} has cells as far as row {corner[0]:,} and column {corner[1]:,}, too large a sheet for "
            "the free memory. Delete any stray cells far from the table, or save it as CSV."
        )


def _corner(cells: list[tuple[bytes, bytes]], least: tuple[int, int]) -> tuple[int, int]:
    """The last row and column among cells such as (b"AB", b"12")."""
    columns = {letters for letters, _ in cells}
    numbers = [reduce(lambda total, letter: 26 * total + letter - 64, letters, 0) for letters in columns]
    return max([least[0], *(int(row) for _, row in cells)]), max([least[1], *numbers])


def _may_have_markers(path: Path) -> bool:
    """Whether any cell may say NA or the like. An xlsx file lists its text apart, so it can rule that out."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_STRINGS) as file:
            strings = file.read(_STRINGS_SEARCHED)
    except (zipfile.BadZipFile, KeyError):
        return True
    marker = rb"(?i)>(#?N/?A|#N/A N/A|&lt;NA&gt;|-?NaN|NULL|None|-?1\.#\w+)</"
    return len(strings) == _STRINGS_SEARCHED or re.search(marker, strings) is not None


def _merit(grid: Grid, is_visible: bool) -> int:
    """Less than a numeric table are a cover sheet with a figure or two, a hidden sheet, and text alone."""
    rows = text_rows(grid.cells.first_block().head(_JUDGED_ROWS))
    counts = [sum(map(is_number, cells)) for cells in zip(*rows, strict=True)]
    numeric = sum(count >= max(0.7 * len(rows), 2) for count in counts)
    if not numeric or not is_visible:
        return int(any(counts))
    return _NUMERIC_TABLE if len(rows) >= 10 or (numeric > 1 and len(rows) >= 4) else 2
