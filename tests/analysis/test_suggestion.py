import numpy as np
import pytest
from sklearn.datasets import load_wine, make_blobs, make_circles

from kmeans_gui.analysis.elbow import Elbow
from kmeans_gui.analysis.suggestion import SweepPoint, suggest
from kmeans_gui.analysis.sweep import sweep
from kmeans_gui.core.settings import Settings


def suggestion(matrix, ks=range(2, 9), metric="euclidean"):
    return sweep(matrix, ks, Settings(metric=metric)).suggestion


def around(centers):
    return make_blobs(60 * len(centers), centers=centers, random_state=0)[0]


GRID = around([[12 * x, 12 * y] for x in range(4) for y in range(3)])


def test_iris_has_three_and_the_case_for_two_is_told(iris):
    found = suggestion(iris.data)
    assert found.k == 3
    assert "bends at 3" in found.reason and "0.55" in found.reason
    assert found.caution == "The criteria disagree: the silhouette and Davies-Bouldin prefer 2."


def test_standardised_wines_have_three_by_every_criterion():
    wines = load_wine().data
    found = suggestion((wines - wines.mean(axis=0)) / wines.std(axis=0))
    assert (found.k, found.caution, [k for _, k in found.picks]) == (3, None, [3] * 4)


@pytest.mark.parametrize("k", [2, 3, 5, 7])
def test_clear_blobs_are_counted_without_a_caution(k):
    found = suggestion(around(15 * np.eye(k)))
    assert (found.k, found.caution) == (k, None)


def test_neighbouring_groups_are_not_merged_because_others_lie_far_off():
    found = suggestion(around([[0, 0], [7, 0], [60, 0], [67, 0]]))
    assert found.k == 4 and dict(found.picks)["silhouette"] == 2


def test_stretched_clusters_are_counted_by_a_metric_that_suits_them():
    matrix = around([[0, 0], [0, 12], [0, 24]]) * [4, 1]
    assert suggestion(matrix, metric="gaussian").k == 3


@pytest.mark.parametrize("shape", [(400, 1), (400, 2), (60, 2), (400, 5), (200, 30)])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_noise_is_called_weak_however_high_its_silhouette(kind, shape):
    found = suggestion(getattr(np.random.default_rng(1), kind)(size=shape))
    assert "weak" in found.caution and "No number of clusters stands out" in found.reason


def test_a_range_that_misses_the_answer_says_which_way_to_go():
    assert "try more" in suggestion(GRID, range(2, 11)).caution
    assert "try fewer" in suggestion(GRID, range(14, 18)).caution
    assert suggestion(GRID, range(9, 16)).k == 12


def test_a_cluster_that_is_one_stray_row_is_pointed_out():
    found = suggestion(np.vstack([around([[0, 0], [9, 0], [4, 8]]), [150, 150]]))
    assert found.k == 4 and "single row" in found.caution


def test_two_pairs_are_two_clusters(q):
    found = suggestion(q)
    assert found.k == 2 and "well apart" in found.reason


def test_rings_beat_chance_but_are_not_passed_off_as_clear_clusters():
    rings = make_circles(400, noise=0.04, factor=0.4, random_state=0)[0]
    assert "weak" in suggestion(rings).caution


def test_a_best_silhouette_that_is_mere_chance_gives_way_to_a_real_elbow():
    points = [SweepPoint(k, 1.0, width, smallest=50) for k, width in {2: 0.47, 3: 0.4, 4: 0.3}.items()]
    assert suggest(points, Elbow(3, is_sharp=False), 500, {2: 0.46, 3: 0.3}.get).k == 3
    assert suggest(points, Elbow(3, is_sharp=False), 500, {2: 0.3, 3: 0.3}.get).k == 2
