import datetime
import errno
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from kmeans_gui.errors import Cancelled, FileError, LimitError
from kmeans_gui.progress import Token
from kmeans_gui.tables.export import AddedColumn, clipboard_text, export_table
from kmeans_gui.tables.reading import read_table, table_from_columns
from kmeans_gui.tables.roles import propose

FORMATS = ["out.csv", "out.tsv", "out.xlsx", "out.parquet"]
IDS = ["007", "1E5", "NA", "12345678901234567891"]
CODED = "id,zip,x\n" + "".join(f"{code},0228{n},{n}.50\n" for n, code in enumerate(IDS))


@pytest.fixture
def export(tmp_path):
    """Export with every row in cluster 1, unless told otherwise."""

    def write(table, name="out.csv", rows=None, added=None, **options):
        rows = np.arange(table.n_rows) if rows is None else np.array(rows)
        added = added or [AddedColumn("cluster", np.ones(len(rows), np.int32))]
        export_table(table, rows, added, tmp_path / name, **options)
        return tmp_path / name

    return write


def sheet_rows(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]


def test_every_row_is_exported_in_order_and_an_unused_one_has_no_cluster(read, export):
    table = read("name,x\na,0\nb,\nc,2\nd,10\ne,12\n")
    labels = {"rows": [0, 2, 3, 4], "added": [AddedColumn("cluster", np.array([1, 1, 2, 2]))]}
    assert export(table, **labels).read_text() == "name,x,cluster\na,0,1\nb,,\nc,2,1\nd,10,2\ne,12,2\n"
    alone = pd.read_csv(export(table, **labels, only_added=True))
    assert alone["cluster"].fillna(0).tolist() == [1, 0, 1, 2, 2]


def test_cells_are_exported_character_for_character(read, export):
    assert export(read(CODED)).read_text() == CODED.replace("0\n", "0,1\n").replace("x\n", "x,cluster\n")


def test_codes_stay_text_and_numbers_are_numbers_in_typed_formats(read, export):
    expected = [[code, f"0228{n}", n + 0.5, 1] for n, code in enumerate(IDS)]
    assert sheet_rows(export(read(CODED), "out.xlsx"))[1:] == expected
    assert list(map(list, pl.read_parquet(export(read(CODED), "out.parquet")).rows())) == expected


def test_an_identifier_is_a_number_only_if_it_is_all_digits(read, export):
    table = read("id,order no\n1E5,1\n2,2\n")
    assert sheet_rows(export(table, "out.xlsx"))[1:] == [["1E5", 1, 1], ["2", 2, 1]]


def test_money_and_percentages_are_numbers_that_show_their_sign(read, export):
    row = openpyxl.load_workbook(export(read('a,b\n"$1,200",3.1%\n'), "out.xlsx")).active[2]
    assert [(cell.value, cell.number_format) for cell in row[:2]] == [
        (1200, '"$"General'),
        (3.1, 'General" %"'),
    ]


def test_an_unreadable_cell_survives_in_typed_formats(read, export):
    table = read("x\n1\n2\nunknown\n4\n5\n")
    assert [row[0] for row in sheet_rows(export(table, "out.xlsx"))] == ["x", 1, 2, "unknown", 4, 5]
    assert pl.read_parquet(export(table, "out.parquet"))["x"][2] == "unknown"


def test_a_workbook_keeps_its_dates(tmp_path, export):
    days = [datetime.datetime(2020, 1, 2), datetime.datetime(2021, 3, 4)]
    pd.DataFrame({"day": days, "x": [0.1 + 0.2, 5.0]}).to_excel(tmp_path / "in.xlsx", index=False)
    table = read_table(tmp_path / "in.xlsx")
    assert sheet_rows(export(table, "out.xlsx"))[1:] == [[days[0], 0.3, 1], [days[1], 5, 1]]
    assert export(table).read_text() == "day,x,cluster\n2020-01-02,0.3,1\n2021-03-04,5,1\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 2.50\n3 4\n", "column 1,column 2,d\n1,2.50,0.5\n3,4,\n"),
        ('"",x \na,2.5\nb,4\n', ",x ,d\na,2.5,0.5\nb,4,\n"),
        ("x;y\n1;2.5\n3;4\n", "x;y;d\n1;2.5;0.5\n3;4;\n"),
        ("x\ty\n1\t2,5\n3\t4\n", "x;y;d\n1;2,5;0,5\n3;4;\n"),
        ("ID,y\n1,2\n3,4\n", '"ID",y,d\n1,2,0.5\n3,4,\n'),
        ("x,y\n1,a\n3,é\n", "\ufeffx,y,d\n1,a,0.5\n3,é,\n"),
    ],
)
def test_a_csv_file_opens_rightly_where_its_source_did(read, export, source, expected):
    path = export(read(source), added=[AddedColumn("d", np.array([0.5, np.nan]))])
    assert path.read_bytes().decode() == expected


