"""A zip of JSON, arrays and other files. Reading trusts nothing that the file says of itself."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

import numpy as np
from numpy.lib import format as npy

from kmeans_gui.core.checks import LARGEST_VALUE
from kmeans_gui.errors import Cancelled
from kmeans_gui.files import replacing
from kmeans_gui.limits import require_memory
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_unpacked
from kmeans_gui.tables.reading import access_reported

# Small enough to keep Cancel prompt.
_CHUNK_BYTES = 2**20
# Parsed JSON takes up to this many times the memory of its text.
_JSON_GROWTH = 40
# Only small entries are packed: large ones gain little for the time, and a reader can then refuse
# any that unpacks to much more than the archive holds.
_LARGEST_PACKED = 4 * 2**20
_MOST_GROWTH = 20


class Damaged(Exception):
    """The archive does not hold what it should. The message says what is wrong, in a few words."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Damaged(what)


def is_sane(values: np.ndarray, largest: float = LARGEST_VALUE) -> bool:
    """Whether all are numbers, and small enough to be squared."""
    return bool(-largest <= values.min(initial=0) and values.max(initial=0) <= largest)


class _Entry:
    """A file to write to, which heeds Cancel however much it is given at once."""

    def __init__(self, file: IO[bytes], token: Token) -> None:
        self._file, self._token = file, token

    def write(self, data: bytes | memoryview) -> None:
        for start in range(0, len(data), _CHUNK_BYTES):
            self._token.check()
            self._file.write(data[start : start + _CHUNK_BYTES])


class Writer:
    def __init__(self, archive: zipfile.ZipFile, token: Token) -> None:
        self._archive = archive
        self.token = token

    @contextmanager
    def entry(self, name: str, size: int | None = None) -> Iterator[BinaryIO]:
        """`size` is the number of bytes that will be written. Without it they are not packed."""
        is_small = size is not None and size <= _LARGEST_PACKED
        self._archive.compression = zipfile.ZIP_DEFLATED if is_small else zipfile.ZIP_STORED
        with self._archive.open(name, "w", force_zip64=True) as file:
            yield cast(BinaryIO, _Entry(file, self.token))

    def put_json(self, name: str, value: object) -> None:
        self._put(name, json.dumps(value, indent=1, ensure_ascii=False).encode(errors="replace"))

    def put_json_lines(self, name: str, values: Iterable[object]) -> None:
        lines = io.BytesIO()
        for value in values:
            self.token.check()
            lines.write(json.dumps(value, separators=(",", ":")).encode() + b"\n")
        self._put(name, lines.getvalue())

    def put_array(self, name: str, parts: Sequence[np.ndarray], dtype: np.dtype) -> None:
        """Write `parts` end to end, as one flat array."""
        length, header = sum(part.size for part in parts), io.BytesIO()
        npy.write_array_header_1_0(header, {"descr": dtype.str, "fortran_order": False, "shape": (length,)})
        with self.entry(name, header.tell() + length * dtype.itemsize) as file:
            file.write(header.getvalue())
            for part in parts:
                file.write(np.ascontiguousarray(part, dtype).reshape(-1).view(np.uint8).data)

    def _put(self, name: str, data: bytes) -> None:
        with self.entry(name, len(data)) as file:
            file.write(data)


class Reader:
    def __init__(self, archive: zipfile.ZipFile, path: Path, token: Token) -> None:
        self._archive = archive
        self.path = path
        self.token = token

    def json(self, name: str) -> Any:
        data = self.data(name, _JSON_GROWTH)
        with _as_damage(f"{name} is not JSON"):
            value = json.loads(data)
            # JSON can spell half a character, which no file can hold.
            json.dumps(value, ensure_ascii=False).encode()
        return value

    def json_lines(self, name: str) -> Iterator[Any]:
        """A line at a time, so that a long file neither holds up other threads nor ignores Cancel."""
        for line in io.BytesIO(self.data(name, _JSON_GROWTH)):
            self.token.check()
            with _as_damage(f"{name} is not JSON"):
                value = json.loads(line)
            yield value

    def indices(self, name: str, limit: int) -> np.ndarray:
        """A row of whole numbers, from 0 to below `limit`."""
        array = self._array(name, ("|u1", "<u2", "<u4"))
        require(int(array.max(initial=0)) < limit, f"{name} is out of range")
        return array

    def reals(self, name: str) -> np.ndarray:
        return self._array(name, ("<f8",))

    def data(self, name: str, growth: float = 2) -> bytes:
        """`growth` is the memory that each byte is going to take."""
        require(name in self._archive.namelist(), f"{name} is missing")
        entry = self._archive.getinfo(name)
        is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        is_possible = entry.file_size <= max(_LARGEST_PACKED, _MOST_GROWTH * self.path.stat().st_size)
        require(is_plain and is_possible, f"{name} is corrupt")
        check_unpacked(self.path.name, entry.file_size)
        require_memory(growth * entry.file_size, f"Opening {self.path.name}")
        unpacked = io.BytesIO()
        with _as_damage(f"{name} is corrupt"), self._archive.open(entry) as packed:
            while chunk := packed.read(_CHUNK_BYTES):
                self.token.check()
                unpacked.write(chunk)
        return unpacked.getvalue()

    def _array(self, name: str, dtypes: tuple[str, ...]) -> np.ndarray:
        """Not `numpy.load`, which allocates whatever the header asks for."""
        data = self.data(name)
        header = io.BytesIO(data)
        with _as_damage(f"{name} is not an array"):
            npy.read_magic(header)
            shape, _, dtype = npy.read_array_header_1_0(header)
        require(len(shape) == 1 and dtype.str in dtypes, f"{name} has the wrong type")
        require(shape[0] * dtype.itemsize == len(data) - header.tell(), f"{name} has the wrong length")
        # A copy is aligned and writable like any other array, so kernels need not be compiled again for it.
        return np.frombuffer(data, dtype, offset=header.tell()).copy()


@contextmanager
def writing(path: Path, token: Token | None) -> Iterator[Writer]:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", compresslevel=1) as archive:
        yield Writer(archive, token or Token())


@contextmanager
def reading(path: Path, token: Token | None) -> Iterator[Reader]:
    with access_reported(path), path.open("rb") as file:
        with _as_damage("it is not a complete archive"):
            archive = zipfile.ZipFile(file)
        yield Reader(archive, path, token or Token())


@contextmanager
def _as_damage(what: str) -> Iterator[None]:
    """zipfile, zlib, json and numpy meet bad content with errors of every type."""
    try:
        yield
    except (Cancelled, MemoryError):
        raise
    except Exception as error:
        raise Damaged(what) from error
