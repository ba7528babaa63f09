import os
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from kmeans_gui import KMeans, limits
from kmeans_gui.errors import DataError, LimitError, SettingsError, StudioError
from tests.core.reference import Q, blobs, squares

WHOLE = np.round(10 * blobs(200, 4, 3))


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


@pytest.mark.parametrize(
    "X",
    [
        read_only(WHOLE),
        WHOLE.astype(np.int16),
        WHOLE.astype(np.float32),
        WHOLE.astype(">f8"),
        np.repeat(WHOLE, 2, axis=1)[:, ::2],
        np.asfortranarray(WHOLE),
        pd.DataFrame(WHOLE),
        WHOLE.copy(),
    ],
)
def test_any_kind_of_array_works_and_is_left_unchanged(X):
    model = KMeans(3).fit(X)
    np.testing.assert_array_equal(model.labels_, KMeans(3).fit_predict(WHOLE.tolist()))
    np.testing.assert_array_equal(model.predict(X), model.labels_)
    np.testing.assert_array_equal(X, WHOLE)


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis", "gaussian"])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinity"), (1e200, "too large")])
@pytest.mark.parametrize("row", [0, 40_001])
def test_a_value_that_cannot_be_measured_is_refused_with_its_row(metric, value, word, row):
    X = np.tile(WHOLE, (250, 1))
    X[row, 2] = value
    model = KMeans(3, metric=metric).fit(WHOLE)
    for method in (model.predict, model.transform, model.score, model.fit):
        with pytest.raises(DataError, match=f"Row {row}, column 2.*{word}"):
            method(X)


@pytest.mark.parametrize("X", [[1, 2, 3], [[1, 2], [3]], [["a"], ["b"]], np.empty((0, 2)), [[1j], [2]]])
def test_what_is_not_a_table_of_numbers_is_refused(X):
    with pytest.raises(DataError):
        KMeans(1).fit(X)


@pytest.mark.parametrize(
    "settings",
    [
        {"n_clusters": 0},
        {"n_clusters": 2.5},
        {"metric": "manhattan"},
        {"init": "best"},
        {"init": [[0, 0], [1, 1]]},
        {"init": [[0], [np.nan]]},
        {"init": [0, 1, 2, 0]},
        {"init": [0, 1]},
        {"n_init": 0},
        {"max_iter": 0},
        {"tol": -1},
        {"refine": "yes"},
        {"random_state": -1},
        {"n_threads": 0},
    ],
)
def test_a_wrong_setting_is_refused(settings):
    with pytest.raises(SettingsError):
        KMeans(**{"n_clusters": 2} | settings).fit(Q)


def test_limits_are_checked_before_any_work(monkeypatch):
    with pytest.raises(LimitError, match="rows are past the limit"):
        KMeans(2).fit(np.broadcast_to(0.0, (limits.MAX_ROWS + 1, 1)))
    with pytest.raises(LimitError, match="clusters are past the limit"):
        KMeans(limits.MAX_CLUSTERS + 1).fit(Q)
    monkeypatch.setattr(limits, "available_memory", lambda: 2**20)
    with pytest.raises(LimitError, match="GB of memory"):
        KMeans(2).fit(np.zeros((10**6, 1)))


def test_new_rows_are_measured_against_the_numbered_centres():
    model, new = KMeans(5).fit(WHOLE), 10 * blobs(50, 4, 3, seed=1)
    exact = squares(new, model.cluster_centers_)
    np.testing.assert_allclose(model.transform(new), np.sqrt(exact))
    np.testing.assert_array_equal(model.predict(new), exact.argmin(axis=1))
    assert model.score(new) == pytest.approx(-exact.min(axis=1).sum())


def test_predict_needs_a_fit_and_the_same_columns():
    table = pd.DataFrame(WHOLE, columns=list("abcd"))
    with pytest.raises(StudioError, match="not fitted"):
        KMeans().predict(table)
    model = KMeans().fit(table)
    with pytest.raises(DataError, match="a, b, c, d"):
        model.predict(table[list("dcba")])
    with pytest.raises(DataError, match="3 columns"):
        model.predict(WHOLE[:, :3])


def test_it_works_in_a_pipeline_and_can_be_cloned_and_pickled():
    pipeline = clone(make_pipeline(StandardScaler(), KMeans(4, metric="gaussian"))).fit(WHOLE)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(pipeline)).predict(WHOLE), pipeline[-1].labels_)
    assert repr(pipeline[-1]) == "KMeans(n_clusters=4, metric='gaussian')"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_can_fit_after_its_parent_has():
    script = """if True:
        import multiprocessing, numpy
        from kmeans_gui import KMeans
        model, X = KMeans(n_threads=2, n_init=1), numpy.arange(200_000.0)[:, None]
        inertia = model.fit(X).inertia_
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(model.fit, [X]).get(60).inertia_ == inertia
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis", "gaussian"])
def test_a_fit_takes_at_most_a_copy_and_forty_bytes_a_row(metric):
    X = blobs(400_000, 4, 12)
    model = KMeans(12, metric=metric, max_iter=6, n_threads=2).fit(X[:20_000])
    tracemalloc.start()
    model.fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes + 40 * len(X)
