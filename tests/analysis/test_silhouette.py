import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

from kmeans_gui.analysis import silhouette as module
from kmeans_gui.analysis.silhouette import column_rows, exact_rows, silhouette, silhouette_column
from kmeans_gui.core.engine import fit
from kmeans_gui.core.model import Model
from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import Cancelled


def model_for(matrix, labels):
    """Only the metric and the number of centres matter to a silhouette."""
    return Model("euclidean", np.zeros((labels.max() + 1, matrix.shape[1])), None)


def measure(matrix, labels, **options):
    return silhouette(matrix, labels, model_for(matrix, labels), **options)


def by_subtraction(matrix, labels, metric="euclidean"):
    return silhouette_samples(cdist(matrix, matrix, metric), labels, metric="precomputed")


@pytest.fixture
def low_bounds(monkeypatch):
    monkeypatch.setattr(module, "EXACT_ROWS", 1000)
    monkeypatch.setattr(module, "SAMPLE_ROWS", 500)


def test_iris(iris):
    result = fit(iris.data, Settings(3))
    found = silhouette(iris.data, result.labels, result.model)
    assert found.mean == pytest.approx(0.552819, abs=5e-7)
    assert_allclose(found.by_cluster, [0.41732, 0.79814, 0.45111], atol=1e-5)
    assert not found.is_sample


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1.7e9), (1e-12, 0)])
def test_two_pairs_on_paper(q, scale, offset):
    found = measure(q * scale + offset, np.array([0, 0, 1, 1]))
    assert_allclose(found.values, [9 / 11, 7 / 9, 7 / 9, 9 / 11])
    assert found.mean == pytest.approx(79 / 99, rel=1e-12)


@pytest.mark.parametrize("labels", [[0, 0, 0, 0], [2, 2, 2, 2], [0, 1, 2, 3]])
def test_not_applicable_to_one_cluster_or_one_for_each_row(q, labels):
    labels = np.array(labels)
    assert measure(q, labels) is None
    assert np.isnan(silhouette_column(q, labels, model_for(q, labels))).all()


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3), st.integers(0, 3)), min_size=6, max_size=30))
def test_any_labels_with_duplicates_singletons_and_empty_clusters(rows):
    table = np.array([*rows, (0, 0, 0), (4, 1, 1)])
    matrix, labels = table[:, 1:].astype(float), table[:, 0]
    found = measure(matrix, labels)
    assert_allclose(found.values, by_subtraction(matrix, labels), atol=1e-7)
    assert_array_equal(np.isnan(found.by_cluster), np.bincount(labels) == 0)


@pytest.mark.parametrize(
    ("sizes", "d", "apart"),
    [([1500, 1100, 1], 3, 1), ([3] * 400, 2, 30), ([40] * 3, 1200, 0.2), ([200] * 9, 10, 0)],
)
def test_every_value_matches_the_definition(blobs, sizes, d, apart):
    matrix, labels = blobs(sizes, d, apart)
    found = measure(matrix, labels)
    assert_array_equal(found.rows, np.arange(len(matrix)))
    assert_allclose(found.values, by_subtraction(matrix, labels), atol=1e-7)


def test_tight_clusters_a_long_way_from_the_others_keep_their_digits(blobs):
    matrix, labels = blobs([30] * 6)
    matrix[labels >= 3] += 1e11
    assert_allclose(measure(matrix, labels).values, by_subtraction(matrix, labels), atol=1e-7)


@pytest.mark.parametrize(
    ("metric", "distance"),
    [("mahalanobis", "mahalanobis"), ("mahalanobis-cluster", "euclidean"), ("gaussian", "euclidean")],
)
def test_each_metric_is_measured_in_the_space_it_names(iris, metric, distance):
    result = fit(iris.data, Settings(3, metric))
    found = silhouette(iris.data, result.labels, result.model)
    assert_allclose(found.values, by_subtraction(iris.data, result.labels, distance), atol=1e-7)
    assert found.space.lower().startswith(distance)


def test_a_sample_keeps_small_clusters_without_overweighting_them(blobs, low_bounds):
    matrix, labels = blobs([2500, 2500, 40, 2, 1], apart=0.7)
    matrix[labels >= 2] += 50 * labels[labels >= 2, None]
    truth = silhouette_samples(matrix, labels)
    samples = [measure(matrix, labels, seed=seed) for seed in range(30)]
    assert all(found.is_sample and len(found.rows) < 700 for found in samples)
    assert np.bincount(labels[samples[0].rows])[2:].tolist() == [40, 2, 1]
    assert_allclose(samples[0].by_cluster[2:], [truth[labels == c].mean() for c in (2, 3, 4)], atol=1e-3)
    means = np.array([found.mean for found in samples])
    assert abs(means.mean() - truth.mean()) < 3 * means.std() / np.sqrt(len(means)) < 0.01


def test_a_sample_is_right_with_hundreds_of_clusters(blobs, low_bounds):
    matrix, labels = blobs([12] * 300, apart=60)
    found, truth = measure(matrix, labels), silhouette_samples(matrix, labels)
    assert found.is_sample and not np.isnan(found.by_cluster).any()
    assert_allclose(found.values, truth[found.rows], atol=1e-6)


def test_different_clusterings_of_a_table_get_the_same_sample(blobs, low_bounds):
    matrix, labels = blobs([1000] * 4)
    assert_array_equal(measure(matrix, labels).rows, measure(matrix, labels // 2).rows)


def test_the_export_column_holds_true_values_where_the_score_is_a_sample(blobs, low_bounds):
    matrix, labels = blobs([1500, 1500, 3], apart=2)
    column = silhouette_column(matrix, labels, model_for(matrix, labels))
    assert_allclose(column, silhouette_samples(matrix, labels), atol=1e-7)


def test_past_its_bound_the_export_column_has_gaps_and_no_estimates(blobs, low_bounds, monkeypatch):
    monkeypatch.setattr(module, "COLUMN_ROWS", 2000)
    matrix, labels = blobs([1500, 1500, 3], apart=2)
    column = silhouette_column(matrix, labels, model_for(matrix, labels))
    known = ~np.isnan(column)
    assert 400 < known.sum() < 600 and known[labels == 2].all()
    assert_allclose(column[known], silhouette_samples(matrix, labels)[known], atol=1e-7)


def test_the_bounds_are_as_documented():
    assert [exact_rows(d) for d in (1, 50, 200, 20_000)] == [20_000, 20_000, 10_000, 1000]
    assert [column_rows(d) for d in (50, 200)] == [500_000, 250_000]


def test_memory_does_not_grow_with_the_pairs_of_rows(blobs):
    matrix, labels = blobs([4000] * 2, d=10)
    measure(matrix[:50], labels[:50])
    tracemalloc.start()
    measure(matrix, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(matrix) ** 2 / 10


def test_it_can_be_cancelled(q, cancelled):
    with pytest.raises(Cancelled):
        measure(q, np.array([0, 0, 1, 1]), token=cancelled)
