import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from sklearn.datasets import load_iris

from tests.ui.driving import choose, run_to_end, settle
from tests.ui.views.reading import blobs_text, cells, click, click_row, listed, open_text, run_with, shown


def test_classes_are_profiled_before_any_run(iris_studio):
    view = shown(iris_studio, "Profiles")
    assert [row[1] for row in listed(view.group_list)] == ["50", "50", "50"]
    assert next(iter(cells(view.heat_map).values())) == ["94%", "3.76", "1.46", "4.26", "5.55"]
    assert not view.group_list.model().flags(view.group_list.model().index(0, 0)) & Qt.ItemFlag.ItemIsEditable


def test_a_run_replaces_the_classes_and_the_choice_brings_them_back(iris_studio):
    view = shown(iris_studio, "Profiles")
    run_to_end(iris_studio)
    assert [row[1] for row in listed(view.group_list)] == ["62", "50", "38"]
    assert "low petal" in listed(view.group_list)[1][3]
    choose(view.colour.choice, "Class")
    settle(iris_studio)
    assert [row[1] for row in listed(view.group_list)] == ["50", "50", "50"]


def test_standardised_columns_read_in_the_files_units(studio, tmp_path):
    open_text(studio, tmp_path, "z,a\n0,100\n2,100\n10,500\n12,500\n")
    studio.session.change_selection(features=("a", "z"), scale="standard")
    run_with(studio, n_clusters=2)
    view = shown(studio, "Profiles")
    assert cells(view.heat_map) == {"a": ["100%", "300", "100", "500"], "z": ["96%", "6.0", "1.0", "11.0"]}
    choose(view.chart, "Box plots")
    settle(studio)
    z = studio.session.dataset.prepared.encoding.names.index("z")
    assert view.box_plots.boxes[z].median == pytest.approx([1, 11])


def test_boxes_hold_the_quartiles_of_each_class(iris_studio):
    view, iris = shown(iris_studio, "Profiles"), load_iris()
    choose(view.chart, "Box plots")
    settle(iris_studio)
    expected = [np.quantile(iris.data[iris.target == code, 2], 0.75) for code in range(3)]
    assert view.box_plots.boxes[2].q3 == pytest.approx(expected)


def test_a_cluster_is_named_from_the_keyboard_and_the_name_stays_text(iris_studio):
    run_to_end(iris_studio)
    view = shown(iris_studio, "Profiles")
    click_row(view.group_list, 1)
    QTest.keyClick(view.group_list, Qt.Key.Key_Return)
    editor = view.group_list.findChild(QLineEdit)
    QTest.keyClicks(editor, "<b>small</b>")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    settle(iris_studio)
    assert iris_studio.session.result.names == ("Cluster 1", "<b>small</b>", "Cluster 3")
    assert "<b>small</b>" in view.heat_map.sheet.columns.names
    assert "&lt;b&gt;small" in listed(view.group_list, Qt.ItemDataRole.ToolTipRole)[1][0]


def test_many_features_can_be_narrowed_and_the_choice_is_kept(studio, tmp_path):
    open_text(studio, tmp_path, blobs_text(60, 30, 3), k=3)
    view = shown(studio, "Profiles")
    assert len(cells(view.heat_map)) == 30
    choose(view.most, "Best 5")
    view.search.setText("M2")
    settle(studio)
    narrowed, state = cells(view.heat_map), view.state()
    assert len(narrowed) == 5
    assert all(name.startswith("m2") for name in narrowed)
    view.restore({"most": None, "chart": 7})
    view.restore(state)
    settle(studio)
    assert cells(view.heat_map) == narrowed


def test_without_groups_it_offers_to_run(studio, tmp_path):
    open_text(studio, tmp_path, blobs_text(30, 2, 3))
    view = shown(studio, "Profiles")
    assert view.figure() is None
    click(view.invitation.button)
    settle(studio)
    assert len(listed(view.group_list)) == 3
    assert view.figure() is not None


def test_a_hidden_tab_waits_and_never_shows_the_old_groups(iris_studio):
    view = shown(iris_studio, "Profiles")
    before = view.portrait
    shown(iris_studio, "Table")
    run_with(iris_studio, n_clusters=4)
    assert view.portrait is before
    iris_studio.tabs.open("Profiles")
    assert view.is_empty
    settle(iris_studio)
    assert len(listed(view.group_list)) == 4
