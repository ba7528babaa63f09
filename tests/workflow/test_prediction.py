import numpy as np
import pytest

from kmeans_gui.core.settings import METRICS
from kmeans_gui.errors import DataError
from kmeans_gui.tables.reading import read_pasted
from kmeans_gui.workflow.prediction import findings, predict, typed_fields, typed_table
from tests.workflow.results import result_of, sample


@pytest.mark.parametrize("metric", METRICS)
def test_the_fitted_rows_get_their_own_clusters_again(metric):
    result = result_of(sample("penguins"), metric=metric)
    prediction = predict(result, sample("penguins"))
    np.testing.assert_array_equal(prediction.labels, result.fit.labels)
    np.testing.assert_array_equal(prediction.rows, result.prepared.rows)
    assert prediction.is_far.mean() < 0.01


def test_a_gap_is_filled_with_the_median_of_the_fitted_rows():
    result = result_of(
        read_pasted("a,b\n0,0\n2,2\n10,10\n12,12\n"), 2, {"missing": "median", "scale": "none"}
    )
    prediction = predict(result, read_pasted("a,b\n,9\n100,100\n"))
    assert prediction.matrix.tolist() == [[6, 9], [100, 100]]
    assert findings(result, prediction)[1:] == [
        "Row 2 is far from every cluster.",
        "Filled 1 missing cell with what is typical of the clustered rows.",
    ]


def test_a_category_never_seen_is_told():
    result = result_of(sample("penguins"), choose={"features": ("island", "body_mass_g")})
    prediction = predict(result, read_pasted("island,body_mass_g\nDream,3500\nCrete,3600\n"))
    assert prediction.notes == ("“island” has a category that the clusters have not seen, in 1 row.",)


def test_a_typed_row_has_numbers_and_categories():
    result = result_of(sample("penguins"), choose={"features": ("island", "body_mass_g"), "scale": "none"})
    assert typed_fields(result) == {"island": ("Biscoe", "Dream", "Torgersen"), "body_mass_g": "4202"}
    prediction = predict(result, typed_table(result, {"island": "Dream", "body_mass_g": " 3500 "}))
    assert prediction.matrix.tolist() == [[0, 1, 0, 3500]]


@pytest.mark.parametrize("text", ["", "1,200", "nan", "inf", "1e200", "five"])
def test_a_typed_number_is_never_guessed_at(text):
    result = result_of(read_pasted("q\n0\n2\n10\n12\n"), 2)
    with pytest.raises(DataError, match="“q” needs a number"):
        typed_table(result, {"q": text})


def test_a_table_with_decimal_commas_takes_them_typed_too():
    result = result_of(read_pasted("a;b\n0,5;1\n1,5;2\n10,5;9\n"), 2, {"features": ("a",)})
    assert typed_table(result, {"a": "1,25"}).numbers("a").tolist() == [1.25]
