import json

import numpy as np
import pytest
from PySide6.QtGui import QTextDocumentFragment

from kmeans_gui.analysis.picture import Marks, Role, Shading
from kmeans_gui.tables.reading import table_from_columns
from kmeans_gui.ui import theme
from kmeans_gui.ui.figures import figure_image
from kmeans_gui.workflow.prediction import predict
from tests.ui.driving import open_table, run_to_end, save_figure, settle
from tests.ui.views.plots import (
    IRIS,
    SHIFT,
    blobs,
    click,
    drag,
    hover,
    lone_rows,
    pixels,
    row_pixels,
    show,
    styles_at,
    switch,
    write_table,
)


def titles(view):
    return [axis.title for axis in view.coordinates.axes]


def part(view, role):
    return next((each for each in view.points.pictures[0].parts if each.role is role), None)


def test_iris_opens_on_its_components_coloured_by_class(studio):
    view = show(studio, IRIS)
    rows = lone_rows(view)
    assert titles(view) == ["Component 1 (92% of variance)", "Component 2 (5% of variance)"]
    assert styles_at(view, row_pixels(view)[rows]).tolist() == (rows // 50).tolist()


def test_rows_are_grey_at_the_seeding_and_end_in_their_clusters_colours(studio):
    view = show(studio, IRIS, k=3)
    rows = lone_rows(view)
    assert np.array_equal(styles_at(view, row_pixels(view)[rows]), studio.session.fit.labels[rows])
    studio.playback.seek(0)
    settle(studio)
    assert set(styles_at(view, row_pixels(view)[lone_rows(view)])) == {-1}


def test_rows_that_changed_cluster_stand_out(studio):
    view = show(studio, IRIS, k=3, init="round-robin")
    position, step = next(each for each in enumerate(studio.playback.steps[1:], 1) if each[1].moved)
    studio.playback.seek(position)
    settle(studio)
    assert len(part(view, Role.MOVED).places) == step.moved
    assert "Changed cluster" in view.legend.keys


def test_a_glide_moves_the_centres_without_drawing_the_rows_again(studio):
    view = show(studio, IRIS, k=3, init="random")
    studio.playback.seek(2)
    settle(studio)
    pictures, arrived = view.points.pictures, pixels(view)
    studio.session.update(glide=0.3)
    settle(studio)
    assert view.points.pictures is pictures
    assert not np.array_equal(pixels(view), arrived)


def test_axes_are_in_the_files_units_after_scaling(studio, tmp_path):
    view = show(studio, write_table(tmp_path, z=[0, 2, 10, 12], a=[100, 100, 500, 500]))
    studio.session.change_selection(scale="standard")
    settle(studio)
    assert titles(view) == ["z", "a"]
    assert view.coordinates.values == pytest.approx(np.array([[0, 2, 10, 12], [100, 100, 500, 500]]))


def test_one_column_is_spread_into_a_strip(studio, tmp_path):
    view = show(studio, blobs(tmp_path, 200, n_columns=1), k=2)
    assert np.ptp(row_pixels(view)[:, 1]) > view.stage.height() / 2
    assert not view.show_menu.options["regions"].isEnabled()


def test_the_plot_follows_the_pointer_and_whole_view_brings_it_back(studio):
    view = show(studio, IRIS)
    before = row_pixels(view)
    drag(studio, (200, 200), (240, 170))
    assert row_pixels(view) - before == pytest.approx(np.tile((40, -30), (150, 1)))
    view.whole_view.click()
    settle(studio)
    assert row_pixels(view) == pytest.approx(before)


def test_a_large_table_is_shaded_until_the_zoom_brings_back_single_rows(studio, tmp_path):
    view = show(studio, blobs(tmp_path, 12_000), k=3)
    centres = view.panels[0].pixels_of(studio.session.frame.centers)
    assert isinstance(part(view, Role.PLAIN), Shading)
    switch(studio, "trails")
    assert styles_at(view, centres + np.array([13, 0])).tolist() == [0, 1, 2]
    view.stage.scrolled.emit(tuple(centres[0]), 12)
    settle(studio)
    assert isinstance(part(view, Role.PLAIN), Marks)


def test_hovering_names_the_row_and_its_distance_to_every_centre(studio, tmp_path):
    columns = {
        "name": ["a", "b", "<b>c</b>", "d", "e"],
        "x": [0, "", 2, 10, 12],
        "<i>y</i>": [1, 1, 1, 1, 1.0001],
    }
    view = show(studio, write_table(tmp_path, **columns))
    studio.session.change_selection(features=("x", "<i>y</i>"), scale="none", reference=None)
    settle(studio)
    studio.session.change_settings(n_clusters=2)
    run_to_end(studio)
    words = QTextDocumentFragment.fromHtml(hover(studio, row_pixels(view)[1])).toPlainText().split()
    assert (
        " ".join(words)
        == "Row 3: <b>c</b> x: 2 <i>y</i>: 1 Distance to each centre ● Cluster 1 1.00 ● Cluster 2 9.00"
    )
    assert hover(studio, view.panels[0].viewport.corners.mean(axis=0)) == ""


def test_selected_rows_are_the_tables_even_where_some_were_left_out(studio, tmp_path):
    view = show(studio, write_table(tmp_path, x=[0, "", 2, 10, 12], y=[1, 2, 3, 4, 6]))
    places = row_pixels(view)
    click(studio, places[1])
    assert np.flatnonzero(studio.session.selected).tolist() == [2]
    drag(studio, places[2] + (-6, 6), places[3] + (6, -6), SHIFT)
    assert np.flatnonzero(studio.session.selected).tolist() == [2, 3, 4]
    assert len(part(view, Role.SELECTED).places) == 3
    click(studio, (places[1] + places[2]) / 2)
    assert studio.session.selected is None


def test_a_click_in_the_legend_selects_that_cluster(studio):
    view = show(studio, IRIS, k=3)
    click(studio, view.legend.cell(2).center().toTuple())
    assert np.array_equal(studio.session.selected, studio.session.fit.labels == 2)


def test_the_sixteen_irises_that_disagree_with_their_species_are_ringed(studio):
    view = show(studio, IRIS, k=3)
    assert len(part(view, Role.DISAGREEING).places) == 16
    switch(studio, "disagreeing")
    assert part(view, Role.DISAGREEING) is None


def test_regions_need_exactly_two_columns_and_ellipses_a_covariance(studio, tmp_path):
    view = show(studio, IRIS, k=3, metric="gaussian")
    options = view.show_menu.options
    assert (options["regions"].isEnabled(), options["ellipses"].isChecked()) == (False, True)
    show(studio, blobs(tmp_path, 30), k=3, metric="euclidean")
    assert (options["regions"].isChecked(), options["ellipses"].isEnabled()) == (True, False)
    corners = view.panels[0].viewport.corners + np.array([[3], [-3]])
    points = np.array(
        [view.panels[0].point_at(each, studio.session.shown.prepared.matrix) for each in corners]
    )
    assert np.array_equal(styles_at(view, corners), studio.session.fit.model.predict(points))


@pytest.mark.parametrize("option", ["trails", "lines", "ellipses", "proportions"])
def test_each_option_changes_the_picture_and_changes_it_back(studio, option):
    view = show(studio, IRIS, k=3, metric="mahalanobis", init="random")
    before = pixels(view)
    switch(studio, option)
    assert not np.array_equal(pixels(view), before)
    switch(studio, option)
    assert np.array_equal(pixels(view), before)


def test_new_rows_come_into_sight_and_far_ones_are_flagged(studio):
    view = show(studio, IRIS, k=3)
    result = studio.session.result
    rows = np.array([result.centers[0], result.centers[0] + 20])
    table = table_from_columns("new", dict(zip(result.prepared.encoding.names, rows.T, strict=True)))
    studio.session.update(prediction=predict(result, table))
    settle(studio)
    (far,) = view.panels[0].viewport.to_pixels(part(view, Role.FAR).places)
    assert len(part(view, Role.NEW).places) == 1
    assert "Far from every cluster" in hover(studio, far)
    studio.session.update(prediction=None)
    settle(studio)
    assert view.coordinates.high[0] < 5


def test_thirty_long_names_are_all_listed_beside_the_plot(studio, tmp_path):
    view = show(studio, blobs(tmp_path, 300, k=30), k=30, n_init=1, refine=False)
    studio.session.revise(studio.session.result.renamed(3, "A very long name indeed " * 8))
    settle(studio)
    assert view.legend.n_listed == 30
    assert view.stage.rect().contains(view.legend.cell(29).toRect())
    assert view.stage.width() / 2 < view.panels[0].viewport.corners[1, 0] < view.legend.box.left()


def test_a_hidden_plot_does_no_work_and_is_fresh_when_shown(studio, tmp_path):
    view = show(studio, IRIS, k=3)
    studio.tabs.open("Pairs")
    open_table(studio, blobs(tmp_path, 40))
    assert view.coordinates is None
    studio.tabs.open("Scatter")
    assert len(part(view, Role.PLAIN).places) == 40


def test_the_plot_follows_the_theme(studio):
    view = show(studio, IRIS, k=3)
    light = pixels(view)
    theme.apply(theme.DARK)
    settle(studio)
    dark = pixels(view)
    theme.apply(theme.LIGHT)
    settle(studio)
    assert np.median(dark) < 40
    assert np.array_equal(pixels(view), light)


def test_axes_zoom_and_options_come_back_from_their_state(studio):
    view = show(studio, IRIS, k=3)
    view.show_pair(2, 3)
    switch(studio, "lines")
    drag(studio, (200, 200), (240, 170))
    state, before = json.loads(json.dumps(view.state())), pixels(view)
    view.restore({"axes": 7, "zoom": [1.0, 1.0, "x"], "show": [1]})
    settle(studio)
    assert titles(view)[0].startswith("Component 1")
    view.restore(state)
    settle(studio)
    assert np.array_equal(pixels(view), before)


def test_figures_are_sharp_and_leave_the_screen_as_it_was(studio, tmp_path):
    view = show(studio, IRIS, k=3)
    before = pixels(view)
    save_figure(view.figure(), tmp_path / "plot.svg")
    drawing = (tmp_path / "plot.svg").read_text("utf-8")
    assert drawing.count("<path") >= 150
    assert "<image" not in drawing
    assert "Cluster 3" in drawing
    assert figure_image(view.figure(), 2).width() == 2 * view.stage.width()
    assert np.array_equal(pixels(view), before)
