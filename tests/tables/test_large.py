"""Files of many chunks, made small by shrinking the chunks; and the limits."""

import gzip
import io
import tempfile
import threading

import numpy as np
import polars as pl
import pytest

from kmeans_gui import limits
from kmeans_gui.errors import Cancelled, LimitError, ReadError
from kmeans_gui.progress import Token
from kmeans_gui.tables import arff, delimited, splitting
from kmeans_gui.tables.dialect import Dialect
from kmeans_gui.tables.export import clipboard_text
from kmeans_gui.tables.parking import ParkedBlock
from kmeans_gui.tables.reading import read_table

ROWS = [
    ["note", "x", "y"],
    *([f"é\n{n}" if n % 7 == 0 else f"r{n}", f"{n}.50", str(n % 11)] for n in range(400)),
]
TEXT = "".join(f'"{note}",{x},{y}\r\n' for note, x, y in ROWS)
FRAME = pl.DataFrame(np.random.default_rng(0).integers(9, size=(400, 3)))


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 331)
    monkeypatch.setattr(splitting, "HELD_BYTES", 1000)


def is_parked(table):
    return any(isinstance(block, ParkedBlock) for block in table.cells._blocks)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_parked_on_disk_reads_the_same_even_without_its_source(small_chunks, read, cells, encoding):
    table = read(TEXT.replace("\r\n", ",\r\n").encode(encoding))
    table.source.unlink()
    assert is_parked(table)
    assert cells(table) == ROWS
    assert table.text_at("x", np.array([399, 3, 200])) == ["399.50", "3.50", "200.50"]
    assert clipboard_text(table, np.arange(0), []).endswith('"é\n399"\t399.50\t3\n')


def test_text_stays_in_memory_if_the_disk_has_no_room(small_chunks, read, cells, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    table = read(TEXT)
    assert not is_parked(table)
    assert cells(table) == ROWS


def test_a_bad_line_far_down_is_named(small_chunks, read):
    line = TEXT[: TEXT.index('"r300"')].count("\n") + 1
    with pytest.raises(ReadError, match=f"Line {line} "):
        read(TEXT.replace("300.50,", ""))


def test_a_failed_reading_leaves_no_thread_even_while_its_error_is_kept(small_chunks, read):
    before = set(threading.enumerate())
    with pytest.raises(ReadError) as kept:
        read(TEXT.replace("300.50,", ""))
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive(), kept


def test_reading_reports_progress_and_can_be_stopped(small_chunks, read):
    class StopsHalfway(Token):
        def check(self):
            if (self.fraction or 0) > 0.3:
                raise Cancelled

    token = StopsHalfway()
    with pytest.raises(Cancelled):
        read_table(read(TEXT).source, token=token)
    assert token.fraction < 0.5


def test_a_long_arff_file_keeps_its_order_and_its_line_numbers(read, monkeypatch):
    monkeypatch.setattr(arff, "_CHUNK_BYTES", 100)
    rows = [f"{n},'a b'" if n % 50 == 0 else f"{n},c" for n in range(300)]
    text = "@relation r\n@attribute n real\n@attribute s string\n@data\n" + "\n".join(rows)
    assert read(text).numbers("n").tolist() == list(range(300))
    with pytest.raises(ReadError, match="Line 280 "):
        read(text.replace("275,c", "275"))


@pytest.mark.parametrize("head", [b"a,b\n1,2\n", b"@relation r\n"])
def test_a_file_that_would_unpack_past_the_limit_is_refused_from_its_first_part(read, head):
    comments = gzip.compress(b"%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%\n" * 2**19)
    with pytest.raises(LimitError, match="unpacks to more than 16 GB"):
        read(gzip.compress(head) + comments * 2000)


def test_quotes_that_never_close_cost_each_line_a_few_readings_at_most():
    class Counted(list):
        readings = 0

        def __getitem__(self, index):
            self.readings += 1
            return super().__getitem__(index)

    lines = Counted(['3","x\n'] * 1000)
    assert [record.cells for record in Dialect(",").records(lines)] == [['3"', '"x']] * 1000
    assert lines.readings < 10_000


WRITERS = {
    "csv": FRAME.write_csv,
    "gzip": lambda file: file.write(gzip.compress(FRAME.write_csv().encode())),
    "parquet": FRAME.write_parquet,
    "xlsx": FRAME.write_excel,
    "npy": lambda file: np.save(file, FRAME.to_numpy()),
    "arff": lambda file: file.write(
        b"@relation r\n" + b"@attribute a real\n" * 3 + b"@data\n" + b"1,2,3\n" * 400
    ),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_ROWS", 399, "399 rows"),
        ("MAX_COLUMNS", 2, "2 columns"),
        ("MAX_UNPACKED_BYTES", 1000, "unpack"),
        ("_ALWAYS_FITS", 0, "memory"),
    ],
)
def test_past_a_limit_every_format_is_refused(read, monkeypatch, write, limit, value, words):
    file = io.BytesIO()
    write(file)
    monkeypatch.setattr(limits, "available_memory", lambda: 100)
    assert read(file.getvalue()).n_rows == 400
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(LimitError, match=words):
        read(file.getvalue())
