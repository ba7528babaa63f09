"""A text file, compressed or not, as a stream of UTF-8 chunks of whole lines."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from kmeans_gui.errors import LimitError, ReadError
from kmeans_gui.tables.bounds import check_unpacked, forecast

LONGEST_ROW = 16 * 2**20
_TELLING_BYTES = 2**20
_LONGEST_RUN = 2**16
_ENCODINGS = {"utf_8": "utf-8", "utf_16": "utf-16", "cp1252": "windows-1252"}


class Text:
    def __init__(self, name: str, file: BinaryIO, encoding: str | None) -> None:
        self.name = name
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self._is_packed = file.read(2) == b"\x1f\x8b"
        self._encoding = encoding

    @property
    def encoding(self) -> str:
        return self._encoding or "utf-8"

    @property
    def fraction(self) -> float:
        """How much of the file has been read."""
        return max(self._file.tell(), 1) / max(self._size, 1)

    def chunks(self, size: int) -> Iterator[bytes]:
        """Read from the start. Every chunk ends with a line break."""
        rest = bytearray()
        for piece in self._as_utf8(size):
            # A last \r may be half of a \r\n.
            if cut := piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1:
                yield bytes(rest) + memoryview(piece)[:cut]
                rest.clear()
            rest += piece[cut:]
            if len(rest) > LONGEST_ROW:
                raise LimitError(
                    f"{self.name} has a line of over {LONGEST_ROW >> 20} MB. Put one row on each line."
                )
        if rest := rest.rstrip(b"\x1a"):  # the end-of-file mark of DOS programs
            yield bytes(rest) + b"\n"

    def _as_utf8(self, size: int) -> Iterator[bytes]:
        decoder = None
        for index, piece in enumerate(self._pieces(size)):
            # ASCII is UTF-8 already, and says nothing of the encoding.
            if self._encoding or not piece.isascii():
                self._encoding = self._encoding or _encoding_of(piece)
                decoder = decoder or _decoder(self._encoding)
                try:
                    text = decoder.decode(piece, final=not piece)
                    piece = (text if index else text.lstrip("\ufeff")).encode()
                except UnicodeError as error:
                    raise not_text(self.name, self._encoding) from error
            yield piece

    def _pieces(self, size: int) -> Iterator[bytes]:
        """The unpacked bytes, ending with an empty piece."""
        try:
            check_unpacked(self.name, self._size)
            self._file.seek(0)
            stream = gzip.GzipFile(fileobj=self._file) if self._is_packed else self._file
            while piece := stream.read(size):
                done = stream.tell()
                check_unpacked(self.name, forecast(done, self.fraction) if done > _TELLING_BYTES else done)
                # In every encoding in question, two ASCII bytes end a character.
                end = piece[-2:]
                while not end[-2:].isascii() and len(end) < _LONGEST_RUN and (more := stream.read(2)):
                    end += more
                yield piece + end[2:]
            yield b""
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ReadError(
                f"{self.name} is a damaged or incomplete gzip file. Get a new copy of it."
            ) from error


def not_text(name: str, encoding: str) -> ReadError:
    return ReadError(
        f"{name} is not {encoding} text throughout. Name its encoding in the import options, or save the "
        "table as CSV or xlsx."
    )


def _encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes  # slow to import, and most tables are ASCII

    # A table is not prose, so the library is kept from judging how it reads.
    match = from_bytes(
        data, cp_isolation=list(_ENCODINGS), steps=1, chunk_size=1, threshold=99, preemptive_behaviour=False
    ).best()
    return _ENCODINGS[match.encoding if match else "utf_8"]


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, such as zip
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError) as error:
        raise ReadError(
            f"There is no encoding named {encoding!r}. Try utf-8, utf-16 or windows-1252."
        ) from error
