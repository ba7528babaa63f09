import numpy as np
import pytest
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score, silhouette_score

from kmeans_gui.analysis import sweep as module
from kmeans_gui.analysis.sweep import sweep
from kmeans_gui.core.engine import fit
from kmeans_gui.core.settings import METRICS, Settings
from kmeans_gui.errors import LimitError, SettingsError
from kmeans_gui.progress import Token


@pytest.mark.parametrize("metric", METRICS)
def test_each_k_is_a_plain_fit_with_scikit_learns_scores(iris, metric):
    for point in sweep(iris.data, range(2, 5), Settings(metric=metric, seed=4)).points:
        result = fit(iris.data, Settings(point.k, metric, seed=4))
        rows = iris.data @ result.model.whitening() if metric == "mahalanobis" else iris.data
        assert point.objective == result.objective
        assert point.silhouette == pytest.approx(silhouette_score(rows, result.labels))
        assert point.calinski_harabasz == pytest.approx(calinski_harabasz_score(rows, result.labels))
        assert point.davies_bouldin == pytest.approx(davies_bouldin_score(rows, result.labels))


def test_it_ends_where_the_distinct_rows_do_and_says_why(q):
    found = sweep(np.tile(q, (1000, 1)), range(1, 11), Settings())
    assert [point.objective for point in found.points] == pytest.approx([104_000, 4000, 2000, 0])
    assert "only 4 distinct rows" in found.ended
    first, *_, last = found.points
    assert (first.silhouette, first.calinski_harabasz, first.davies_bouldin) == (None, None, None)
    assert (last.silhouette, last.calinski_harabasz, last.davies_bouldin) == (1, None, 0)


@pytest.mark.parametrize("rows", [[3.0], [3.0, 3, 3], [1.0, 2], [1.0, 2, 4]])
def test_too_small_a_table_gets_no_suggestion(rows):
    found = sweep(np.array(rows)[:, None], range(2, 11), Settings())
    assert len(found.points) == len(set(rows)) - 1
    assert found.suggestion.k is None and "distinct" in found.ended


@pytest.mark.parametrize("step", [1, 2])
def test_the_curve_never_rises_even_from_poor_starts_and_every_point_can_be_reproduced(blobs, step):
    matrix, _ = blobs([20] * 10, apart=40)
    repairs = 0
    for seed in range(8):
        points = sweep(matrix, range(5, 16, step), Settings(init="random", n_init=1, seed=seed)).points
        objectives = [point.objective for point in points]
        assert objectives == sorted(objectives, reverse=True)
        assert [fit(matrix, point.settings).objective for point in points] == objectives
        repairs += sum(point.repaired for point in points)
    assert repairs


@pytest.mark.parametrize("init", [np.array([[0.0], [2]]), np.array([0, 1, 0, 1])])
def test_given_centres_or_labels_give_way_to_the_default_start(q, init):
    points = sweep(q, range(1, 4), Settings(2, init=init)).points
    assert [point.objective for point in points] == pytest.approx([104, 4, 2])
    assert {point.settings.init for point in points} == {"k-means++"}


@pytest.mark.parametrize("failing", [1, 4])
def test_one_failed_k_does_not_end_it(iris, monkeypatch, failing):
    def fit_but_one(matrix, settings, token):
        if settings.n_clusters == failing:
            raise LimitError("No memory.")
        return fit(matrix, settings, token)

    monkeypatch.setattr(module, "fit", fit_but_one)
    found = sweep(iris.data, range(2, 7), Settings())
    assert [point.problem for point in found.points] == [
        "No memory." if k == failing else None for k in range(2, 7)
    ]
    assert found.ended is None and found.suggestion.k in (2, 3)


def test_it_fills_in_as_it_runs_and_keeps_what_it_has_when_stopped(iris):
    token, seen = Token(), []

    def watch(so_far):
        seen.append((len(so_far.points), token.fraction))
        if len(seen) == 3:
            token.cancel()

    found = sweep(iris.data, range(2, 12), Settings(), token, watch)
    assert seen == [(1, 0.1), (2, 0.2), (3, 0.3)]
    assert [point.k for point in found.points] == [2, 3, 4]
    assert "Stopped" in found.ended and found.suggestion.k in (2, 3)


def test_a_fit_cut_short_is_not_taken_for_a_point(iris, monkeypatch):
    token = Token()

    def stop_during_the_third(matrix, settings, inner):
        return fit(
            matrix, settings, inner, lambda step: settings.n_clusters == 3 and step.moved and token.cancel()
        )

    monkeypatch.setattr(module, "fit", stop_during_the_third)
    assert [point.k for point in sweep(iris.data, range(2, 6), Settings(), token).points] == [2]


@pytest.mark.parametrize("ks", [range(5, 2), range(0, 4), range(5, 2, -1), range(2, 10**9)])
def test_a_senseless_range_is_refused(q, ks):
    with pytest.raises(SettingsError, match="such as 2 to 10"):
        sweep(q, ks, Settings())
