import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeans_gui.errors import DataError, SettingsError
from kmeans_gui.tables.encoding import Encoding
from kmeans_gui.tables.options import Selection
from kmeans_gui.tables.prepare import prepare
from kmeans_gui.tables.reading import table_from_columns
from kmeans_gui.tables.roles import propose

Q = np.array([0, 2, 10, 12])
GAPS = "x,y,kind\n0,1,g10\n,5,g2\n2,3,\n,,g7\n10,8,g9\n"


def automatic(**columns):
    return prepare(table_from_columns("table", columns), Selection(tuple(columns)))


def test_auto_standardises_columns_in_different_units_and_says_why():
    prepared = automatic(metres=Q / 10, grams=Q[::-1] * 100)
    assert_allclose(prepared.matrix.std(axis=0), 1)
    assert_allclose(prepared.matrix.mean(axis=0), 0, atol=1e-15)
    assert "“grams” varies 1,000 times" in prepared.scale_reason


def test_auto_leaves_blobs_side_by_side_in_one_unit_alone():
    x, y = np.random.default_rng(0).normal(size=(2, 400))
    x += np.repeat([0, 12, 24, 36], 100)
    assert x.std() > 10 * y.std()
    assert_array_equal(automatic(x=x, y=y).matrix, np.column_stack([x, y]))


def test_a_nearly_constant_column_does_not_bring_on_scaling():
    x, y = np.random.default_rng(0).normal(size=(2, 400))
    assert automatic(x=x, y=y, rare=np.eye(400)[0] / 100).encoding.scale == "none"


@pytest.mark.parametrize("unit", [1, 1e-12, 1e-200, 1e140])
@pytest.mark.parametrize(("scale", "expected"), [("standard", (Q - 6) / 26**0.5), ("minmax", Q / 12)])
def test_scaling_works_at_any_magnitude_and_centres_return_to_the_units(unit, scale, expected):
    prepared = prepare(table_from_columns("q", {"q": Q * unit}), Selection(("q",), scale=scale))
    assert_allclose(prepared.matrix[:, 0], expected)
    centres = prepared.matrix.reshape(2, 2, 1).mean(axis=1)
    assert_allclose(prepared.encoding.to_units(centres), [[unit], [11 * unit]])
    assert_allclose(prepared.encoding.from_units([[unit], [11 * unit]]), centres)


def test_rows_with_missing_cells_are_left_out_and_counted(read):
    prepared = prepare(read(GAPS), Selection(("y", "x"), "kind"))
    assert_array_equal(prepared.matrix, [[1, 0], [3, 2], [8, 10]])
    assert_array_equal(prepared.rows, [0, 2, 4])
    assert prepared.notes == ("Left out 2 rows with missing cells: row 2, 4",)
    assert (prepared.reference.classes, prepared.reference.codes.tolist()) == (("g9", "g10"), [1, -1, 0])


def test_the_median_fills_cells_but_never_a_whole_row(read):
    prepared = prepare(read(GAPS), Selection(("x", "y"), missing="median"))
    assert_array_equal(prepared.matrix, [[0, 1], [2, 5], [2, 3], [10, 8]])
    assert "Filled 1 missing cell" in prepared.notes[1]


def test_a_category_is_one_hot_and_unscaled(read):
    prepared = prepare(read("x,isle\n0,b\n2,a\n10, b\n12,b\n5,\n"), Selection(("x", "isle"), scale="minmax"))
    assert prepared.encoding.names == ("x", "isle = a", "isle = b")
    assert_array_equal(prepared.encoding.is_share, [False, True, True])
    assert_array_equal(prepared.matrix[:, 1:], [[0, 1], [1, 0], [0, 1], [0, 1]])


def test_new_rows_match_by_name_and_get_the_stored_scaling_and_medians(read):
    table = read("z,a,isle\n0,100,p\n2,100,p\n10,500,q\n12,500,p\n")
    fitted = prepare(table, Selection(("a", "z", "isle"), scale="minmax", missing="median")).encoding
    encoding = Encoding.from_json(json.loads(json.dumps(fitted.to_json())))
    matrix, _ = encoding.encode(read("isle,z,a\nnew,3,120\n,,500\n"))
    assert_allclose(matrix, [[0.05, 0.25, 0, 0], [1, 0.5, 1, 0]])
    with pytest.raises(DataError, match="no column “z”"):
        encoding.encode(read("a,isle\n1,p\n"))
    with pytest.raises(DataError, match="damaged"):
        Encoding.from_json(fitted.to_json() | {"spread": [1, 0, 1, 1]})


@pytest.mark.parametrize(
    ("selection", "error", "words"),
    [
        (Selection(()), DataError, "Choose the columns"),
        (Selection(("Widht",)), DataError, "Did you mean “width”"),
        (Selection(("width", "depth")), DataError, "Every row"),
        (Selection(("void",)), DataError, "is empty"),
        (Selection(("name",)), DataError, "too many different"),
        (Selection(("width",), "depth"), DataError, "cannot be the reference"),
        (Selection(("width",), "width"), SettingsError, "both"),
    ],
)
def test_an_impossible_selection_is_explained(read, selection, error, words):
    table = read("name,width,depth,void\n" + "".join(f"a{n},{n}.5,,\nb{n},,{n}.5,\n" for n in range(30)))
    with pytest.raises(error, match=words):
        prepare(table, selection)


def test_a_table_without_numbers_is_explained(read):
    table = read("colour,shape\nred,round\nblue,flat\n")
    with pytest.raises(DataError, match="no column of numbers"):
        prepare(table, propose(table).selection)
