"""Reads delimited text."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice, takewhile

from kmeans_gui.errors import DataError, ReadError
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_memory, check_shape, forecast
from kmeans_gui.tables.cells import Cells
from kmeans_gui.tables.decoding import Text, not_text
from kmeans_gui.tables.dialect import Dialect, candidates, split_lines
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.layout import HEAD_ROWS, find_layout
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.splitting import HELD_BYTES, Splitter
from kmeans_gui.tables.threads import in_order

CHUNK_BYTES = 4 * 2**20
_HEAD_BYTES = 2**17
_HEAD_LINES_AT_LEAST = 12
_CONTROL = bytes([*range(9), *range(14, 26)])


def read_delimited(
    text: Text, head: bytes, options: ReadOptions, token: Token | None, max_rows: int | None = None
) -> Grid:
    """Read the table, or with `max_rows` just enough of it to show that many."""
    faults = []
    for dialect in dialects(head, options):
        try:
            return _read_as(dialect, text, head, options, token, max_rows)
        except ReadError as fault:
            faults.append(fault)
    raise faults[0]


def read_head(text: Text, skip_rows: int) -> bytes:
    """The lines from which the separator and the layout are told."""
    lines: list[bytes] = []
    for chunk in text.chunks(_HEAD_BYTES):
        if len(chunk.translate(None, _CONTROL)) < 0.98 * len(chunk):
            raise not_text(text.name, text.encoding)
        lines += chunk.splitlines(keepends=True)
        if len(lines) >= skip_rows + _HEAD_LINES_AT_LEAST:
            break
    n_comments = sum(1 for _ in takewhile(lambda line: line.lstrip()[:1] in b"#%", lines))
    head = b"".join(lines[: max(skip_rows, n_comments) + HEAD_ROWS])
    if not head.strip():
        raise DataError(f"{text.name} is empty. Choose a file that holds a table.")
    if re.match(rb'\s*(<[?!]|<(html|table)|\{\s*"|\[\s*[\[{]|%PDF)', head, re.IGNORECASE):
        raise DataError(
            f"{text.name} is a web page, JSON or another document, not a table. Save it as CSV or xlsx."
        )
    return head


def dialects(head: bytes, options: ReadOptions) -> list[Dialect]:
    stated = _stated_separator(head)
    lines = head.splitlines(keepends=True)[options.skip_rows or 0 :]
    return candidates(b"".join(lines), options.separator or stated)


def _stated_separator(head: bytes) -> str | None:
    """Excel honours a first line such as sep=;"""
    found = re.match(rb'"?sep=([\t -!#-~])"?\s*[\r\n]', head, re.IGNORECASE)
    return found[1].decode() if found else None


def head_rows(head: bytes, dialect: Dialect) -> list[list[str]]:
    """One row for each line, so that they are numbered as in an editor. A row's further lines are empty."""
    lines = split_lines(dialect.tidy(head))
    rows: list[list[str]] = [[] for _ in lines]
    for record in islice(dialect.records(lines), int(_stated_separator(head) is not None), None):
        rows[record.line] = record.cells
    return rows


def _read_as(
    dialect: Dialect, text: Text, head: bytes, options: ReadOptions, token: Token | None, max_rows: int | None
) -> Grid:
    options = replace(options, separator=dialect.separator)
    rows = head_rows(head, dialect)
    check_shape(text.name, n_columns=max(map(len, rows)))
    layout = find_layout(rows, options)
    if not layout.names:
        raise ReadError(f"{text.name} has no table after line {options.skip_rows or 0}. Skip fewer rows.")
    start = layout.start
    # A header with a line break in a name takes more than one line.
    start += (
        sum(len(re.findall(r"\r\n|\r|\n", cell)) for cell in rows[start - 1]) if 0 < start <= len(rows) else 0
    )
    splitter = Splitter(text.name, dialect, len(layout.names), start + 1, token)
    _feed(splitter, text, start, max_rows)
    notes = splitter.finish()
    if not splitter.n_rows:
        raise DataError(f"{text.name} has a header but no rows. Choose a file that holds data.")
    options = replace(
        options, encoding=text.encoding, header=layout.header is not None, skip_rows=layout.skip_rows
    )
    return Grid(layout.names, Cells(splitter.blocks), options, layout.notes + notes, declared=layout.declared)


def _feed(splitter: Splitter, text: Text, skip_lines: int, max_rows: int | None) -> None:
    # Every column costs a little in every chunk, so wide tables take bigger ones.
    size = CHUNK_BYTES * min(1 + splitter.width // 300, 8)
    if max_rows:
        size = min(size, _HEAD_BYTES + 8 * max_rows * splitter.width)
    chunks = ((chunk, text.fraction) for chunk in _after(text.chunks(size), skip_lines))
    attempts = in_order(lambda item: (splitter.attempt(item[0]), item[1]), chunks, splitter.token)
    with closing(attempts):
        for index, (attempt, fraction) in enumerate(attempts):
            splitter.feed(*attempt)
            if max_rows and splitter.n_rows >= max_rows:
                return
            check_shape(text.name, splitter.n_rows)
            if index % 16 == 1 and not max_rows:
                _check_forecast(splitter, fraction)
            if splitter.token:
                splitter.token.advance(fraction / 2)


def _check_forecast(splitter: Splitter, fraction: float) -> None:
    """Refuse now what the part read so far shows to be too large."""
    check_shape(splitter.name, forecast(splitter.n_rows, fraction))
    n_cells = splitter.n_rows * splitter.width
    still_to_hold = max(min(splitter.n_bytes / fraction, HELD_BYTES) - splitter.n_bytes, 0)
    # A number takes 8 bytes, and a cell of text 16 beside its characters.
    check_memory(
        splitter.name, 8 * n_cells / fraction + still_to_hold * (1 + 16 * n_cells / splitter.n_bytes)
    )


def _after(chunks: Iterator[bytes], n_lines: int) -> Iterator[bytes]:
    line_end = re.compile(rb"\r\n|\r|\n")
    for chunk in chunks:
        if n_lines:
            ends = [found.end() for found in islice(line_end.finditer(chunk), n_lines)]
            n_lines -= len(ends)
            chunk = chunk[ends[-1] :]
        if chunk:
            yield chunk
