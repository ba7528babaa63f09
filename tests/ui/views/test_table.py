import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driving import settle
from tests.ui.views.reading import GAPPY, click, click_row, listed, open_text, run_with, selected_rows, shown

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def sort_by(window, view, column):
    click(view.header.viewport(), QPoint(view.header.sectionViewportPosition(column) + 20, 10))
    settle(window)


def column_of(view, column):
    return [row[column] for row in listed(view.rows)]


def test_every_row_shows_with_its_cluster_and_gaps_are_marked(studio, tmp_path):
    open_text(studio, tmp_path, GAPPY, k=2)
    view = shown(studio, "Table")
    assert listed(view.rows) == [
        ["Cluster 1", "a", "0"],
        ["left out", "b", "missing"],
        ["Cluster 1", "c", "2"],
        ["Cluster 2", "d", "10"],
        ["Cluster 2", "e", "12"],
    ]
    assert [heading.note for heading in view.cells.headings[1:]] == ["not used", "feature"]
    assert view.summary.text() == "5 rows, 1 left out"


def test_an_unreadable_cell_is_shown_as_written_and_explained(studio, tmp_path):
    open_text(studio, tmp_path, "income\n<i>unknown\n" + "".join(f"{row * 7 % 90}.5\n" for row in range(200)))
    studio.controller.open(
        tmp_path / "table.csv", type(studio.session.table.options)(header=True, skip_rows=0)
    )
    settle(studio)
    view = shown(studio, "Table")
    assert column_of(view, 1)[0] == "⚠ <i>unknown"
    assert "&lt;i&gt;unknown” is not a number" in listed(view.rows, Qt.ItemDataRole.ToolTipRole)[0][1]


def test_headings_sort_up_then_down_then_restore_the_order(studio, tmp_path):
    open_text(studio, tmp_path, "x\n10\n9\n100\n2.5\n")
    view = shown(studio, "Table")
    for expected in (["2.5", "9", "10", "100"], ["100", "10", "9", "2.5"], ["10", "9", "100", "2.5"]):
        sort_by(studio, view, 1)
        assert column_of(view, 1) == expected


def test_cluster_ten_sorts_after_nine_and_a_new_run_sorts_again(studio, tmp_path):
    rows = (f"{group * 1000 + row / 8}\n" for group in range(12) for row in range(group + 1))
    open_text(studio, tmp_path, "x\n" + "".join(rows), k=12)
    view = shown(studio, "Table")
    sort_by(studio, view, 0)
    assert list(dict.fromkeys(column_of(view, 0))) == [f"Cluster {number}" for number in range(1, 13)]
    run_with(studio, n_clusters=3)
    assert column_of(view, 0) == sorted(column_of(view, 0))
    assert set(column_of(view, 0)) == {"Cluster 1", "Cluster 2", "Cluster 3"}


def test_clicks_and_keys_select_the_files_rows_whatever_the_order(studio, tmp_path):
    open_text(studio, tmp_path, "x\n10\n9\n100\n2.5\n50\n")
    view = shown(studio, "Table")
    sort_by(studio, view, 1)
    click_row(view.rows, 0)
    assert selected_rows(studio) == [3]
    click_row(view.rows, 2, SHIFT)
    assert selected_rows(studio) == [0, 1, 3]
    click_row(view.rows, 1, CONTROL)
    assert selected_rows(studio) == [0, 3]
    QTest.keyClick(view.rows, Qt.Key.Key_Down)
    QTest.keyClick(view.rows, Qt.Key.Key_Down, SHIFT)
    assert selected_rows(studio) == [0, 4]
    QTest.keyClick(view.rows, Qt.Key.Key_A, CONTROL)
    assert selected_rows(studio) == [0, 1, 2, 3, 4]
    click(view.clear_button)
    assert studio.session.selected is None


def test_a_selection_from_elsewhere_is_shown_filtered_and_copied(studio, tmp_path):
    open_text(studio, tmp_path, GAPPY, k=2)
    view = shown(studio, "Table")
    studio.session.update(selected=np.array([True, True, False, False, True]))
    settle(studio)
    fills = [bool(view.cells.entry(row, 1).fill) for row in range(5)]
    assert fills == [True, True, False, False, True]
    view.only_selected.click()
    sort_by(studio, view, 2)
    click_row(view.rows, 0)
    assert selected_rows(studio) == [0, 1, 4]
    assert column_of(view, 1) == ["a", "e", "b"]
    QTest.keyClick(view.rows, Qt.Key.Key_C, CONTROL)
    settle(studio)
    assert QApplication.clipboard().text().splitlines() == [
        "name\tx\tcluster",
        "a\t0\t1",
        "e\t12\t2",
        "b\t\t",
    ]


def test_another_table_starts_unsorted_and_needs_no_features(studio, tmp_path):
    open_text(studio, tmp_path, GAPPY)
    view = shown(studio, "Table")
    sort_by(studio, view, 2)
    state = view.state()
    open_text(studio, tmp_path, "p,q\n7,3.5\n1,0.5\n")
    studio.session.change_selection(features=())
    settle(studio)
    assert studio.session.dataset is None
    assert column_of(view, 1) == ["7", "1"]
    view.restore(state)
    settle(studio)
    assert column_of(view, 1) == ["1", "7"]


def test_enter_sorts_by_the_current_column(studio, tmp_path):
    open_text(studio, tmp_path, "x\n10\n9\n100\n")
    view = shown(studio, "Table")
    for expected in (["9", "10", "100"], ["100", "10", "9"], ["10", "9", "100"]):
        view.rows.setCurrentIndex(view.cells.index(0, 1))
        QTest.keyClick(view.rows, Qt.Key.Key_Return)
        settle(studio)
        assert column_of(view, 1) == expected


def test_filtering_far_down_a_long_table_starts_at_the_top(studio, tmp_path):
    open_text(studio, tmp_path, "x\n" + "1.5\n2.5\n" * 500)
    view = shown(studio, "Table")
    view.rows.scrollToBottom()
    studio.session.update(selected=np.arange(1000) % 2 == 0)
    view.only_selected.setChecked(True)
    settle(studio)
    assert (view.cells.n_rows, view.rows.rowAt(0)) == (500, 0)


def test_it_scrolls_to_a_selection_made_elsewhere(studio, tmp_path):
    open_text(studio, tmp_path, "x\n" + "1.5\n2.5\n" * 200)
    studio.session.update(selected=np.arange(400) == 300)
    view = shown(studio, "Table")
    assert view.rows.rowAt(0) <= 300 <= view.rows.rowAt(view.rows.viewport().height() - 1)


def test_selecting_none_brings_all_rows_back_for_good(studio, tmp_path):
    open_text(studio, tmp_path, GAPPY)
    view = shown(studio, "Table")
    click_row(view.rows, 0)
    settle(studio)
    view.only_selected.click()
    click(view.clear_button)
    settle(studio)
    click_row(view.rows, 2)
    assert selected_rows(studio) == [2]
    assert view.cells.n_rows == 5


def test_sorted_cells_are_fetched_as_they_come_in_sight(studio, tmp_path):
    open_text(studio, tmp_path, "x\n" + "".join(f"{row * 7 % 500}.5\n" for row in range(500)))
    view = shown(studio, "Table")
    sort_by(studio, view, 1)
    view.rows.scrollToBottom()
    settle(studio)
    assert view.cells.painted(499, 1).text == "499.5"
