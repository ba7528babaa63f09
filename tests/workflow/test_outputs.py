import pytest

from kmeans_gui.errors import FileError
from kmeans_gui.tables.reading import read_pasted, read_table
from kmeans_gui.workflow.outputs import centers_text, export_centers, export_labels, labels_text
from tests.workflow.results import result_of, sample


def test_an_earlier_cluster_column_is_kept_and_the_new_name_is_told(tmp_path):
    result = result_of(read_pasted("q,cluster\n0,2\n2,2\n10,1\n12,1\n"), 2)
    said = export_labels(result, tmp_path / "out.csv")
    header, first, *_ = (tmp_path / "out.csv").read_text().splitlines()
    assert (header.split(",")[:2], first) == (["q", "cluster"], "0,2,1")
    assert f"“{header.split(',')[2]}”" in said


def test_gaps_in_the_silhouette_column_are_told(tmp_path, monkeypatch):
    result, path = result_of(sample("iris")), tmp_path / "out.csv"
    assert "sample" not in export_labels(result, path, ["silhouette"])
    monkeypatch.setattr("kmeans_gui.analysis.silhouette.COLUMN_ROWS", 100)
    assert "only a sample" in export_labels(result, path, ["silhouette"])
    assert ",\n" in path.read_text()


def test_centres_follow_the_sources_notation_and_never_replace_it(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("a;b\n0,5;1\n1,0;2\n10,5;9\n11,0;8\n")
    result = result_of(read_table(source), 2).renamed(0, "=1+1")
    export_centers(result, tmp_path / "centres.csv")
    assert (tmp_path / "centres.csv").read_text().splitlines() == [
        "cluster;cluster_name;rows;a;b",
        "1;'=1+1;2;0,75;1,5",
        "2;Cluster 2;2;10,75;8,5",
    ]
    with pytest.raises(FileError, match="input file"):
        export_centers(result, source)


def test_the_clipboard_gets_cells_that_a_spreadsheet_can_paste():
    result = result_of(read_pasted("rows\n0\n2\n10\n12\n"), 2, {"features": ("rows",)})
    assert labels_text(result).splitlines() == ["rows\tcluster", "0\t1", "2\t1", "10\t2", "12\t2"]
    assert centers_text(result).splitlines() == ["cluster\trows_2\trows", "1\t2\t1", "2\t2\t11"]
