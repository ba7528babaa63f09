import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import f_oneway

from kmeans_gui.analysis.profiles import describe, profiles
from kmeans_gui.errors import Cancelled


def described(matrix, groups, names, k=None):
    matrix, groups = np.array(matrix, float).reshape(len(groups), -1), np.array(groups)
    return describe(profiles(matrix, groups, k or groups.max() + 1), names, [" = " in name for name in names])


def test_profiles_match_an_analysis_of_variance(blobs):
    matrix, labels = blobs([9000, 20_000, 7], d=6, apart=1)
    found = profiles(matrix, labels, 3)
    parts = [matrix[labels == group] for group in range(3)]
    means = np.array([part.mean(axis=0) for part in parts])
    between = f_oneway(*parts).statistic * 2
    assert_allclose(found.means, means)
    assert_allclose(found.z, (means - matrix.mean(axis=0)) / matrix.std(axis=0))
    assert_allclose(found.separation, between / (between + len(matrix) - 3))
    assert_array_equal(found.ranking, np.argsort(-between))


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1.7e9), (1e-12, 0)])
def test_units_and_origin_change_nothing(q, scale, offset):
    found = profiles(q * scale + offset, np.array([0, 0, 1, 1]), 2)
    assert_allclose(found.separation, [100 / 104])
    assert_allclose(found.overall_std, [26**0.5 * scale])


def test_ignored_rows_empty_groups_and_constant_columns():
    matrix = np.array([[9, 1e9], [0.1, 0], [0.1, 2], [0.1, 10]])
    found = profiles(matrix, np.array([-1, 0, 0, 2]), 3)
    assert found.sizes.tolist() == [2, 0, 1]
    assert_allclose(found.means, [[0.1, 1], [np.nan, np.nan], [0.1, 10]])
    assert_allclose(found.overall_mean, [0.1, 4])
    assert not found.z[1].any()
    assert (found.separation[0], found.ranking.tolist()) == (0, [1, 0])


def test_no_row_has_a_group(q):
    assert described(q, [-1] * 4, ["x"], k=2) == ("no rows", "no rows")


def test_profiles_can_be_cancelled(q, cancelled):
    with pytest.raises(Cancelled):
        profiles(q, np.zeros(4, np.int32), 1, cancelled)


def test_the_species_of_iris_in_words(iris):
    assert described(iris.data, iris.target, [name.removesuffix(" (cm)") for name in iris.feature_names]) == (
        "low petal length, low petal width, low sepal length",
        "low sepal width",
        "high petal width, high petal length, high sepal length",
    )


def test_average_single_and_empty_groups(q):
    assert described([0, 5, 10], [0, 1, 2], ["age"]) == ("low age", "average age", "high age")
    assert described([[0, 0], [5, 5], [10, 10]], [0, 1, 2], "ab")[1] == "close to the average in every column"
    assert described(q, [0] * 4, ["x"], k=2) == ("all the rows", "no rows")


def test_many_groups_on_one_column_are_told_apart():
    lines = described(np.arange(30), np.arange(30), ["x"])
    assert len(set(lines)) == 30
    assert [lines[i] for i in (0, 1, 10, 27, 29)] == [
        "lowest x",
        "2nd lowest x",
        "11th lowest x",
        "3rd highest x",
        "highest x",
    ]


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (-0.7, 1.4)])
def test_categories_say_what_a_group_is_however_they_are_scaled(no, yes):
    islands = [0] * 10 + [1] * 8 + [2] * 2 + [2] * 4 + [1] * 3 + [0] * 3
    matrix = np.where(np.eye(3)[islands], yes, no)
    assert described(matrix, np.repeat([0, 1, 2], 10), [f"island = {name}" for name in "ABC"]) == (
        "island = A",
        "mostly island = B",
        "more often island = C",
    )


def test_a_lone_yes_no_column():
    assert described([1, 1, 0, 0], [0, 0, 1, 1], ["smoker = yes"]) == ("smoker = yes", "never smoker = yes")


def test_fifty_long_names_still_give_a_short_line(blobs):
    matrix, labels = blobs([10] * 3, d=50)
    lines = described(
        matrix, labels, [f"a rather long name for a measurement, number {i}" for i in range(50)]
    )
    assert [line.count("measurement") for line in lines] == [1, 1, 1]


def test_what_the_window_needs_at_start_loads_no_compiler():
    modules = ", ".join(f"kmeans_gui.analysis.{name}" for name in ("projection", "agreement", "profiles"))
    code = f"import sys, {modules}; sys.exit(bool({{'numba', 'polars', 'scipy'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
