"""Keeps the text of a very large file on disk, where it would take four times the memory of its numbers."""

import tempfile
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import polars as pl


class Parking:
    """A private temporary file, which vanishes with the last block that it holds."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def write(self, data: bytes) -> int:
        with self._lock:
            offset = self._file.seek(0, 2)
            if self._file.write(data) != len(data):
                raise OSError("the disk is full")
        return offset

    def read(self, start: int, stop: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(stop - start)


@dataclass(eq=False)
class ParkedBlock:
    """Rows of delimited text, parsed again whenever they are wanted."""

    parking: Parking
    bounds: np.ndarray  # where each row starts in the parking file, and where the last one ends
    parse: Callable[[bytes], pl.DataFrame]
    dtypes: list[pl.DataType]
    # A view asks for the same rows once for each column.
    _latest: tuple[bytes, pl.DataFrame] | None = field(default=None, init=False)

    @property
    def height(self) -> int:
        return len(self.bounds) - 1

    def load(self) -> pl.DataFrame:
        return self.parse(self.parking.read(self.bounds[0], self.bounds[-1]))

    def take(self, rows: np.ndarray) -> pl.DataFrame:
        if len(rows) > self.height // 20:
            return self.load()[rows]
        latest = self._latest
        if latest is None or latest[0] != rows.tobytes():
            lines = map(self.parking.read, self.bounds[rows].tolist(), self.bounds[rows + 1].tolist())
            latest = self._latest = rows.tobytes(), self.parse(b"".join(lines))
        return latest[1]
