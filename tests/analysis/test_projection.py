import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from kmeans_gui.analysis.projection import principal_components
from kmeans_gui.errors import Cancelled


@pytest.mark.parametrize(("rows", "d"), [(40, 4), (8000, 10), (20, 300), (20, 2000), (250, 900)])
def test_components_match_scikit_learn(blobs, rows, d):
    matrix, _ = blobs([rows] * 5, d)
    found, expected = principal_components(matrix), PCA(3, svd_solver="full").fit(matrix)
    assert_allclose(found.mean, expected.mean_, atol=1e-10)
    assert_allclose(found.axes, expected.components_, atol=1e-5)
    assert_allclose(found.explained, expected.explained_variance_ratio_, rtol=1e-8)


@pytest.mark.parametrize("d", [4, 1000])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (1e-12, 0), (1e30, 0)])
def test_units_and_origin_do_not_turn_the_picture(blobs, d, scale, offset):
    matrix, _ = blobs([20] * 5, d)
    plain, moved = principal_components(matrix), principal_components(matrix * scale + offset)
    assert_allclose(moved.axes, plain.axes, atol=1e-5)
    assert_allclose(moved.explained, plain.explained, rtol=1e-5)


@pytest.mark.parametrize("d", [1, 2, 5, 1000])
@pytest.mark.parametrize("rows", [[0.1], [0.1] * 7, [0.1, 0.7], [1, 2, 2, 9]])
def test_tables_with_one_direction_or_none_still_get_orthonormal_axes(rows, d):
    found = principal_components(np.outer(rows, np.ones(d)))
    m = min(d, 3)
    assert_allclose(found.axes @ found.axes.T, np.eye(m), atol=1e-9)
    assert_allclose(found.explained, [len(set(rows)) > 1, 0, 0][:m], atol=1e-9)


def test_wide_noise_gets_nearly_the_best_axes_and_their_true_shares():
    matrix = np.random.default_rng(0).normal(size=(300, 1200))
    found = principal_components(matrix)
    assert_allclose(found.explained, (matrix @ found.axes.T).var(axis=0) / matrix.var(axis=0).sum())
    assert_allclose(
        found.explained, PCA(3, svd_solver="full").fit(matrix).explained_variance_ratio_, rtol=0.01
    )


def test_a_large_matrix_is_not_copied():
    matrix = np.random.default_rng(0).random((400_000, 10))
    tracemalloc.start()
    principal_components(matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrix.nbytes / 3


def test_it_can_be_cancelled(q, cancelled):
    with pytest.raises(Cancelled):
        principal_components(q, token=cancelled)
