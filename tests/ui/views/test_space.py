import json

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.driving import save_figure, settle
from tests.ui.views.plots import (
    IRIS,
    blobs,
    drag,
    hover,
    lone_rows,
    pixels,
    row_pixels,
    show,
    styles_at,
    switch,
)


def test_rows_keep_their_colours_and_cards_when_the_box_is_turned(studio):
    view = show(studio, IRIS, "3D", k=3)
    switch(studio, "names")
    before = row_pixels(view)
    drag(studio, (200, 200), (290, 230))
    rows = lone_rows(view)
    assert np.abs(row_pixels(view) - before).max() > 30
    assert np.array_equal(styles_at(view, row_pixels(view)[rows]), studio.session.fit.labels[rows])
    assert f"Row {rows[0] + 1}<" in hover(studio, row_pixels(view)[rows[0]])


def test_arrow_keys_turn_the_box_and_do_not_step_the_playback(studio):
    view = show(studio, IRIS, "3D", k=3)
    position, before = studio.playback.position, pixels(view)
    QTest.keyClick(view.stage, Qt.Key.Key_Left)
    settle(studio)
    assert studio.playback.position == position
    assert not np.array_equal(pixels(view), before)
    QTest.keyClick(view.stage, Qt.Key.Key_Right)
    settle(studio)
    assert np.array_equal(pixels(view), before)


def test_axes_are_labelled_and_classes_named_at_their_centres_before_any_run(studio, tmp_path):
    view = show(studio, IRIS, "3D")
    save_figure(view.figure(), tmp_path / "box.svg")
    drawing = (tmp_path / "box.svg").read_text("utf-8")
    assert [drawing.count(f"Component {number}") for number in (1, 2, 3)] == [1, 1, 1]
    assert drawing.count("versicolor") == 2  # in the legend, and in the box


def test_the_angle_comes_back_from_the_state(studio):
    view = show(studio, IRIS, "3D")
    drag(studio, (200, 200), (290, 230))
    state, turned = json.loads(json.dumps(view.state())), row_pixels(view)
    view.reset.click()
    view.restore(state)
    settle(studio)
    assert np.array_equal(row_pixels(view), turned)


def test_two_columns_get_a_notice_and_no_figure(studio, tmp_path):
    view = show(studio, blobs(tmp_path, 30), "3D")
    assert "three columns" in view.stage.notice
    assert view.figure() is None
