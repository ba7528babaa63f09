import numpy as np
from PySide6.QtCore import Qt

from kmeans_gui.analysis.picture import Role
from tests.ui.driving import run_to_end, settle
from tests.ui.views.plots import IRIS, blobs, click, drag, lone_rows, row_pixels, show, styles_at, write_table


def titles(view):
    return [axis.title for axis in view.coordinates.axes]


def wide_table(folder):
    """Twelve columns, of which only x2, x5, x7 and x11 tell the two kinds apart."""
    rows = np.random.default_rng(0).normal(size=(80, 12))
    rows[:40, [2, 5, 7, 11]] += 6
    columns = {f"x{j}": column.round(3) for j, column in enumerate(rows.T)}
    return write_table(folder, **columns, kind=["a"] * 40 + ["b"] * 40)


def test_every_pair_shows_the_clusters_and_follows_the_playback(studio):
    view = show(studio, IRIS, "Pairs", k=3)
    assert len(view.panels) == 12
    assert [set(curves) for curves in view.curves] == [{0, 1, 2}] * 4
    studio.playback.seek(0)
    settle(studio)
    assert set(styles_at(view, row_pixels(view)[lone_rows(view)])) == {-1}
    assert [set(curves) for curves in view.curves] == [{-1}] * 4


def test_a_click_opens_that_pair_in_scatter(studio):
    view = show(studio, IRIS, "Pairs")
    names = titles(view)
    panel = next(panel for panel in view.panels if panel.plane.pair == (3, 1))
    click(studio, panel.viewport.corners.mean(axis=0))
    assert studio.tabs.title == "Scatter"
    assert titles(studio.tabs.view) == [names[3], names[1]]


def test_rows_selected_in_one_plot_show_in_all(studio):
    view = show(studio, IRIS, "Pairs")
    (left, top), (right, bottom) = next(
        each for each in view.panels if each.plane.pair == (2, 3)
    ).viewport.corners
    drag(studio, (left + 1, top + 1), (left + (right - left) * 0.28, bottom + 30))
    assert np.flatnonzero(studio.session.selected).tolist() == list(range(50))
    parts = [part for picture in view.points.pictures for part in picture.parts]
    assert [len(part.places) for part in parts if part.role is Role.SELECTED] == [50] * 12


def test_a_wide_table_starts_from_its_most_telling_columns(studio, tmp_path):
    view = show(studio, wide_table(tmp_path), "Pairs")
    assert (titles(view), "classes" in view.columns.summary.text()) == (["x2", "x5", "x7", "x11"], True)
    studio.session.change_settings(n_clusters=2)
    run_to_end(studio)
    assert (titles(view), "clusters" in view.columns.summary.text()) == (["x2", "x5", "x7", "x11"], True)


def test_the_user_can_tick_other_columns_up_to_eight(studio, tmp_path):
    view = show(studio, wide_table(tmp_path), "Pairs")
    view.columns.button.menu().aboutToShow.emit()
    view.columns.list.item(11).setCheckState(Qt.CheckState.Unchecked)
    for index in range(10):
        view.columns.list.item(index).setCheckState(Qt.CheckState.Checked)
    settle(studio)
    assert titles(view) == view.state()["columns"] == [f"x{j}" for j in range(8)]
    assert view.columns.list.item(9).checkState() == Qt.CheckState.Unchecked


def test_one_column_shows_its_distribution(studio, tmp_path):
    view = show(studio, blobs(tmp_path, 60, n_columns=1), "Pairs", k=2)
    assert (view.panels, [set(curves) for curves in view.curves]) == ([], [{0, 1}])
    assert view.figure() is view.stage
