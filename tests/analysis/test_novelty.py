import numpy as np
import pytest

from kmeans_gui.analysis.novelty import far_limits, far_rows
from kmeans_gui.core.engine import fit
from kmeans_gui.core.settings import METRICS, Settings


def flagged(known, k, new, metric="euclidean"):
    known, new = (np.array(rows, float).reshape(len(rows), -1) for rows in (known, new))
    result = fit(known, Settings(k, metric))
    limits = far_limits(result.model.distances(known, result.labels), result.labels, k, result.model)
    labels = result.model.predict(new)
    return far_rows(new, labels, result.model.distances(new, labels), result.model, limits)


@pytest.mark.parametrize("metric", METRICS)
def test_no_iris_is_far_but_one_typed_in_millimetres_is(iris, metric):
    far = flagged(iris.data, 3, [*iris.data, iris.data[0] * 10], metric)
    assert np.flatnonzero(far).tolist() == [150]


@pytest.mark.parametrize("d", [1, 2, 10, 300])
@pytest.mark.parametrize(("size", "most"), [(5, 0.05), (30, 0.01), (1000, 0.002)])
def test_rows_like_the_known_ones_are_seldom_flagged(d, size, most):
    random = np.random.default_rng(0)
    centers = np.arange(8)[:, None] * np.full(d, 100)
    known, new = (centers.repeat(n, axis=0) + random.normal(size=(8 * n, d)) for n in (size, 500))
    assert flagged(known, 8, new).mean() < most
    assert flagged(known, 8, new + 30).all()


@pytest.mark.parametrize("scale", [1, 1e-12])
def test_pairs_allow_some_room(q, scale):
    assert flagged(q * scale, 2, np.array([-1, 3, 6, 40]) * scale).tolist() == [False, False, True, True]


@pytest.mark.parametrize("copies", [1, 300])
def test_a_cluster_without_spread_borrows_the_others_reach(copies):
    known = [*np.linspace(-1, 1, 50), *[100.1] * copies]
    assert flagged(known, 2, [100.1, 101, 110]).tolist() == [False, False, True]


def test_when_no_cluster_has_spread_the_gaps_between_them_give_the_scale():
    assert flagged([0.1, 0.1, 0.1, 8.1, 8.1], 2, [0.1, 1, 4, 50]).tolist() == [False, False, True, True]
    assert flagged([7], 1, [7, 8]).tolist() == [False, True]


def test_one_known_outlier_does_not_hide_new_ones():
    assert flagged([*np.linspace(-1, 1, 500), 60], 1, [1.2, 30]).tolist() == [False, True]


def test_a_row_within_reach_of_a_wide_cluster_is_not_far_though_a_tight_one_is_nearer():
    known = [*np.linspace(-0.1, 0.1, 200), *np.linspace(12, 28, 200)]
    assert flagged(known, 2, [8, -8]).tolist() == [False, True]
