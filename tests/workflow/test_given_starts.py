import numpy as np
import pytest

from kmeans_gui.errors import DataError, SettingsError
from kmeans_gui.tables.reading import read_pasted
from kmeans_gui.workflow.given_starts import read_centers
from tests.workflow.results import result_of

CELLS = "q,kind,code\n0,g10,4\n,g10,\n2,g10,4\n10,g9,2\n12,g9,2\n"
Q = {"features": ("q",), "reference": None, "scale": "standard"}


def started(**start):
    return result_of(read_pasted(CELLS), 2, Q, **start)


def test_centres_are_given_in_the_files_units_and_keep_their_order():
    result = started(centers=((12,), (0,)))
    seed = result.fit.starts[0].steps[0]
    np.testing.assert_allclose(result.prepared.encoding.to_units(seed.centers), [[12], [0]], atol=1e-12)
    assert result.fit.labels.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("column", ["kind", "code"])
def test_a_class_column_gives_the_groups_in_its_natural_order(column):
    assert started(labels=column).fit.labels.tolist() == [1, 1, 0, 0]


def test_a_file_has_a_label_for_every_row_even_one_left_out(tmp_path):
    (tmp_path / "start.txt").write_text("2\n1\n2\n1\n1\n")
    assert started(labels=str(tmp_path / "start.txt")).fit.labels.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ("1 2 1", "3 labels"),
        ("1 1 0 1 1", "counted from 1"),
        ("1 1 1.5 2 2", "Row 3"),
        ("1 1 1 NA 2", "Row 4"),
        ("1 1 2 3 3", "3 groups"),
    ],
)
def test_labels_that_do_not_fit_are_refused(tmp_path, labels, words):
    (tmp_path / "start.txt").write_text(labels.replace(" ", "\n"))
    with pytest.raises(SettingsError, match=words):
        started(labels=str(tmp_path / "start.txt"))


@pytest.mark.parametrize("text", ["b,a\n2,1\n4,3\n", "1,2\n3,4\n", "name,x,y\nlow,1,2\nhigh,3,4\n"])
def test_a_file_of_centres_matches_by_name_or_else_by_position(tmp_path, text):
    (tmp_path / "start.csv").write_text(text)
    assert read_centers(str(tmp_path / "start.csv"), ("a", "b")) == ((1, 2), (3, 4))


def test_a_file_of_centres_that_lacks_one_name_is_not_read_by_position(tmp_path):
    (tmp_path / "start.csv").write_text("b,c\n2,1\n4,3\n")
    with pytest.raises(DataError, match="no column “a”"):
        read_centers(str(tmp_path / "start.csv"), ("a", "b"))


def test_centres_written_out_may_be_longer_than_any_file_name():
    assert read_centers(";".join(["-1.5,2e3"] * 1000), ("a", "b")) == ((-1.5, 2000),) * 1000
