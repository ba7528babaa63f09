import numpy as np
import pytest

from kmeans_gui import KMeans
from kmeans_gui.errors import DataError
from tests.core.reference import blobs, column, covariance, iris, metric_squares, same_groups

PER_CLUSTER = ["mahalanobis-cluster", "gaussian"]


@pytest.mark.parametrize("metric", ["mahalanobis", *PER_CLUSTER])
def test_every_pass_matches_the_formula(metric):
    X = blobs(900, 3, 4) @ np.array([[3, 1, 0], [0, 0.2, 0], [1, 0, 50]])
    labels = np.arange(len(X)) % 4
    model = KMeans(4, metric=metric, init=labels).fit(X)
    for step in model.history_[0].steps:
        if step.kind == "assign":
            labels = metric_squares(X, labels, 4, metric).argmin(axis=1)
            np.testing.assert_array_equal(step.labels(X), labels)
    assert model.stop_ == "converged" and model.n_iter_ > 3
    # Gaussian distances are shifted so that none is negative.
    gaps = model.transform(X) ** 2 - metric_squares(X, labels, 4, metric)
    np.testing.assert_allclose(gaps, gaps[0, 0] if metric == "gaussian" else 0, atol=1e-7)


@pytest.mark.parametrize("metric", PER_CLUSTER)
def test_the_objective_is_size_times_log_determinant(metric):
    X = iris()[0]
    model = KMeans(3, metric=metric).fit(X)
    groups = [X[model.labels_ == c] for c in range(3)]
    assert model.objective_ == pytest.approx(
        sum(len(g) * np.linalg.slogdet(covariance(g))[1] for g in groups)
    )
    np.testing.assert_allclose(model.covariances_, [covariance(group) for group in groups], atol=1e-12)
    assert not model.result_.notes


@pytest.mark.parametrize("metric", ["mahalanobis", *PER_CLUSTER])
def test_the_units_of_the_columns_do_not_matter(metric):
    X = iris()[0]
    model = KMeans(3, metric=metric, init="round-robin")
    np.testing.assert_array_equal(model.fit_predict(X), model.fit_predict(X * [1e-6, 1, 1e3, 1e8]))


def test_a_dependent_direction_is_left_out_and_reported():
    model = KMeans(2, metric="mahalanobis").fit([[0, 0], [1, 2], [10, 20], [11, 22]])
    assert model.labels_.tolist() == [0, 0, 1, 1]
    assert "1 dependent direction" in model.result_.notes[0]


@pytest.mark.parametrize("metric", PER_CLUSTER)
@pytest.mark.parametrize("unit", [1, 1e-6])
def test_a_lone_row_keeps_its_cluster_and_is_reported_as_regularised(metric, unit):
    X, groups = np.array([[0, 0], [0, 1], [1, 0], [1, 1], [50, 50]]) * unit, [0, 0, 0, 0, 1]
    model = KMeans(2, metric=metric, init=groups).fit(X)
    assert model.labels_.tolist() == groups
    assert "regularised" in model.result_.notes[0]


def test_a_collapsed_cluster_never_wins_a_restart():
    X = iris()[0]
    model = KMeans(4, metric="mahalanobis-cluster", init="random-partition", n_init=60).fit(X)
    assert min(start.objective for start in model.history_) < model.objective_
    assert all(np.linalg.matrix_rank(covariance(X[model.labels_ == c]), 1e-9) == 4 for c in range(4))


def test_a_cycle_ends_the_fit():
    X = column(2, 8, 7, 40198, 98, 13, 9, 61, 8, 5, 12, 5)
    model = KMeans(3, metric="mahalanobis-cluster", init="round-robin").fit(X)
    *earlier, last = (step.labels(X).tolist() for step in model.history_[0].steps if step.kind == "assign")
    assert model.stop_ == "cycle"
    assert last != earlier[-1] and last in earlier


def test_rows_that_an_outlier_makes_alike_are_refused_with_that_cause():
    with pytest.raises(DataError, match="extreme values"):
        KMeans(3, metric="mahalanobis").fit(column(1, 2, 3, 1e30))


def test_the_log_determinant_stops_a_wide_cluster_from_swallowing_a_narrow_one():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], 300)
    X = np.vstack([rng.normal(0, 4, (300, 2)), rng.normal(9, 0.3, (300, 2))])
    plain, gaussian = (KMeans(2, metric=metric, init=truth).fit_predict(X) for metric in PER_CLUSTER)
    assert (gaussian != truth).sum() < (plain != truth).sum()
    assert not same_groups(plain, truth)
