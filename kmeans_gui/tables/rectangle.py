"""The fast way to cut text into cells: polars, on a chunk whose bytes show that polars will read it rightly.

Left to itself polars pads short rows, and merges lines at a stray quote.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

_QUOTE, _LF, _CR = b'"\n\r'
_SPARE_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Rectangle:
    frame: pl.DataFrame
    ends: np.ndarray  # of each row in the chunk; a last row that is still inside quotes is left over
    n_lines: int
    parse: partial[pl.DataFrame]  # reads any of these rows again


def split_rectangle(chunk: bytes, separator: str, width: int) -> Rectangle | None:
    """None unless every row is an empty line or has `width` cells, or the same number of empty ones more."""
    data = np.frombuffer(chunk, np.uint8)
    breaks = np.flatnonzero(data == data[-1])
    quotes = np.flatnonzero(data == _QUOTE) if b'"' in chunk else breaks[:0]
    ends = breaks[np.searchsorted(quotes, breaks) % 2 == 0] + 1 if len(quotes) else breaks + 1
    if not len(ends) or _mixes_line_breaks(chunk, breaks) or _has_stray_quote(data, quotes, separator):
        return None
    written = max(_count_separators(data[: ends[0]], separator) + 1, width)
    if written > width + _SPARE_CELLS or len(ends) * written > 4 * len(chunk):
        return None  # polars would make a column of every spare cell, and a whole row of every empty line
    parse = partial(_parse, separator=separator, eol=chr(chunk[-1]), written=written, width=width)
    try:
        frame = parse(memoryview(chunk)[: ends[-1]], width=written)
    except pl.exceptions.PolarsError:
        return None
    if frame.height != len(ends) or any(frame.to_series(extra).count() for extra in range(width, written)):
        return None
    # A padded row ends in a null. Long rows are refused, so the right total proves that none is short.
    if (last := frame.to_series(width - 1)).has_nulls():
        lengths = np.diff(ends, prepend=0)
        is_empty = (lengths == 1) | ((lengths == 2) & (data[ends - 2] == _CR))
        suspects = last.is_null().to_numpy() & ~is_empty
        rows = data[: ends[-1]][np.repeat(suspects, lengths)]
        if _count_separators(rows, separator) != np.count_nonzero(suspects) * (written - 1):
            return None
    n_lines = int(np.searchsorted(breaks, ends[-1]))
    return Rectangle(frame if written == width else frame[:, :width], ends, n_lines, parse)


def _parse(rows: bytes | memoryview, separator: str, eol: str, written: int, width: int) -> pl.DataFrame:
    # Under a header of ours, polars cannot take the first bytes for a packed file or a byte-order mark.
    header = separator.join(f'"{index}"' for index in range(written)) + eol
    frame = pl.read_csv(header.encode() + rows, separator=separator, eol_char=eol, infer_schema=False)
    return frame if written == width else frame[:, :width]


def _mixes_line_breaks(chunk: bytes, breaks: np.ndarray) -> bool:
    if chunk[-1] == _CR:
        return b"\n" in chunk
    data = np.frombuffer(chunk, np.uint8)
    return b"\r" in chunk and np.count_nonzero(data == _CR) != np.count_nonzero(data[breaks - 1] == _CR)


def _has_stray_quote(data: np.ndarray, quotes: np.ndarray, separator: str) -> bool:
    """Quotes must open at the start of a cell and close at its end, or be doubled."""
    is_edge = np.zeros(256, bool)
    is_edge[[ord(separator), _QUOTE, _LF, _CR]] = True
    return not (is_edge[data[quotes[::2] - 1]].all() and is_edge[data[quotes[1::2] + 1]].all())


def _count_separators(rows: np.ndarray, separator: str) -> int:
    """Those outside quotes."""
    is_separator = rows == ord(separator)
    quotes = np.flatnonzero(rows == _QUOTE)
    if not len(quotes):
        return int(np.count_nonzero(is_separator))
    before = np.searchsorted(np.flatnonzero(is_separator), quotes)
    return int(np.count_nonzero(is_separator) - (before[1::2] - before[::2]).sum())
