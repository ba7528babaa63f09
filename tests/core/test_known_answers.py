import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_gui import KMeans
from kmeans_gui.errors import DataError
from tests.core.reference import ROUND_ROBIN_IRIS, Q, column, iris, squares


def test_four_points_on_paper():
    model = KMeans(2, init=[[1, 2], [6, 5]]).fit([[1, 2], [3, 2], [4, 5], [6, 5]])
    assert model.cluster_centers_.tolist() == [[2, 2], [5, 5]]
    assert (model.inertia_, model.n_iter_, model.stop_) == (4, 2, "converged")


@pytest.mark.parametrize(("metric", "iterations", "centers", "classes"), ROUND_ROBIN_IRIS)
def test_iris_in_millimetres_from_round_robin(metric, iterations, centers, classes):
    X, species = iris()
    model = KMeans(3, metric=metric, init="round-robin").fit(np.round(10 * X))
    assert model.n_iter_ == iterations
    np.testing.assert_allclose(model.cluster_centers_, centers, atol=1e-8)
    assert [np.bincount(species[model.labels_ == c], minlength=3).tolist() for c in range(3)] == classes


@pytest.mark.parametrize("seed", range(20))
def test_every_seed_finds_the_best_iris_and_numbers_clusters_alike(seed):
    model = KMeans(3, random_state=seed).fit(iris()[0])
    assert model.inertia_ == pytest.approx(78.851441, abs=1e-6)
    assert np.bincount(model.labels_).tolist() == [62, 50, 38]
    assert KMeans(2, random_state=seed).fit(Q).labels_.tolist() == [0, 0, 1, 1]
    assert KMeans(2, random_state=seed).fit([[0, 0], [0, 1], [10, 0], [10, 1]]).inertia_ == 1


@pytest.mark.parametrize("metric", ["mahalanobis-cluster", "gaussian"])
def test_covariances_of_their_own_find_the_species(metric):
    X, species = iris()
    assert adjusted_rand_score(species, KMeans(3, metric=metric).fit_predict(X)) >= 0.90


def test_an_emptied_cluster_is_reseeded_and_the_result_says_so():
    model = KMeans(3, init=column(0, 12, 100)).fit(column(0, 1, 10, 14))
    assert model.inertia_ == 0.5
    assert sorted(model.result_.sizes) == [1, 1, 2]
    assert "reseeded" in model.result_.notes[0]


def test_equal_starting_centres_part():
    model = KMeans(2, init=column(5, 5)).fit(column(5, 5, 5, 9))
    assert model.cluster_centers_.tolist() == [[5], [9]]


def test_more_clusters_than_distinct_rows_are_refused():
    with pytest.raises(DataError, match="only 2 distinct rows"):
        KMeans(3).fit(column(1, 1, 1, 4, 4))


@pytest.mark.parametrize(
    ("X", "k", "inertia"),
    [
        (Q + 1_700_000_000, 2, 4),
        (Q * 1e-12, 2, 4e-24),
        (Q * 1e100, 2, 4e200),
        (Q, 1, 104),
        (Q, 4, 0),
        (np.repeat(column(0, 1, 9), 5, axis=1), 2, 2.5),
        (np.ones((3, 2)), 1, 0),
    ],
)
def test_sums_of_squares(X, k, inertia):
    assert KMeans(k).fit(X).inertia_ == pytest.approx(inertia, rel=1e-12, abs=0)


def test_the_objective_after_each_assignment():
    steps = KMeans(2, init=column(0, 2)).steps(column(0, 2, 3, 10))
    objectives = [step.objective for step in steps if step.kind == "assign"]
    assert objectives == pytest.approx([65, 33, 18.25, 14 / 3])


@pytest.mark.parametrize(("limit", "stop"), [({"max_iter": 2}, "iteration-limit"), ({"tol": 1}, "tolerance")])
def test_an_early_stop_is_told_and_its_labels_are_the_nearest(limit, stop):
    X = column(0, 2, 3, 10)
    model = KMeans(2, init=column(0, 2), **limit).fit(X)
    assert (model.stop_, model.inertia_) == (stop, 33)
    assert model.labels_.tolist() == squares(X, model.cluster_centers_).argmin(axis=1).tolist()


def test_on_equal_distances_the_lowest_slot_wins():
    assert KMeans(2, init=column(2, 0), max_iter=1).fit(column(0, 1, 2)).labels_.tolist() == [1, 0, 0]
