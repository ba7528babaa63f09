"""A table's cells as the file had them, in blocks of rows.

Columns go by position, so that nothing a user wrote is ever taken for a polars expression.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

import numpy as np
import polars as pl

from kmeans_gui.progress import Token
from kmeans_gui.tables.parking import ParkedBlock
from kmeans_gui.tables.threads import in_order

Block = pl.DataFrame | ParkedBlock
Result = TypeVar("Result")

# A gather has a fixed cost worth dozens of slices.
_SLICED_ROWS = 20
_BLOCK_CELLS = 500_000
_BLOCK_ROWS_AT_LEAST = 1_000


class Cells:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = list(blocks)
        self._starts = np.cumsum([0, *(block.height for block in blocks)])
        self.n_rows = int(self._starts[-1])
        self.dtypes = blocks[0].dtypes

    @classmethod
    def of(cls, frame: pl.DataFrame) -> "Cells":
        frame = frame.clone()
        frame.columns = [str(index) for index in range(frame.width)]
        rows = max(_BLOCK_CELLS // max(frame.width, 1), _BLOCK_ROWS_AT_LEAST)
        return cls(list(frame.iter_slices(rows)) or [frame])

    def head(self, n_rows: int) -> "Cells":
        last = max(int(np.searchsorted(self._starts, n_rows)) - 1, 0)
        return Cells(
            [*self._blocks[:last], _frame(self._blocks[last]).head(n_rows - int(self._starts[last]))]
        )

    def only(self, columns: list[int]) -> "Cells":
        return Cells([_narrowed(block, columns) for block in self._blocks])

    def first_block(self) -> pl.DataFrame:
        return _frame(self._blocks[0])

    def map(
        self,
        work: Callable[[int, pl.DataFrame], Result],
        token: Token | None = None,
        span: tuple[float, float] = (0, 1),
    ) -> Iterator[Result]:
        """Yield `work(first row, block)` in order, done on several threads. Progress goes across `span`."""
        results = in_order(
            lambda at: work(int(self._starts[at]), _frame(self._blocks[at])), range(len(self._blocks)), token
        )
        with closing(results):
            for done, result in enumerate(results, 1):
                if token:
                    token.advance(span[0] + (span[1] - span[0]) * done / len(self._blocks))
                yield result

    def rows(self, rows: np.ndarray) -> pl.DataFrame:
        """Some rows, in the order given."""
        groups, order = self._by_block(rows)
        parts = [
            block.take(inside) if isinstance(block, ParkedBlock) else block[inside]
            for block, inside in groups
        ]
        found = pl.concat(parts or [self.first_block().clear()], parallel=False)
        return found if order is None else found[order]

    def column_at(self, column: int, rows: np.ndarray) -> pl.Series:
        """The same of one column. Quick enough for a view to call as it paints."""
        groups, order = self._by_block(rows)
        found = pl.Series(dtype=self.dtypes[column])
        for block, inside in groups:
            if isinstance(block, ParkedBlock):
                found.append(block.take(inside).to_series(column))
            elif len(inside) > _SLICED_ROWS:
                found.append(block.to_series(column).gather(inside))
            else:
                for row in inside.tolist():
                    found.append(block.to_series(column).slice(row, 1))
        return found if order is None else found.gather(order)

    def _by_block(self, rows: np.ndarray) -> tuple[list[tuple[Block, np.ndarray]], np.ndarray | None]:
        """Each block with the wanted rows in it, and what restores their order if it was not ascending."""
        order = np.argsort(rows, kind="stable")
        ascending = np.asarray(rows, np.int64)[order]
        if len(rows) and not 0 <= ascending[0] <= ascending[-1] < self.n_rows:
            raise IndexError("row out of range")
        cuts = np.searchsorted(ascending, self._starts)
        groups = [
            (self._blocks[at], ascending[cuts[at] : cuts[at + 1]] - self._starts[at])
            for at in np.flatnonzero(np.diff(cuts))
        ]
        return groups, None if np.array_equal(rows, ascending) else np.argsort(order)


def _frame(block: Block) -> pl.DataFrame:
    return block.load() if isinstance(block, ParkedBlock) else block


def _narrowed(block: Block, columns: list[int]) -> Block:
    if isinstance(block, pl.DataFrame):
        return block[:, columns]
    dtypes = [block.dtypes[index] for index in columns]
    return replace(block, parse=lambda data: block.parse(data)[:, columns], dtypes=dtypes)


def as_text(cells: pl.Series) -> pl.Series:
    """Cells of any type as a person would write them."""
    if cells.dtype.is_float():
        return cells.cast(pl.String).str.strip_suffix(".0")
    if cells.dtype == pl.Datetime:
        return cells.dt.to_string("iso").str.replace(r"\.0+($|[+-])", "$1")
    if cells.dtype == pl.Duration:
        return cells.dt.to_string("polars")
    if cells.dtype.is_nested() or cells.dtype == pl.Binary:
        return pl.Series(
            cells.name, [None if cell is None else str(cell) for cell in cells.to_list()], pl.String
        )
    return cells.cast(pl.String)


def all_as_text(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([cells if cells.dtype == pl.String else as_text(cells) for cells in frame])


def text_rows(frame: pl.DataFrame) -> list[list[str]]:
    is_text = all(dtype == pl.String for dtype in frame.dtypes)
    return [[cell or "" for cell in row] for row in (frame if is_text else all_as_text(frame)).rows()]


def is_batch(rows: list[list[str]]) -> bool:
    """Whether rows gathered in Python should now become a block. A long list would hold up other threads."""
    return len(rows) >= 100 and len(rows) * len(rows[0]) >= 100_000


def frame_of_rows(rows: list[list[str]], width: int) -> pl.DataFrame:
    flat = pl.Series([cell or None for column in zip(*rows, strict=True) for cell in column], dtype=pl.String)
    return pl.DataFrame({str(index): flat.slice(index * len(rows), len(rows)) for index in range(width)})
