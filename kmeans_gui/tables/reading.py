"""Opens a table of any supported format. The content decides which, whatever the file is called."""

import errno
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_gui.errors import Cancelled, DataError, FileError, LimitError, StudioError
from kmeans_gui.progress import Token
from kmeans_gui.tables import typed
from kmeans_gui.tables.arff import is_arff, read_arff
from kmeans_gui.tables.building import build_table
from kmeans_gui.tables.cells import text_rows
from kmeans_gui.tables.decoding import Text
from kmeans_gui.tables.delimited import dialects, head_rows, read_delimited, read_head
from kmeans_gui.tables.grid import Grid, unique_names
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.table import Table
from kmeans_gui.tables.threads import abandonable
from kmeans_gui.tables.workbook import Workbook

PASTED = "Pasted cells"

_AUTOMATIC = ReadOptions()
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Preview:
    names: tuple[str, ...]
    rows: list[list[str]]
    options: ReadOptions  # as used
    sheets: tuple[str, ...]
    problem: str | None
    numeric: tuple[bool, ...] = ()  # for each column; empty if there is a problem


def read_table(path: Path | str, options: ReadOptions = _AUTOMATIC, token: Token | None = None) -> Table:
    return _read(Path(path), options, token)


def read_pasted(text: str, options: ReadOptions = _AUTOMATIC, token: Token | None = None) -> Table:
    return _read(text, options, token)


def table_from_columns(name: str, columns: Mapping[str, np.ndarray | Sequence[str]]) -> Table:
    return build_table(name, None, typed.grid_of_columns(columns))


def preview(source: Path | str, options: ReadOptions = _AUTOMATIC, rows: int = 50) -> Preview:
    """The first rows of a file or of pasted text. If they make no table: the problem, and the lines."""
    try:
        table = _read(source, options, None, rows)
    except StudioError as problem:
        return _raw_preview(source, options, rows, str(problem))
    shown = text_rows(table.cells.rows(np.arange(min(rows, table.n_rows))))
    names = tuple(column.name for column in table.columns)
    numeric = tuple(column.is_numeric for column in table.columns)
    return Preview(names, shown, table.options, table.sheets, None, numeric)


def _read(
    source: Path | str, options: ReadOptions, token: Token | None, max_rows: int | None = None
) -> Table:
    path = source if isinstance(source, Path) else None
    name = path.name if path else PASTED
    try:
        return build_table(name, path and path.absolute(), _grid(source, options, token, max_rows), token)
    except MemoryError as error:
        raise LimitError(
            f"{name} does not fit in memory. Close other programs, or open a part of it."
        ) from error


def _grid(source: Path | str, options: ReadOptions, token: Token | None, max_rows: int | None) -> Grid:
    if isinstance(source, Path):
        start = _first_bytes(source)
        if start.startswith(_WORKBOOK_STARTS):
            with damage_reported(source.name, "a workbook"):
                return abandonable(lambda: Workbook(source, options).grid(only_top=bool(max_rows)), token)
        if start.startswith(b"PAR1") and not start[4:5].isalnum() and start[4:5] not in b",;\t |\r\n":
            with damage_reported(source.name, "a Parquet file"):
                return typed.read_parquet(source.name, source, token, max_rows)
        if start.startswith(b"\x93NUMPY"):
            with damage_reported(source.name, "an array of numbers"):
                return typed.read_npy(source, max_rows)
    with _text(source, options) as text:
        head = read_head(text, options.skip_rows or 0)
        if is_arff(head) or text.name.lower().removesuffix(".gz").endswith(".arff"):
            return read_arff(text, options, token, max_rows)
        return read_delimited(text, head, options, token, max_rows)


def _first_bytes(path: Path) -> bytes:
    with access_reported(path):
        if path.exists() and not path.is_file():
            raise FileError(
                f"{path} is {'a folder' if path.is_dir() else 'not an ordinary file'}. Choose a file."
            )
        with path.open("rb") as file:
            return file.read(8)


@contextmanager
def _text(source: Path | str, options: ReadOptions) -> Iterator[Text]:
    if isinstance(source, str):
        yield Text(PASTED, io.BytesIO(source.encode(errors="replace")), "utf-8")
    else:
        with access_reported(source), source.open("rb") as file:
            yield Text(source.name, file, options.encoding)


@contextmanager
def access_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise FileError(f"There is no file {path}. Check its name and folder.") from error
    except OSError as error:
        raise FileError(
            f"Cannot open {path}: {error.strerror or error}. Check that you may read it."
        ) from error


@contextmanager
def damage_reported(name: str, kind: str) -> Iterator[None]:
    """Libraries meet a damaged file with errors of every type, so any error stands for one."""
    try:
        yield
    except (StudioError, Cancelled, MemoryError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            raise MemoryError from error
        raise DataError(
            f"{name} cannot be read as {kind}: it is damaged, has a password, or holds something else. "
            "Save the table again, as CSV or xlsx."
        ) from error


def _raw_preview(source: Path | str, options: ReadOptions, rows: int, problem: str) -> Preview:
    """What can be shown of a file that does not read: its sheets, or its lines split as well as may be."""
    with suppress(StudioError):
        if isinstance(source, Path) and _first_bytes(source).startswith(_WORKBOOK_STARTS):
            with damage_reported(source.name, "a workbook"):
                return Preview((), [], options, Workbook(source, options).sheet_names, problem)
        with _text(source, options) as text:
            head = read_head(text, options.skip_rows or 0)
            dialect = dialects(head, options)[0]
            lines = head_rows(head, dialect)[options.skip_rows or 0 :][:rows]
            width = max(map(len, lines), default=0)
            used = replace(options, separator=dialect.separator, encoding=text.encoding)
            padded = [line + [""] * (width - len(line)) for line in lines]
            return Preview(tuple(unique_names([""] * width)), padded, used, (), problem)
    return Preview((), [], options, (), problem)
