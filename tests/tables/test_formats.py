"""Encodings, packed files, typed formats, pasted cells and previews."""

import gzip
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

from kmeans_gui.errors import DataError, FileError, ReadError, SettingsError
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import preview, read_pasted, read_table
from kmeans_gui.tables.roles import propose

TEXT = "città,größe\nZoë,1.5\n€ 5 note,2\n"
ROWS = [["città", "größe"], ["Zoë", "1.5"], ["€ 5 note", "2"]]

ARFF = """% A comment, with 'a quote
@RELATION trees
@attribute 'trunk width' numeric
@attribute planted date "yyyy-MM-dd"
@attribute grade {1,2,3,4,5}
@attribute note string
@attribute kind {ash,
  'red oak'}
@data
1.5,2020-01-02,1,'it\\'s, tall',ash
% between rows
?, 2021-03-04 , 5, "x" ,'red oak' % after a row
{0 4, 1 2022-05-06, 3 y}
"""


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_usual_encodings_need_no_setting(read, cells, encoding, pack):
    assert cells(read(pack(TEXT.encode(encoding)))) == ROWS


def test_an_accent_far_into_a_file_is_decoded(read):
    assert read(("name,x\n" + "a,1\n" * 50_000 + "é,2\n").encode("cp1252")).text("name", -1) == ["é"]


@pytest.mark.parametrize("name", ["°C", "\u00a0x", "µg/m³ €", "é coding: cp1252"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_symbols_do_not_mislead_the_choice_of_encoding(read, name, encoding):
    assert read(f"{name},b\n1%,-2\n".encode(encoding)).columns[0].written_name == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_long_file_dense_with_other_scripts_is_decoded(read, encoding):
    table = read(("\ufeffname,x\n" + "北京😀é北京😀é,1\n" * 20_000).encode(encoding))
    assert table.text("name") == ["北京😀é北京😀é"] * 20_000


def test_another_encoding_can_be_named(read):
    assert read("имя,x\nя,1\n".encode("cp1251"), encoding="cp1251").text("имя") == ["я"]


def test_arff_gives_its_rows_and_its_class(read, cells):
    table = read(ARFF, "trees.ARFF")
    assert cells(table) == [
        ["trunk width", "planted", "grade", "note", "kind"],
        ["1.5", "2020-01-02", "1", "it's, tall", "ash"],
        ["?", "2021-03-04", "5", "x", "red oak"],
        ["4", "2022-05-06", "1", "y", "ash"],
    ]
    selection = propose(table).selection
    assert (selection.features, selection.reference) == (("trunk width",), "kind")


def test_orange_flags_give_the_roles(read):
    table = read(
        "x\tgrade\tlat\ty\nc\td\tc\tcontinuous\n\tclass\tmeta\t\n1.5\t7\t3.5\t2\n2\t9\t4.5\t6\n", "t.tab"
    )
    selection = propose(table).selection
    assert (table.n_rows, selection.features, selection.reference) == (2, ("x", "y"), "grade")


def test_a_measured_target_in_an_orange_file_is_never_clustered(read):
    table = read("x\tprice\nc\tc\n\tclass\n1.5\t7.5\n2\t9.25\n", "t.tab")
    assert propose(table).selection.features == ("x",)


def test_orange_prefixes_give_the_roles(read):
    selection = propose(read("C#x,mC#lat,cD#grade,S#1\n1.5,3.5,7,2\n2,4.5,9,6\n")).selection
    assert (selection.features, selection.reference) == (("C#x", "S#1"), "cD#grade")


def test_a_target_of_many_whole_numbers_is_no_reference(read):
    rows = "".join(f"{n * n}.5\t{n * 70}\n" for n in range(50))
    selection = propose(read("x\tprice\nc\tc\n\tclass\n" + rows, "t.tab")).selection
    assert (selection.features, selection.reference) == (("x",), None)


def test_declared_codes_are_clustered_where_there_is_no_measurement(read):
    selection = propose(read("fins\tlegs\ttype\nd\td\td\n\t\tclass\n1\t0\t1\n0\t4\t2\n", "t.tab")).selection
    assert (selection.features, selection.reference) == (("fins", "legs"), "type")


def test_in_arff_a_telling_name_beats_the_last_place(read):
    head = "@relation r\n@attribute species {a,b}\n@attribute x real\n@attribute sex {f,m}\n@data\n"
    assert propose(read(head + "a,1,f\nb,2,m\n")).selection.reference == "species"


def test_parquet_of_every_type_opens(tmp_path, cells):
    frame = pl.DataFrame({"x": [1.5, None], "n": [1, 7], "flag": [True, False], "list": [[1], []]})
    frame.with_columns(day=pl.date(2020, 1, 2), cost=pl.col("x").cast(pl.Decimal(5, 2))).write_parquet(
        tmp_path / "[a].pq"
    )
    table = read_table(tmp_path / "[a].pq")
    assert cells(table)[1] == ["1.5", "1", "true", "[1]", "2020-01-02", "1.50"]
    assert [column.mean for column in table.columns] == [1.5, 4, None, None, None, 1.5]


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "f2", "u1"])
def test_an_array_opens_as_rows_and_columns(read, cells, dtype):
    table = read(npy(np.asfortranarray([[1, 2], [3, 4]], dtype)), "a.npy")
    assert cells(table) == [["column 1", "column 2"], ["1", "2"], ["3", "4"]]


