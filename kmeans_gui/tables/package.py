"""Looks into a zipped workbook before the library does, which only ever loads a sheet whole."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import IO

from kmeans_gui.errors import LimitError
from kmeans_gui.tables.bounds import check_memory, check_unpacked, fits_memory

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_SHARED = re.compile(
    r".*\.rels|xl/(workbook|styles|sharedStrings|(chart|dialog|macro)sheets/.*)\.xml", re.IGNORECASE
)
_STRINGS = "xl/sharedStrings.xml"
_PIECE_BYTES = 2**17
_SEARCHED_BYTES = 2**22
_CELL_BYTES = 64

_ROW_END = re.compile(rb"</(\w+:|)row>")
_STATED_TEXTS = re.compile(rb'uniqueCount="([0-9]{1,20})"')
_STATED_CORNER = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]+)([0-9]+)"')
_FILLED_CELL = re.compile(rb'r="([A-Z]{1,9})([0-9]{1,12})"[^<>/]*>\s*<(?:\w+:)?[vfi]')
_ODS_VALUE = b"office:value-type"
_ODS_ROWS = re.compile(rb'number-rows-repeated="([0-9]{1,12})"')
_ODS_CELLS = re.compile(rb'table-cell [^<>]*?number-columns-repeated="([0-9]{1,12})"')
_MARKER = re.compile(rb"(?i)>(#?N/?A|#N/A N/A|&lt;NA&gt;|-?NaN|NULL|None|-?1\.#\w+)</")


def check_package(name: str, archive: zipfile.ZipFile) -> None:
    sizes = [member.file_size for member in archive.infolist()]
    check_unpacked(name, sum(sizes))
    check_memory(name, 4 * max(sizes, default=0))
    # The library sets aside room for as many texts as the file claims, and for a sheet's whole rectangle.
    # It ends the program if there is none.
    if _STRINGS in archive.namelist():
        with archive.open(_STRINGS) as file:
            check_memory(
                name, _CELL_BYTES * max(map(int, _STATED_TEXTS.findall(file.read(_PIECE_BYTES))), default=0)
            )
    for corner in _extents(archive):
        if not _fits(corner):
            raise LimitError(
                f"{name} has cells spread over about {corner[0]:,} rows and {corner[1]:,} columns, too many "
                "for the free memory. Delete any stray cells far from the table, or save it as CSV."
            )


def abridged(archive: zipfile.ZipFile, n_rows: int) -> bytes | None:
    """A copy in which long sheets end soon after `n_rows`. None if there is no long sheet."""
    sheets = list(filter(_SHEET.fullmatch, archive.namelist()))
    if all(archive.getinfo(member).file_size <= 2 * _PIECE_BYTES for member in sheets):
        return None
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as copy:
        for member in filter(_SHARED.fullmatch, archive.namelist()):
            copy.writestr(member, archive.read(member))
        for member in sheets:
            with archive.open(member) as file:
                copy.writestr(member, _first_rows(file, n_rows))
    return packed.getvalue()


def may_have_markers(archive: zipfile.ZipFile) -> bool:
    """Whether any cell may say NA or the like. An xlsx file lists its text apart, so it can rule that out."""
    if _STRINGS not in archive.namelist() or archive.getinfo(_STRINGS).file_size > _SEARCHED_BYTES:
        return True
    return _MARKER.search(archive.read(_STRINGS)) is not None


def _first_rows(sheet: IO[bytes], n_rows: int) -> bytes:
    xml = b""
    while more := sheet.read(len(xml) or _PIECE_BYTES):
        xml += more
        ends = list(_ROW_END.finditer(xml))
        if len(ends) >= n_rows:
            return xml[: ends[-1].end()] + b"</%bsheetData></%bworksheet>" % (ends[-1][1], ends[-1][1])
    return xml


def _extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    """Searching a large sheet would take longer than loading it, so there the file is trusted."""
    for member in archive.namelist():
        is_large = archive.getinfo(member).file_size > _SEARCHED_BYTES
        if _SHEET.fullmatch(member):
            with archive.open(member) as file:
                yield _xlsx_extent(file, is_large)
        elif member == "content.xml" and not is_large:
            yield from map(_ods_extent, archive.read(member).split(b"</table:table>"))


def _ods_extent(sheet: bytes) -> tuple[int, int]:
    """Here a row or a cell says how often it is repeated. Those after the last filled one cost nothing."""
    filled = sheet[: sheet.find(b">", max(sheet.rfind(_ODS_VALUE), 0))]
    rows = filled.split(b"</table:table-row>")
    spread = (row[: row.find(b">", max(row.rfind(_ODS_VALUE), 0))] for row in rows if b"columns-rep" in row)
    widths = (sum(map(int, _ODS_CELLS.findall(row))) + row.count(_ODS_VALUE) for row in spread)
    height = len(rows) + sum(int(times) - 1 for times in _ODS_ROWS.findall(filled))
    return height, max(rows[0].count(_ODS_VALUE), *widths, 1)


def _xlsx_extent(sheet: IO[bytes], is_large: bool) -> tuple[int, int]:
    """The last row and column, or the first found that are too far."""
    piece = sheet.read(_PIECE_BYTES)
    # The stated corner counts cells that are merely formatted, so one that is too far proves nothing.
    stated = _corner(_STATED_CORNER.findall(piece), (0, 0))
    if is_large and any(stated) and _fits(stated):
        return stated
    corner = (0, 0)
    while piece and _fits(corner := _corner(_FILLED_CELL.findall(piece), corner)):
        more = sheet.read(_PIECE_BYTES)
        piece = more and piece[-200:] + more
    return corner


def _fits(corner: tuple[int, int]) -> bool:
    return fits_memory(_CELL_BYTES * corner[0] * corner[1])


def _corner(cells: list[tuple[bytes, bytes]], least: tuple[int, int]) -> tuple[int, int]:
    """The last row and column among cells such as (b"AB", b"12")."""
    columns = {letters for letters, _ in cells}
    numbers = [reduce(lambda total, letter: 26 * total + letter - 64, letters, 0) for letters in columns]
    return max([least[0], *(int(row) for _, row in cells)]), max([least[1], *numbers])
