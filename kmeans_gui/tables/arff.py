"""Reads Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from kmeans_gui.errors import DataError, ReadError
from kmeans_gui.plurals import count
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_memory, check_shape, forecast
from kmeans_gui.tables.cells import Cells, frame_of_rows, is_batch
from kmeans_gui.tables.decoding import Text
from kmeans_gui.tables.dialect import split_lines
from kmeans_gui.tables.grid import Declared, Grid
from kmeans_gui.tables.names import says_class, says_group
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.rectangle import split_rectangle
from kmeans_gui.tables.wording import quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
# Commas and blanks both separate values, and % starts a comment.
_TOKEN = re.compile(rf"{_QUOTED}|[{{}}]|%.*|[^\s,{{}}%]+")
_NEEDS_TOKENS = re.compile(r"""['"{%\s]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CHUNK_BYTES = 2**18

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    declared: Declared | None
    default: str  # what a sparse row means by leaving it out
    is_nominal: bool = False


def is_arff(head: bytes) -> bool:
    return re.match(rb"(\s*+%[^\r\n]*+)*+\s*@relation\b", head, re.IGNORECASE) is not None


class _Rows:
    """Gathers the rows after @data."""

    def __init__(self, text: Text, is_preview: bool) -> None:
        self.width = self.n_rows = 0
        self.n_waiting = 0  # lines read from the file, and not yet looked at
        self._text, self._is_preview = text, is_preview
        self._blocks: list[pl.DataFrame] = []
        self._batch: list[list[str]] = []

    def add(self, row: list[str]) -> None:
        self._batch.append(row)
        self.n_rows += 1
        if is_batch(self._batch):
            self._flush()

    def take_plain(self, chunk: bytes) -> int:
        """Take a chunk whole if it is nothing but values between commas, and say how many lines it had."""
        is_plain = self.width and len(chunk.translate(None, b"'\"{}% \t")) == len(chunk)
        found = split_rectangle(chunk, ",", self.width) if is_plain and not self._is_preview else None
        if not found or any(found.frame.null_count().row(0)):
            return 0
        self.n_rows += found.frame.height
        self._flush()
        self._blocks.append(found.frame)
        return found.n_lines

    def cells(self) -> Cells:
        self._flush()
        return Cells(self._blocks)

    def _flush(self) -> None:
        self._blocks.append(frame_of_rows(self._batch, self.width))
        self._batch = []
        if self._is_preview:
            return
        # A short sparse file can stand for a very large table.
        n_rows = forecast(self.n_rows + self.n_waiting, self._text.fraction)
        check_shape(self._text.name, n_rows)
        # A cell takes 16 bytes as text, and later 8 as a number.
        check_memory(self._text.name, (24 * n_rows - 16 * self.n_rows) * self.width)


def read_arff(text: Text, options: ReadOptions, token: Token | None, max_rows: int | None = None) -> Grid:
    rows = _Rows(text, is_preview=bool(max_rows))
    lines = _lines(text, token, rows)
    attributes = _attributes(text.name, lines)
    rows.width = len(attributes)
    for number, line in islice(lines, max_rows):
        rows.add(_row(line, attributes, f"Line {number} of {text.name}"))
    if not rows.n_rows:
        raise DataError(f"{text.name} has no rows after @data. Choose a file that holds data.")
    declared = {index: attribute.declared for index, attribute in enumerate(attributes) if attribute.declared}
    # Weka takes the last attribute for the class, but a telling name counts for more.
    nominal = [index for index, attribute in enumerate(attributes) if attribute.is_nominal]
    named = [
        index for says in (says_class, says_group) for index in nominal[::-1] if says(attributes[index].name)
    ]
    if named or attributes[-1].is_nominal:
        declared[named[0] if named else nominal[-1]] = "class"
    used = ReadOptions(decimal=options.decimal or ".", encoding=text.encoding, header=True)
    return Grid(
        [attribute.name for attribute in attributes], rows.cells(), used, declared=declared, is_report=False
    )


def _lines(text: Text, token: Token | None, rows: _Rows) -> Lines:
    """The lines that are neither empty, comments nor taken whole by `rows`, with their numbers."""
    number = 0
    for chunk in text.chunks(_CHUNK_BYTES):
        if token:
            token.advance(text.fraction / 2)
        if n_taken := rows.take_plain(chunk):
            number += n_taken
            continue
        lines = list(enumerate(map(str.strip, split_lines(chunk)), number + 1))
        number += len(lines)
        lines = [pair for pair in lines if pair[1] and not pair[1].startswith("%")]
        for done, pair in enumerate(lines, 1):
            rows.n_waiting = len(lines) - done
            yield pair


def _attributes(name: str, lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if re.fullmatch(r"@data\s*(%.*)?", line, re.IGNORECASE) and attributes:
            return attributes
        if line.lower().startswith("@relation"):
            continue
        found = _ATTRIBUTE.match(line)
        if not found or found[2].lower().startswith("relational"):
            raise ReadError(
                f"Line {number} of {name} is no plain ARFF attribute: {quoted(line)}. Correct or remove it."
            )
        kind = found[2]
        while kind.startswith("{") and "}" not in line:  # a list of values may go on for several lines
            line = next(lines, (0, "}"))[1]
        attributes.append(_attribute(_unquoted(found[1]), kind))
        check_shape(name, n_columns=len(attributes))
    raise ReadError(f"{name} has no @data line. Get a complete copy of the file.")


def _attribute(name: str, kind: str) -> _Attribute:
    if kind.startswith("{"):
        values = _TOKEN.findall(kind)[1:]
        return _Attribute(name, "category", _unquoted(values[0]) if values else "", is_nominal=True)
    if kind.lower().startswith("date"):
        return _Attribute(name, "date", "")
    return (
        _Attribute(name, "category", "") if kind.lower().startswith("string") else _Attribute(name, None, "0")
    )


def _row(line: str, attributes: list[_Attribute], where: str) -> list[str]:
    tokens = _TOKEN.findall(line) if _NEEDS_TOKENS.search(line) else line.removesuffix(",").split(",")
    if tokens and tokens[-1].startswith("%"):
        tokens.pop()
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        raise ReadError(f"{where} gives its row a weight, which k-means here cannot use. Remove the weights.")
    if line.startswith("{"):
        return _sparse_row(tokens[1:], attributes, where)
    if len(tokens) != len(attributes):
        raise ReadError(
            f"{where} has {count(len(tokens), 'value')}, but the file declares "
            f"{count(len(attributes), 'attribute')}: {quoted(line)}. Correct that line."
        )
    return [_unquoted(token) for token in tokens] if "'" in line or '"' in line else tokens


def _sparse_row(tokens: list[str], attributes: list[_Attribute], where: str) -> list[str]:
    row = [attribute.default for attribute in attributes]
    indices, values = tokens[:-1:2], tokens[1::2]
    is_index = all(index.isdecimal() and len(index) < 9 and int(index) < len(row) for index in indices)
    if (
        tokens[-1:] != ["}"]
        or len(tokens) % 2 == 0
        or not is_index
        or len(set(map(int, indices))) < len(indices)
    ):
        raise ReadError(f"{where} is not a sparse row such as {{0 1.5, 3 2}}. Correct that line.")
    for index, value in zip(indices, values, strict=True):
        row[int(index)] = _unquoted(value)
    return row


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