def test_the_centres_follow_the_notation_of_the_source(read, export):
    centres = table_from_columns("centres", {"x": np.array([1.5, 11])})
    assert export(centres, like=read("a;x\nb;2,5\n")).read_text() == "x;cluster\n1,5;1\n11;1\n"


def test_text_that_would_run_as_a_formula_stays_text(read, export):
    texts = ["=1+1", "@SUM(1)", "+A1", "-2+3", " =1", "-5", "-", "-$5", "<r><t>x</t></r>", "{=1}"]
    table = read("=name,x\n" + "".join(f"{text},-5\n" for text in texts))
    added = [AddedColumn("cluster_name", np.zeros(len(texts), int), ("=2",))]
    guarded = [f"'{text}" for text in texts[:5]] + texts[5:]
    expected = "'=name,x,cluster_name\n" + "".join(f"{text},-5,'=2\n" for text in guarded)
    assert export(table, added=added).read_text() == expected
    assert clipboard_text(table, np.arange(len(texts)), added) == expected.replace(",", "\t")
    sheet = openpyxl.load_workbook(export(table, "out.xlsx", added=added)).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (text, "s") for text in ["=name", *texts]
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_reopens_with_the_same_features_however_often(read, export, name):
    table = read("distance,x\n" + "".join(f"{n * n}.5,{n % 7}\n" for n in range(20)))
    added = [
        AddedColumn(name, np.arange(20) % 9) for name in ("cluster", "cluster_name", "distance", "silhouette")
    ]
    for round_ in "ab":
        table = read_table(export(table, round_ + name, added=added))
        assert propose(table).selection.features == ("distance", "x")
    assert [column.name for column in table.columns[-4:]] == [
        "cluster_2",
        "cluster_name_2",
        "distance_3",
        "silhouette_2",
    ]


def test_chosen_rows_are_copied_in_their_order(read):
    table = read("x,y\n1,a\n2,b\n3,c\n").take(np.array([2, 0]))
    assert (
        clipboard_text(table, np.array([1]), [AddedColumn("k", np.array([7]))])
        == "x\ty\tk\n3\tc\t\n1\ta\t7\n"
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [("table.csv", "never overwritten"), ("no/out.csv", "Cannot write"), ("out.xls", "xlsx")],
)
def test_a_bad_target_is_refused(read, export, name, words):
    table = read(CODED)
    with pytest.raises(FileError, match=words):
        export(table, name)
    assert table.source.read_text() == CODED


@pytest.mark.parametrize(
    ("columns", "words"),
    [({"x": np.zeros(1_048_576)}, "1,048,575 rows"), ({"x": ["a" * 32_768]}, "32,767 characters")],
)
def test_what_excel_cannot_hold_is_refused_rather_than_cut(export, tmp_path, columns, words):
    with pytest.raises(LimitError, match=words):
        export(table_from_columns("table", columns), "out.xlsx")
    assert not list(tmp_path.iterdir())


class FullDisk(io.BytesIO):
    def write(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("name", FORMATS)
def test_a_full_disk_or_a_stop_leaves_the_old_file_and_nothing_else(
    read, export, tmp_path, monkeypatch, name
):
    table = read(CODED)
    (tmp_path / name).write_text("old")
    stopped = Token()
    stopped.cancel()
    with pytest.raises(Cancelled):
        export(table, name, token=stopped)
    real_open = Path.open
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, mode="r", *rest, **options: (
            FullDisk() if mode == "wb" else real_open(path, mode, *rest, **options)
        ),
    )
    with pytest.raises(FileError, match="No space left"):
        export(table, name)
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, "table.csv"]
    assert (tmp_path / name).read_text() == "old"
