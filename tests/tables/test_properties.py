"""Whatever the cells and however they were saved, reading then exporting changes nothing."""

import csv
import io
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_gui.errors import StudioError
from kmeans_gui.tables.export import AddedColumn, clipboard_text, export_table
from kmeans_gui.tables.prepare import prepare
from kmeans_gui.tables.reading import read_pasted, read_table
from kmeans_gui.tables.roles import propose

NAMES = ["x", "note", "y"]
numbers = st.floats(-1e12, 1e12).map(repr) | st.integers(-999, 999).map(str)
tables = st.lists(st.tuples(numbers, st.text("ab ,;\t\n\r\"'é€#=|"), numbers), min_size=3, max_size=12)


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([NAMES, *rows])
    return text.getvalue()


def exported(table, folder, name):
    rows = np.arange(table.n_rows)
    export_table(table, rows, [AddedColumn("cluster", rows % 2 + 1)], Path(folder, name))
    return Path(folder, name)


@given(
    tables,
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_every_cell_comes_out_as_it_went_in(rows, separator, quoting, encoding):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.csv")
        source.write_bytes(saved(rows, delimiter=separator, quoting=quoting).encode(encoding))
        table = read_table(source)
        text = exported(table, folder, "out.csv").read_bytes().decode("utf-8-sig")
    written = list(csv.reader(io.StringIO(text, newline=""), delimiter=";" if separator == ";" else ","))
    guarded = [[x, "'" * note.lstrip().startswith("=") + note, y] for x, note, y in rows]
    assert [row[:-1] for row in written] == [NAMES, *guarded]
    assert table.numbers("x").tolist() == [float(row[0]) for row in rows]


@given(tables, st.sampled_from(["out.parquet", "out.xlsx"]))
def test_typed_exports_keep_every_value(rows, name):
    with tempfile.TemporaryDirectory() as folder:
        again = read_table(exported(read_pasted(saved(rows)), folder, name))
    assert again.numbers("y") == pytest.approx([float(row[2]) for row in rows], rel=2e-15, abs=1e-300)
    assert again.text("note") == [row[1] for row in rows]


@given(
    st.lists(
        st.sampled_from([*'019.,;-\t\n\n\r "#a', "NA", "Total", "2020", "@relation r\n", "@data\n"]),
        max_size=40,
    )
)
def test_any_text_is_either_explained_or_exported_whole(pieces):
    with suppress(StudioError):
        table = read_pasted("".join(pieces))
        prepared = prepare(table, propose(table).selection)
        assert np.isfinite(prepared.matrix).all()
        text = clipboard_text(table, prepared.rows, [AddedColumn("row", prepared.rows)])
        assert len(list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))) == table.n_rows + 1
