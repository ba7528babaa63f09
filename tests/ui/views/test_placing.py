import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.driving import run_to_end, settle
from tests.ui.views.plots import IRIS, LEFT, PLAIN, click, drag, point, row_pixels, show, write_table


@pytest.fixture
def places(studio, tmp_path):
    """The pixels of four rows, with "Placed by hand" chosen."""
    view = show(studio, write_table(tmp_path, x=[1, 3, 4, 6], y=[2, 2, 5, 5]))
    studio.session.place_centers(())
    settle(studio)
    return row_pixels(view)


def placed(studio):
    return np.array(studio.session.recipe.start_centers).round(1).tolist()


def double_click(studio, pixel):
    click(studio, pixel)
    QTest.mouseDClick(studio.tabs.view.stage, LEFT, PLAIN, point(pixel))
    QTest.mouseRelease(studio.tabs.view.stage, LEFT, PLAIN, point(pixel))
    settle(studio)


def test_clicks_place_the_centres_that_the_run_starts_from(studio, places):
    assert "Click to place" in studio.tabs.view.hint.text()
    click(studio, places[0])
    click(studio, places[3])
    assert placed(studio) == [[1, 2], [6, 5]]
    run_to_end(studio)
    assert studio.session.result.centers == pytest.approx(np.array([[2, 2], [5, 5]]))


def test_a_drag_moves_one_centre_and_a_right_click_removes_one(studio, places):
    click(studio, places[0])
    click(studio, places[3])
    drag(studio, places[0], places[1])
    assert placed(studio) == [[3, 2], [6, 5]]
    click(studio, places[1], Qt.MouseButton.RightButton)
    assert placed(studio) == [[6, 5]]


def test_a_double_click_removes_a_centre_but_not_the_one_that_it_placed(studio, places):
    double_click(studio, places[0])
    assert placed(studio) == [[1, 2]]
    double_click(studio, places[0])
    assert placed(studio) == []


def test_on_a_projection_a_centre_takes_the_values_of_the_row_under_it(studio):
    view = show(studio, IRIS)
    studio.session.place_centers(())
    settle(studio)
    click(studio, row_pixels(view)[118])
    assert placed(studio) == [[7.7, 2.6, 6.9, 2.3]]


def test_without_that_choice_a_click_places_nothing(studio):
    click(studio, row_pixels(show(studio, IRIS))[118])
    assert studio.session.recipe.start_centers is None
