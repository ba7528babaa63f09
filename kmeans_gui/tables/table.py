"""A table that has been read: its cells as written, and the numbers in them."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_gui.errors import DataError
from kmeans_gui.progress import Token
from kmeans_gui.tables.cells import Cells, as_text
from kmeans_gui.tables.grid import Declared
from kmeans_gui.tables.notation import ABSENT, is_absent
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.parsing import Numbers, labels_of
from kmeans_gui.tables.wording import listed, quoted


class CellState(IntEnum):
    OK = 0
    MISSING = 1
    UNREADABLE = 2


@dataclass(frozen=True)
class Column:
    name: str  # unique, and never empty
    written_name: str
    is_numeric: bool
    missing: int  # unreadable cells included
    unreadable: int = 0
    mean: float | None = None
    low: float | None = None
    high: float | None = None
    is_whole: bool = False
    has_codes: bool = False  # digits that would not survive as a number, such as 007
    is_date: bool = False
    n_values: int | None = None  # distinct words or whole numbers; None if there are many, or fractions
    can_be_category: bool = False
    declared: Declared | None = None


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    source: Path | None
    columns: tuple[Column, ...]
    options: ReadOptions  # as used
    sheets: tuple[str, ...]
    notes: tuple[str, ...]
    cells: Cells = field(repr=False)
    parsed: dict[int, Numbers] = field(repr=False)  # by position: every column that holds numbers

    @property
    def n_rows(self) -> int:
        return self.cells.n_rows

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {column.name: index for index, column in enumerate(self.columns)}

    def position(self, name: str) -> int:
        if name not in self._positions:
            lowered = {known.lower(): known for known in self._positions}
            close = [lowered[match] for match in difflib.get_close_matches(name.lower(), lowered)]
            hint = (
                f"Did you mean {' or '.join(map(quoted, close))}?"
                if close
                else f"It has: {listed(self._positions)}"
            )
            raise DataError(f"{self.name} has no column {quoted(name)}. {hint}")
        return self._positions[name]

    def column(self, name: str) -> Column:
        return self.columns[self.position(name)]

    def count_filled(self, names: Iterable[str], n_rows_used: int) -> int:
        """The missing cells of these columns that got a stand-in. A row left out lacks them all."""
        return sum(self.column(name).missing - (self.n_rows - n_rows_used) for name in set(names))

    def numbers(self, name: str) -> np.ndarray:
        """The column as read-only float64, NaN where a cell is missing or is no number."""
        parsed = self.parsed.get(self.position(name))
        return parsed.values if parsed else np.full(self.n_rows, np.nan)

    def unreadable_rows(self, name: str) -> np.ndarray:
        parsed = self.parsed.get(self.position(name))
        return parsed.unreadable if parsed else np.empty(0, np.int64)

    def text(self, name: str, start: int = 0, stop: int | None = None) -> list[str]:
        return self.text_at(name, np.arange(*slice(start, stop).indices(self.n_rows)))

    def text_at(self, name: str, rows: np.ndarray) -> list[str]:
        cells = self.cells.column_at(self.position(name), rows)
        return [cell or "" for cell in as_text(cells).to_list()]

    def states_at(self, name: str, rows: np.ndarray) -> np.ndarray:
        column = self.column(name)
        if not column.missing:
            return np.zeros(len(rows), np.uint8)
        if not column.is_numeric:
            return np.array([cell.strip() in ABSENT for cell in self.text_at(name, rows)], np.uint8)
        faults = self.unreadable_rows(name)
        is_unreadable = np.searchsorted(faults, rows, "right") > np.searchsorted(faults, rows)
        return np.isnan(self.numbers(name)[rows]).astype(np.uint8) + is_unreadable

    def take(self, rows: np.ndarray) -> "Table":
        """Those rows in that order, to copy or export. The columns still describe the whole table."""
        parsed = {
            index: replace(
                whole, values=whole.values[rows], unreadable=np.flatnonzero(np.isin(rows, whole.unreadable))
            )
            for index, whole in self.parsed.items()
        }
        return replace(self, cells=Cells.of(self.cells.rows(rows)), parsed=parsed)

    def sort_order(self, name: str, descending: bool = False) -> np.ndarray:
        """Row indices, with missing cells last and equal ones in the file's order."""
        if self.column(name).is_numeric:
            keys = pl.Series(self.numbers(name), nan_to_null=True)
        else:
            cell = pl.first()
            words = pl.when(~is_absent(cell)).then(cell.str.strip_chars().str.to_lowercase())
            keys = self._text(name).to_frame().select(words).to_series()
        order = pl.arg_sort_by("key", descending=descending, nulls_last=True, maintain_order=True)
        return keys.to_frame("key").select(order).to_series().to_numpy().astype(np.int64)

    def categories(self, name: str, token: Token | None = None) -> tuple[tuple[str, ...], np.ndarray]:
        """The distinct values in natural order, and each row's index among them, -1 where missing."""
        column = self.column(name)
        if column.is_numeric and not column.has_codes:
            cells = pl.Series(self.numbers(name) + 0.0, nan_to_null=True)  # adding zero turns -0 into 0
            values = cells.drop_nulls().unique().sort()
            labels = classes = as_text(values).to_list()
        else:
            cells = self._text(name, token)
            values = cells.drop_nulls().unique()
            labels = labels_of(values)
            classes = sorted(set(labels).difference(ABSENT), key=_natural)
        if not classes:
            return (), np.full(self.n_rows, -1, np.int32)
        code_of = {label: code for code, label in enumerate(classes)}
        codes = cells.replace_strict(values, [code_of.get(label, -1) for label in labels], default=-1)
        return tuple(classes), codes.cast(pl.Int32).to_numpy()

    def _text(self, name: str, token: Token | None = None) -> pl.Series:
        index = self.position(name)
        return pl.concat(self.cells.map(lambda _, frame: as_text(frame.to_series(index)), token))


def _natural(text: str) -> tuple[list[str | tuple[int, str]], str]:
    """Sorts "g9" before "g10"."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if at % 2 else part for at, part in enumerate(parts)
    ], text
