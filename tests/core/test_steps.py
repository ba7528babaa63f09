"""What every recorded step promises, and what is left when a fit is stopped."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_gui import KMeans
from kmeans_gui.core.engine import fit
from kmeans_gui.core.settings import METRICS, STARTS, Settings
from kmeans_gui.errors import Cancelled
from tests.core.reference import blobs, column, means, squares
from tests.stopping import StopsAfter


def check_steps(X, start, is_euclidean):
    before = None
    for step in start.steps:
        labels, k = step.labels(X), len(step.centers)
        if labels is not None and step.sample_rows is None:
            assert step.sizes.tolist() == np.bincount(labels, minlength=k).tolist()
            if is_euclidean:
                assert step.objective == pytest.approx(((X - step.centers[labels]) ** 2).sum(), abs=1e-9)
            if step.kind in ("update", "move"):
                np.testing.assert_allclose(step.centers, means(X, labels, k), atol=1e-8)
            if before is not None:
                assert step.moved == np.count_nonzero(labels != before)
        before = None if step.sample_rows else labels
    assert start.objective == start.steps[-1].objective


@given(
    st.integers(0, 10**6),
    st.sampled_from([12, 60, 1100]),
    st.integers(1, 7),
    st.sampled_from(METRICS),
    st.sampled_from(STARTS),
    st.sampled_from(["auto", True, False]),
)
def test_sizes_labels_centres_and_objective_agree_in_every_step(seed, n, k, metric, init, refine):
    X = blobs(n, 2, 4, seed=seed)
    model = KMeans(k, metric=metric, init=init, refine=refine, n_init=2, random_state=seed).fit(X)
    for start in model.history_:
        check_steps(X, start, metric == "euclidean")
    best = model.history_[model.result_.best]
    np.testing.assert_array_equal(best.numbers[best.steps[-1].labels(X)], model.labels_)
    np.testing.assert_array_equal(model.predict(X), model.labels_)
    assert model.result_.sizes.min() > 0


def test_they_agree_through_a_reseeding_and_on_a_sampled_table():
    X = column(0, 1, 10, 14)
    check_steps(X, KMeans(3, init=column(0, 12, 100)).fit(X).history_[0], True)
    X = np.random.default_rng(0).random((13_000, 2))
    model = KMeans(7, n_init=2).fit(X)
    best = model.history_[model.result_.best]
    check_steps(X, best, True)
    assert "leap" in {step.kind for step in best.steps}
    assert best.steps[0].sample_rows and not best.steps[-1].sample_rows


@pytest.mark.parametrize("init", STARTS)
def test_the_textbook_algorithm_only_descends(init):
    steps = list(KMeans(5, init=init, refine=False, n_init=1).steps(blobs(2000, 3, 5)))
    assert {step.kind for step in steps} <= {"seed", "assign", "update", "reseed"}
    assert all(later.objective <= step.objective * (1 + 1e-12) for step, later in pairwise(steps[1:]))


def test_every_start_is_recorded_and_the_best_is_kept():
    model = KMeans(6, init="random", n_init=7).fit(blobs(300, 2, 6, spread=10))
    objectives = [start.objective for start in model.history_]
    assert len(objectives) == 7 and len(set(objectives)) > 1
    assert model.inertia_ == pytest.approx(min(objectives))
    assert model.result_.n_reached == sum(np.isclose(objectives, min(objectives), rtol=1e-9))


def test_each_start_begins_as_its_name_says():
    X = column(0, 1, 2, 3, 4, 50, 100)

    def seed(init):
        return next(KMeans(3, init=init, random_state=3).steps(X))

    assert seed("round-robin").labels(X).tolist() == [0, 1, 2, 0, 1, 2, 0]
    assert seed("random-partition").sizes.tolist() == [3, 2, 2]
    assert {50, 100} < set(seed("farthest").centers.ravel())
    assert len(set(seed("random").centers.ravel()) & set(X.ravel())) == 3
    assert seed([2, 2, 2, 1, 1, 0, 0]).centers.tolist() == [[75], [3.5], [1]]


@pytest.mark.parametrize("metric", ["euclidean", "gaussian"])
@pytest.mark.parametrize("n", [200, 3000, 13_000])
def test_stopping_at_any_moment_leaves_a_sound_result_or_none(n, metric):
    X, settings = blobs(n, 2, 5), Settings(5, metric, n_init=2, n_threads=1)
    counter = StopsAfter(10**9)
    fit(X, settings, counter)
    results = []
    for checks in np.linspace(0, 10**9 - counter.left - 1, 40).astype(int):
        try:
            results.append(fit(X, settings, StopsAfter(checks)))
        except Cancelled:
            assert not results, "a later stop lost what an earlier one kept"
    assert len(results) > 25
    for result in results:
        assert result.stop == "stopped"
        assert result.sizes.tolist() == np.bincount(result.labels).tolist()
        np.testing.assert_array_equal(result.model.predict(X), result.labels)
        own = squares(X, result.model.centers)[np.arange(n), result.labels]
        assert result.inertia == pytest.approx(own.sum())