def test_a_record_array_keeps_its_names(read, cells):
    assert cells(read(npy(np.array([(b"a", 1.5)], "S1,f8")), "a.npy")) == [["f0", "f1"], ["a", "1.5"]]


def test_the_index_that_pandas_writes_is_no_feature(read):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3))).sample(frac=1, random_state=0)
    assert propose(read(frame.to_csv())).selection.features == ("0", "1", "2")


def test_pasted_cells_open(cells):
    assert cells(read_pasted(TEXT.replace(",", "\t"))) == ROWS


@pytest.mark.parametrize(
    ("content", "error", "words"),
    [
        (b"", DataError, "is empty"),
        (b" \n\n", DataError, "is empty"),
        (b"a,b\n", DataError, "no rows"),
        (bytes(range(256)) * 4, ReadError, "not utf-8 text"),
        (b"\0\1\2" * 99, ReadError, "not utf-8 text"),
        (b'[{"a": 1}]', DataError, "JSON"),
        (b"<!DOCTYPE html>\n<p>1,2</p>", DataError, "web page"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-12], ReadError, "damaged"),
        (b"PK\x03\x04 and no more", DataError, "damaged"),
        (b"PAR1\x15\x04 and no more", DataError, "damaged"),
        (npy(np.array([{}], object)), DataError, "damaged"),
        (npy(np.zeros((2, 2, 2))), DataError, "rows × columns"),
        (npy(np.zeros(2, complex)), DataError, "real numbers"),
        (ARFF.replace("1.5,", "").encode(), ReadError, "Line 10"),
        (ARFF.replace("{0 4", "{9 4").encode(), ReadError, "Line 13"),
        (ARFF.replace("{0 4", "{3 4").encode(), ReadError, "Line 13"),
        (npy(np.array(["a", "\ud800"])), DataError, "damaged"),
        (ARFF.replace("@data\n", "@data ").encode(), ReadError, "Line 9"),
        (ARFF.partition("@data")[0].encode(), ReadError, "no @data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_its_cause(read, content, error, words):
    with pytest.raises(error, match=words):
        read(content)


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(FileError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(FileError, match="a folder"):
        read_table(tmp_path)


def test_impossible_options_are_refused(read):
    with pytest.raises(ReadError, match="no encoding named"):
        read(TEXT, encoding="zip")
    with pytest.raises(ReadError, match="not ascii text"):
        read(TEXT, encoding="ascii")
    with pytest.raises(SettingsError, match="one character"):
        ReadOptions(separator="::")


def test_a_preview_shows_the_first_rows_without_reading_the_rest():
    shown = preview("a;b\n" + "x;1,5\n" * 200_000 + "broken;1;2\n", rows=3)
    assert (shown.names, shown.rows, shown.numeric) == (("a", "b"), [["x", "1,5"]] * 3, (False, True))
    assert (shown.options.separator, shown.options.decimal, shown.problem) == (";", ",", None)


def test_a_preview_of_a_broken_file_shows_its_lines_and_the_problem():
    shown = preview("a,b\n1,2\n3,4,5\n6,7\n")
    assert shown.rows[2] == ["3", "4", "5"]
    assert "Line 3" in shown.problem
