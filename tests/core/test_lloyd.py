"""From the same start, the tuned path gives plain Lloyd's labels."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.cluster import KMeans as Scikit

from kmeans_gui import KMeans
from kmeans_gui.core.lloyd import Lloyd
from kmeans_gui.core.partition import Points
from kmeans_gui.core.pool import Crew
from tests.core import reference
from tests.core.reference import blobs, same_groups, squares

SHAPES = [(3000, 1, 3), (5000, 2, 8), (70_000, 3, 5), (2000, 50, 30), (4000, 4, 130), (300, 700, 6)]


@pytest.mark.parametrize(("n", "d", "k"), SHAPES)
def test_every_pass_matches_the_reference_and_the_end_matches_scikit_learn(n, d, k):
    X = blobs(n, d, k, spread=8 / d**0.5)
    model = KMeans(k, init=X[:k]).fit(X)
    passes = [step.labels(X) for step in model.history_[0].steps if step.kind == "assign"]
    np.testing.assert_array_equal(passes, reference.lloyd(X, X[:k]))
    peer = Scikit(k, init=X[:k], tol=0, max_iter=1000).fit(X)
    np.testing.assert_array_equal(model.labels_, peer.labels_)
    assert model.inertia_ == pytest.approx(peer.inertia_, rel=1e-10)


@st.composite
def awkward_tables(draw):
    """Ties, duplicates, outliers, large offsets, and columns of very different size."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d = draw(st.sampled_from([5, 31, 33, 64, 200, 900])), draw(st.sampled_from([1, 2, 3, 9, 40]))
    X = draw(st.sampled_from([rng.integers(4, size=(n, d)), rng.standard_cauchy((n, d)), rng.random((n, d))]))
    X = X.astype(float)[rng.integers(n, size=n)]
    X[:, 0] *= draw(st.sampled_from([1, 1e-9, 1e9]))
    X[-1] *= draw(st.sampled_from([1, 1e30]))
    X = (X + draw(st.sampled_from([0, 1.7e9]))) * draw(st.sampled_from([1, 1e-60, 1e60]))
    distinct = rng.permutation(np.unique(X, axis=0))
    return X, distinct[: draw(st.integers(1, 19))]


@given(awkward_tables())
def test_no_bound_or_rounding_ever_changes_a_label(case):
    X, start = case
    lloyd = Lloyd(Points(X), Crew(), len(start), start)
    for _ in range(12):
        lloyd.assign()
        exact = squares(X, lloyd.centers)
        np.testing.assert_array_equal(lloyd.labels, exact.argmin(axis=1))
        assert lloyd.sizes.tolist() == np.bincount(lloyd.labels, minlength=len(start)).tolist()
        assert lloyd.objective == pytest.approx(exact.min(axis=1).sum(), rel=1e-5, abs=0)
        lloyd.update()


@given(awkward_tables())
def test_predict_gives_the_fitted_labels(case):
    X, start = case
    model = KMeans(len(start), n_init=2).fit(X)
    np.testing.assert_array_equal(model.predict(X), model.labels_)


@given(st.integers(0, 1000), st.integers(-(2**30), 2**30), st.integers(-60, 60), st.integers(1, 3))
def test_shifting_scaling_and_duplicating_change_no_label(seed, shift, power, copies):
    X = np.round(blobs(120, 3, 4, seed=seed) * 2**10)
    assume(len(np.unique(X[:4], axis=0)) == 4)
    plain = KMeans(4, init=X[:4]).fit(X)
    changed = (np.tile(X, (copies, 1)) + shift) * 2.0**power
    model = KMeans(4, init=changed[:4]).fit(changed)
    np.testing.assert_array_equal(model.labels_, np.tile(plain.labels_, copies))
    assert model.inertia_ == pytest.approx(plain.inertia_ * copies * 4.0**power, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    "settings", [{}, {"init": "random", "n_init": 1}, {"metric": "gaussian", "max_iter": 8}]
)
def test_any_number_of_threads_gives_the_same_bits(settings):
    X = blobs(100_000, 4, 6)
    first, *others = (KMeans(6, n_threads=count, **settings).fit(X) for count in (1, 2, 8))
    for model in others:
        assert model.cluster_centers_.tobytes() == first.cluster_centers_.tobytes()
        assert model.labels_.tobytes() == first.labels_.tobytes()
        assert model.objective_ == first.objective_


def test_the_order_of_the_rows_does_not_change_the_default_groups():
    X = blobs(400, 3, 5, spread=8)
    order = np.random.default_rng(1).permutation(len(X))
    assert same_groups(KMeans(5).fit_predict(X)[order], KMeans(5).fit_predict(X[order]))
