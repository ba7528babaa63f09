"""What views and project files ask of a table, and the samples."""

import io
import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris, load_wine

from kmeans_gui.errors import DataError
from kmeans_gui.tables.prepare import prepare
from kmeans_gui.tables.roles import propose
from kmeans_gui.tables.samples import GENERATED, REAL
from kmeans_gui.tables.storage import dump_table, load_table
from kmeans_gui.tables.table import CellState

MIXED = "Title\nname;x;x;lat\nb;1.200,5;2,5;1.5\nNA;;oops;2.5\nC;9;1;3\na;9;0,5;4\n"


def stored(table):
    file = io.BytesIO()
    return json.loads(json.dumps(dump_table(table, file))), file.getvalue()


@pytest.mark.parametrize(
    ("name", "ascending", "descending"),
    [("name", [3, 0, 2, 1], [2, 0, 3, 1]), ("x_2", [3, 2, 0, 1], [0, 2, 3, 1])],
)
def test_sorting_puts_missing_cells_last(read, name, ascending, descending):
    table = read(MIXED)
    assert (table.sort_order(name).tolist(), table.sort_order(name, True).tolist()) == (ascending, descending)


def test_cells_come_in_the_order_asked_for(read):
    table, rows = read(MIXED), np.array([3, 1, 3])
    assert table.text_at("name", rows) == ["a", "NA", "a"]
    assert table.states_at("name", rows).tolist() == [CellState.OK, CellState.MISSING, CellState.OK]
    assert table.text_at("name", rows[:0]) == []


def test_a_stored_table_comes_back_the_same(read, cells):
    table = read(MIXED)
    again = load_table(*stored(table))
    assert (cells(again), again.columns, again.options, again.notes) == (
        cells(table),
        table.columns,
        table.options,
        table.notes,
    )


@pytest.mark.parametrize("damage", [{"columns": []}, {"options": {"header": "x"}}, {"notes": 1}])
def test_a_damaged_description_is_refused(read, damage):
    description, data = stored(read(MIXED))
    with pytest.raises(DataError, match="damaged"):
        load_table(description | damage, data)


def prepared_sample(sample):
    table = sample.load()
    return prepare(table, propose(table).selection)


@pytest.mark.parametrize(
    ("sample", "load", "scale"), [(REAL[0], load_iris, "none"), (REAL[2], load_wine, "standard")]
)
def test_iris_and_the_wines_hold_the_published_values(sample, load, scale):
    prepared = prepared_sample(sample)
    assert_array_equal(
        np.column_stack([prepared.table.numbers(name) for name in prepared.selection.features]), load().data
    )
    assert_array_equal(prepared.reference.codes, load().target)
    assert prepared.encoding.scale == scale


def test_the_penguins_are_clustered_by_their_four_measurements():
    prepared = prepared_sample(REAL[1])
    assert (prepared.matrix.shape, prepared.reference.name, prepared.encoding.scale) == (
        (342, 4),
        "species",
        "standard",
    )


@pytest.mark.parametrize("sample", GENERATED, ids=lambda sample: sample.key)
def test_a_teaching_set_is_two_unscaled_columns_with_its_truth(sample):
    prepared = prepared_sample(sample)
    assert (prepared.encoding.names, prepared.encoding.scale) == (("x", "y"), "none")
    has_truth = sample.key not in ("noise", "four_points")
    assert (len(prepared.reference.classes) if prepared.reference else None) == (
        sample.n_clusters if has_truth else None
    )


def test_options_and_samples_import_nothing_heavy():
    script = "import sys; from kmeans_gui.tables import options, samples; print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
