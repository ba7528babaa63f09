import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from kmeans_gui.analysis.agreement import agreement
from kmeans_gui.analysis.matching import best_matching
from kmeans_gui.core.engine import fit
from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import Cancelled


def test_iris_against_its_species(iris):
    labels = fit(iris.data, Settings(3)).labels
    found = agreement(labels, 3, iris.target, 3)
    assert found.ari == pytest.approx(0.730238, abs=5e-7)
    assert found.counts.tolist() == [[0, 48, 14], [50, 0, 0], [0, 2, 36]]
    assert found.matched.tolist() == [1, 0, 2]
    assert found.accuracy == 134 / 150
    assert found.disagreeing(labels, iris.target).sum() == 16


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=1, max_size=30))
def test_scores_match_scikit_learn(pairs):
    labels, codes = np.array(pairs, np.int32).T
    found = agreement(labels, 5, codes, 3)
    assert found.ari == pytest.approx(adjusted_rand_score(codes, labels))
    assert found.nmi == pytest.approx(normalized_mutual_info_score(codes, labels), abs=1e-12)
    assert found.accuracy == pytest.approx(1 - found.disagreeing(labels, codes).mean())


def test_many_rows_do_not_overflow():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=600_000, dtype=np.int32)
    codes = np.where(random.random(len(labels)) < 0.8, labels, 0)
    assert agreement(labels, 3, codes, 3).ari == pytest.approx(adjusted_rand_score(codes, labels))


def test_rows_without_a_class_neither_count_nor_disagree():
    labels, codes = np.array([0, 0, 1, 1, 2]), np.array([1, -1, 0, 0, -1])
    found = agreement(labels, 3, codes, 3)
    assert (found.ari, found.accuracy, found.matched.tolist()) == (1, 1, [1, 0, -1])
    assert not found.disagreeing(labels, codes).any()
    assert agreement(labels, 3, np.full(5, -1), 0) is None


def test_the_best_match_is_not_the_greedy_one():
    assert best_matching(np.array([[10, 9], [8, 0]])).tolist() == [1, 0]


def assert_is_best(gains):
    columns = best_matching(gains)
    rows = np.flatnonzero(columns >= 0)
    assert len(set(columns[rows])) == len(rows) == min(gains.shape)
    assert gains[rows, columns[rows]].sum() == gains[linear_sum_assignment(gains, maximize=True)].sum()


@given(arrays(np.int64, array_shapes(min_dims=2, max_dims=2, max_side=8), elements=st.integers(0, 9)))
def test_small_matchings_equal_scipys(gains):
    assert_is_best(gains)


@pytest.mark.parametrize("shape", [(150, 150), (60, 200), (200, 60)])
@pytest.mark.parametrize("top", [3, 100_000])
def test_large_matchings_equal_scipys(shape, top):
    random = np.random.default_rng(0)
    assert_is_best(random.integers(top, size=shape) * random.integers(1, 5, size=shape[1]))


def test_matching_can_be_cancelled(cancelled):
    with pytest.raises(Cancelled):
        best_matching(np.eye(3), cancelled)
