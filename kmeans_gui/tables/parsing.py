"""One pass over a table's cells, which finds the numbers in them and the values of its text columns."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from kmeans_gui.progress import Token
from kmeans_gui.tables.cells import Cells, as_text
from kmeans_gui.tables.notation import CODE, dressed_numbers, is_absent, lacks_number, plain_numbers

MAX_CATEGORIES = 200
# The square of anything larger overflows.
LARGEST = 1e150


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


def parse_cells(
    cells: Cells, marks: dict[int, str], whole: set[int], text: list[int], token: Token | None
) -> tuple[dict[int, Numbers], dict[int, Words]]:
    """Read the columns in `marks` as numbers, with that decimal mark, and those in `text` as words.

    `whole` are those that seem to hold whole numbers, and so might hold codes such as 007.
    """
    groups = defaultdict(list)
    for index, mark in marks.items():
        groups[mark if cells.dtypes[index] == pl.String else None].append(index)
    stores = {mark: np.empty((len(group), cells.n_rows)) for mark, group in groups.items()}
    numbers = {
        index: Numbers(values, marks[index])
        for mark, group in groups.items()
        for index, values in zip(group, stores[mark], strict=True)
    }
    words = {index: Words() for index in text}
    unreadable: dict[int, list[np.ndarray]] = defaultdict(list)
    for start, frame in cells.frames(token, (0.5, 0.95)):
        for mark, group in groups.items():
            faults = _read_numbers(frame[:, group], mark, stores[mark][:, start : start + frame.height])
            for position, rows in faults.items():
                unreadable[group[position]].append(start + rows)
        _find_codes(frame, [index for index in whole if not numbers[index].has_codes], numbers)
        _tally_words(frame, words)
    for index, parts in unreadable.items():
        numbers[index].unreadable = np.concatenate(parts)
    return numbers, words


def _read_numbers(frame: pl.DataFrame, mark: str | None, out: np.ndarray) -> dict[int, np.ndarray]:
    """Fill `out`, (columns, rows), and return the unreadable rows of each column. No mark means typed cells."""
    parsed = frame.select(plain_numbers(pl.all(), mark) if mark else pl.all().cast(pl.Float64))
    out[:] = parsed.to_numpy().T
    if not out.size or -LARGEST <= out.min() <= out.max() <= LARGEST:
        return {}
    odd = ~(np.abs(out) <= LARGEST)
    columns = np.flatnonzero(odd.sum(axis=1) > np.array(frame.null_count().row(0))).tolist()
    if not columns:
        return {}
    which, rows = np.nonzero(odd[columns])
    flat = pl.concat([as_text(frame.to_series(column)) for column in columns]).gather(
        which * frame.height + rows
    )
    values = dressed_numbers(flat, mark or ".").to_numpy(writable=True)
    failed = np.flatnonzero(~(np.abs(values) <= LARGEST))
    values[failed] = np.nan
    out[np.array(columns)[which], rows] = values
    failed = failed[~flat.gather(failed).to_frame().select(lacks_number(pl.first())).to_series().to_numpy()]
    cuts = np.searchsorted(which[failed], np.arange(1, len(columns)))
    return {
        column: part for column, part in zip(columns, np.split(rows[failed], cuts), strict=True) if len(part)
    }


def _find_codes(frame: pl.DataFrame, columns: list[int], numbers: dict[int, Numbers]) -> None:
    if columns:
        found = frame[:, columns].select(pl.all().str.contains(CODE).any()).row(0)
        for index, has_codes in zip(columns, found, strict=True):
            numbers[index].has_codes = has_codes


def _tally_words(frame: pl.DataFrame, words: dict[int, Words]) -> None:
    if not words:
        return
    text = pl.DataFrame([as_text(frame.to_series(index)) for index in words])
    for tally, missing in zip(words.values(), text.select(is_absent(pl.all()).sum()).row(0), strict=True):
        tally.missing += missing
    for tally, cells in zip(words.values(), text, strict=True):
        if tally.values is not None:
            tally.values.update(cells.unique().drop_nulls().head(4 * MAX_CATEGORIES).str.strip_chars())
            if len(tally.values) > 2 * MAX_CATEGORIES or cells.head(1000).n_unique() > 2 * MAX_CATEGORIES:
                tally.values = None
