"""Writes rows as delimited text or as Parquet."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from kmeans_gui.progress import Token
from kmeans_gui.tables.cells import Result, as_text
from kmeans_gui.tables.names import says_identifier, says_postal_code
from kmeans_gui.tables.notation import ANY_NUMBER
from kmeans_gui.tables.table import Column, Table
from kmeans_gui.tables.threads import abandonable

_FORMULA = r"^\s*[=+\-@]"
_HARMLESS = rf"{ANY_NUMBER}|^\s*(?:[+\-]+|(?i:[+\-](?:inf|infinity|nan)))\s*$"
_LARGEST_EXACT = 2**53


@dataclass(frozen=True, eq=False)
class Output:
    table: Table
    columns: tuple[Column, ...]  # those of the table that are written; the added ones follow
    names: tuple[str, ...]  # unique
    header: tuple[str, ...]  # as written
    extend: Callable[[int, pl.DataFrame], pl.DataFrame]  # from a block of the table to the one written
    token: Token | None

    def map(
        self, work: Callable[[int, pl.DataFrame], Result], span: tuple[float, float] = (0, 1)
    ) -> Iterator[Result]:
        return self.table.cells.map(
            lambda start, frame: work(start, self.extend(start, frame)), self.token, span
        )


def quantities(output: Output) -> dict[int, Column]:
    """By position, the columns better written as numbers than kept as the characters they are."""
    return {
        index: column
        for index, column in enumerate(output.columns)
        if column.is_numeric and not column.has_codes and not _is_odd_label(output, index, column.name)
    }


def _is_odd_label(output: Output, index: int, name: str) -> bool:
    """An identifier such as 1E5, 1.10 or NA only looks like a number, or like a missing one."""
    cells = output.table.cells
    if cells.dtypes[index] != pl.String or not (says_identifier(name) or says_postal_code(name)):
        return False
    return any(
        cells.map(lambda _, block: block.to_series(index).str.contains("[^0-9]").any(), output.token, (0, 0))
    )


class _NotAscii(Exception):
    pass


def write_delimited(output: Output, path: Path, separator: str, decimal: str) -> None:
    # Excel needs a byte-order mark to see UTF-8, but some programs trip over one, so ASCII gets none.
    with path.open("wb") as file:
        try:
            write_text(output, file, separator, decimal, only_ascii=True)
        except _NotAscii:
            file.seek(0)
            file.write(codecs.BOM_UTF8)
            write_text(output, file, separator, decimal)


def write_text(
    output: Output, file: BinaryIO, separator: str, decimal: str, only_ascii: bool = False
) -> None:
    for data in _text_pieces(output, separator, decimal):
        if only_ascii and not data.isascii():
            raise _NotAscii
        file.write(data)


def _text_pieces(output: Output, separator: str, decimal: str) -> Iterator[bytes]:
    names = _kept_as_text(pl.Series(output.header, dtype=pl.String)).to_list()
    header = _csv(
        pl.DataFrame([pl.Series(str(at), [name or None], pl.String) for at, name in enumerate(names)]),
        separator,
    )
    # Excel takes a file that starts with a bare ID for another format.
    yield re.sub(rb"^ID[\w ]*(?=%b|\n)" % separator.encode(), rb'"\g<0>"', header)
    is_safe = [column.is_numeric and not column.unreadable for column in output.columns]
    is_safe += [False] * (len(output.header) - len(is_safe))

    def as_csv(_: int, block: pl.DataFrame) -> bytes:
        columns = [_cell_text(cells, safe, decimal) for cells, safe in zip(block, is_safe, strict=True)]
        return _csv(pl.DataFrame(columns), separator)

    yield from output.map(as_csv)


def _cell_text(cells: pl.Series, is_safe: bool, decimal: str) -> pl.Series:
    if cells.dtype.is_integer():
        return cells
    if cells.dtype.is_numeric():
        return as_text(cells) if decimal == "." else as_text(cells).str.replace(".", decimal, literal=True)
    return cells if is_safe else _kept_as_text(as_text(cells))


def _kept_as_text(cells: pl.Series) -> pl.Series:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    suspects = cells.str.contains(_FORMULA).arg_true()
    if suspects.is_empty():
        return cells
    formulas = suspects.filter(~cells.gather(suspects).str.contains(_HARMLESS))
    return cells.clone().scatter(formulas, "'" + cells.gather(formulas)) if len(formulas) else cells


def _csv(frame: pl.DataFrame, separator: str) -> bytes:
    text = io.BytesIO()
    # An empty line would be skipped by most readers, so a lone empty cell is written as "".
    frame.write_csv(
        text, include_header=False, separator=separator, null_value='""' if frame.width == 1 else ""
    )
    return text.getvalue()


def write_parquet(output: Output, path: Path) -> None:
    # A Parquet column has one type, so one with unreadable cells stays text rather than lose them.
    numeric = {index: column for index, column in quantities(output).items() if not column.unreadable}

    def typed(start: int, block: pl.DataFrame) -> pl.DataFrame:
        series = block.get_columns()
        for index, column in numeric.items():
            if series[index].dtype == pl.String:
                series[index] = _as_numbers(
                    column, output.table.numbers(column.name)[start : start + block.height]
                )
        return pl.DataFrame(dict(zip(output.names, series, strict=True)))

    frames = list(output.map(typed, (0, 0.5)))
    with path.open("wb") as file:
        save_parquet(frames, file, output.token)


def _as_numbers(column: Column, values: np.ndarray) -> pl.Series:
    cells = pl.Series(values, nan_to_null=True)
    is_integer = column.is_whole and max(abs(column.low or 0), abs(column.high or 0)) < _LARGEST_EXACT
    return cells.cast(pl.Int64) if is_integer else cells


def save_parquet(frames: list[pl.DataFrame], file: BinaryIO, token: Token | None) -> None:
    # Packed in memory first, so that a stop leaves nothing still writing to the file.
    packed = io.BytesIO()
    abandonable(lambda: pl.concat(frames).write_parquet(packed, compression_level=1), token)
    file.write(packed.getbuffer())
