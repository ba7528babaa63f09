import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from kmeans_gui.analysis import sweep
from kmeans_gui.ui.views import choose_k
from tests.ui.driving import settle, wait_until
from tests.ui.views.reading import blobs_text, click, open_text, shown


@pytest.fixture
def four_blobs(studio, tmp_path):
    open_text(studio, tmp_path, blobs_text(120, 5, 4))
    return studio


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(choose_k, "_UNASKED_WORK", 0)


def place_of(charts, k, panel=0):
    plot = charts._plot(panel)
    return QPointF(charts._across(plot).place(k), plot.center().y()).toPoint()


def test_a_small_table_is_swept_unasked_and_the_suggestion_adopted(four_blobs):
    view = shown(four_blobs, "Choose k")
    assert list(view.charts.points) == list(range(1, 11))
    assert view.title.text() == "Suggested: k = 4"
    swept = view.sweep
    click(view.adopt_button)
    settle(four_blobs)
    assert four_blobs.session.result.fit.sizes.tolist() == [30] * 4
    assert view.sweep is swept


def test_a_click_adopts_a_k_and_leaves_placed_centres_behind(four_blobs):
    four_blobs.session.place_centers(((0.0,) * 5, (1.0,) * 5))
    view = shown(four_blobs, "Choose k")
    click(view.charts, place_of(view.charts, 6, panel=3))
    settle(four_blobs)
    assert four_blobs.session.result.n_clusters == 6
    assert four_blobs.session.recipe.start_centers is None


def test_the_keyboard_adopts_a_k(four_blobs):
    view = shown(four_blobs, "Choose k")
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(view.charts, key)
    settle(four_blobs)
    assert four_blobs.session.result.n_clusters == 5


@pytest.mark.parametrize(
    "change",
    [
        lambda session: session.change_settings(metric="mahalanobis"),
        lambda session: session.change_selection(features=("m0", "m1")),
    ],
)
def test_a_sweep_under_other_choices_is_withdrawn(four_blobs, as_if_large, change):
    view = shown(four_blobs, "Choose k")
    assert view.figure() is None
    click(view.invitation.button)
    settle(four_blobs)
    assert view.figure() is not None
    change(four_blobs.session)
    settle(four_blobs)
    assert view.figure() is None
    assert not view.adopt_button.isVisible()


def test_it_fills_in_as_it_runs_and_stop_keeps_what_was_measured(four_blobs, as_if_large, monkeypatch):
    fit, may_go_on = sweep.fit, threading.Event()

    def held_at_four(matrix, settings, token):
        if settings.n_clusters == 4:
            may_go_on.wait(60)
        return fit(matrix, settings, token)

    monkeypatch.setattr(sweep, "fit", held_at_four)
    view = shown(four_blobs, "Choose k")
    click(view.start_button)
    wait_until(lambda: len(view.charts.points) == 3)
    assert view.title.text() == "Trying k = 4 of 10…"
    click(view.stop_button)
    may_go_on.set()
    settle(four_blobs)
    assert list(view.charts.points) == [1, 2, 3]
    assert "Stopped" in view.caution.text()


def test_it_says_why_it_ended_early(studio, tmp_path):
    open_text(studio, tmp_path, "x\n" + "0\n2\n10\n12\n" * 50)
    view = shown(studio, "Choose k")
    assert [point.objective for point in view.charts.points.values()] == pytest.approx([5200, 200, 100, 0])
    assert "4 distinct rows" in view.caution.text()


def test_the_range_is_kept_and_nonsense_is_ignored(four_blobs, as_if_large):
    view = shown(four_blobs, "Choose k")
    view.restore({"first": 3, "last": 6})
    view.restore({"first": "x", "last": 10**30})
    assert view.state() == {"first": 3, "last": 6}
    click(view.start_button)
    settle(four_blobs)
    assert list(view.charts.points) == [3, 4, 5, 6]


def test_an_adopted_k_gives_the_point_shown_even_where_the_usual_start_fails(studio, tmp_path):
    open_text(studio, tmp_path, blobs_text(120, 5, 7))
    studio.session.change_selection(scale="standard")
    studio.session.change_settings(init="random", n_init=1)
    view = shown(studio, "Choose k")
    repaired = next(point for point in view.sweep.points if point.repaired)
    click(view.charts, place_of(view.charts, repaired.k))
    settle(studio)
    assert studio.session.result.fit.objective == pytest.approx(repaired.objective)
