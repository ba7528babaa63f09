"""One pass over a table's cells, which finds the numbers in them and the values of its text columns."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import polars as pl

from kmeans_gui.progress import Token
from kmeans_gui.tables.cells import Cells, all_as_text, as_text
from kmeans_gui.tables.notation import dressed_numbers, has_codes, is_absent, lacks_number, plain_numbers

MAX_CATEGORIES = 200
# The square of anything larger overflows.
LARGEST = 1e150
_TELLING_ROWS = 2000
# The margin is for marks of a missing cell, and for spaces around a word.
_TALLIED_WORDS = 2 * MAX_CATEGORIES


@dataclass(frozen=True)
class Style:
    """How a column seems to write its numbers."""

    mark: str = "."
    is_whole: bool = False  # so it might hold codes such as 007
    has_symbols: bool = False  # most cells carry a currency, a percent sign or spaces


@dataclass(eq=False)
class Numbers:
    """A column read as numbers."""

    values: np.ndarray  # NaN where a cell is missing or unreadable
    mark: str
    unreadable: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # rows
    has_codes: bool = False


@dataclass(eq=False)
class Words:
    """A column read as text."""

    missing: int = 0
    values: set[str] | None = field(default_factory=set)  # None once there are too many to be categories


def parse_numbers(cells: Cells, styles: dict[int, Style], token: Token | None) -> dict[int, Numbers]:
    """Columns of one style are read together, so that a wide table costs no more than a tall one."""
    groups = defaultdict(list)
    for index, style in styles.items():
        groups[style, cells.dtypes[index] == pl.String].append(index)
    stores = {key: np.empty((len(group), cells.n_rows)) for key, group in groups.items()}
    numbers = {
        index: Numbers(values, styles[index].mark)
        for key, group in groups.items()
        for index, values in zip(group, stores[key], strict=True)
    }

    def read_block(start: int, frame: pl.DataFrame) -> dict[int, np.ndarray]:
        faults: dict[int, np.ndarray] = {}
        for (style, is_text), group in groups.items():
            part = frame[:, group]
            out = stores[style, is_text][:, start : start + frame.height]
            quick = plain_numbers(part, style.mark, style.has_symbols) if is_text else part.cast(pl.Float64)
            for values, parsed in zip(out, quick, strict=True):
                values[:] = parsed.to_numpy()
            faults |= {group[at]: start + rows for at, rows in _read_the_rest(part, style.mark, out).items()}
            for index in compress(group, has_codes(part) if style.is_whole else ()):
                numbers[index].has_codes = True
        return faults

    unreadable = defaultdict(list)
    for faults in cells.map(read_block, token, (0.5, 0.9)) if styles else ():
        for index, rows in faults.items():
            unreadable[index].append(rows)
    for index, parts in unreadable.items():
        numbers[index].unreadable = np.concatenate(parts)
    return numbers


def _read_the_rest(frame: pl.DataFrame, mark: str, out: np.ndarray) -> dict[int, np.ndarray]:
    """Mend `out`, (columns, rows), where the quick reading failed. Returns each column's unreadable rows."""
    if not out.size or -LARGEST <= out.min() <= out.max() <= LARGEST:
        return {}
    odd = ~(np.abs(out) <= LARGEST)
    columns = np.flatnonzero(odd.sum(axis=1) > np.array(frame.null_count().row(0))).tolist()
    if not columns:
        return {}
    which, rows = np.nonzero(odd[columns])
    flat = pl.concat([as_text(frame.to_series(column)) for column in columns], rechunk=True)
    flat = flat.gather(which * frame.height + rows)
    values = dressed_numbers(flat, mark).to_numpy(writable=True)
    failed = np.flatnonzero(~(np.abs(values) <= LARGEST))
    values[failed] = np.nan
    out[np.array(columns)[which], rows] = values
    failed = failed[~flat.gather(failed).to_frame().select(lacks_number(pl.first())).to_series().to_numpy()]
    parts = np.split(rows[failed], np.searchsorted(which[failed], np.arange(1, len(columns))))
    return {column: part for column, part in zip(columns, parts, strict=True) if len(part)}


def tally_words(cells: Cells, columns: list[int], token: Token | None) -> dict[int, Words]:
    words = {index: Words() for index in columns}

    def read_block(_: int, frame: pl.DataFrame) -> list[tuple[int, pl.Series | None]]:
        text = all_as_text(frame[:, columns])
        few = [
            None if words[index].values is None else few_distinct(cells, _TALLIED_WORDS)
            for index, cells in zip(columns, text, strict=True)
        ]
        return list(zip(text.select(is_absent(pl.all()).sum()).row(0), few, strict=True))

    for tallies in cells.map(read_block, token, (0.9, 1)) if columns else ():
        for tally, (missing, values) in zip(words.values(), tallies, strict=True):
            tally.missing += missing
            if values is None or tally.values is None or len(tally.values) > _TALLIED_WORDS:
                tally.values = None
            else:
                tally.values.update(labels_of(values))
    return words


def labels_of(values: pl.Series) -> list[str]:
    """The class that each text stands for. Those that look the same on screen are the same."""
    return [unicodedata.normalize("NFC", value.strip()) for value in values.to_list() if value is not None]


def few_distinct(cells: pl.Series, at_most: int) -> pl.Series | None:
    """The distinct values, or None if they are too many, as the first rows nearly always show."""
    if len(cells) > _TELLING_ROWS and cells.head(_TELLING_ROWS).n_unique() > at_most:
        return None
    values = cells.unique()
    return values if len(values) <= at_most else None
