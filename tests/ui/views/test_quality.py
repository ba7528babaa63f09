from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kmeans_gui.analysis import silhouette
from tests.ui.driving import run_to_end, settle
from tests.ui.views.reading import blobs_text, cells, click, click_cell, open_text, selected_rows, shown


def test_iris_gets_its_known_scores(iris_studio):
    run_to_end(iris_studio)
    view = shown(iris_studio, "Quality")
    scores = [score.value.text() for score in (view.silhouette, view.ari, view.nmi, view.accuracy)]
    assert scores == ["0.553", "0.730", "0.758", "89.3%"]
    assert "Reasonable" in view.reading.text()
    assert "all 150 rows, by Euclidean" in view.reading.text()
    assert list(cells(view.counts).values()) == [["0", "48", "14"], ["50", "0", "0"], ["0", "2", "36"]]


def test_cells_and_disagreeing_rows_become_the_selection(iris_studio):
    run_to_end(iris_studio)
    view = shown(iris_studio, "Quality")
    click(view.select_disagreeing)
    assert len(selected_rows(iris_studio)) == 16
    click_cell(view.counts, 2, 1)
    assert selected_rows(iris_studio) == [52, 77]
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Left, Qt.Key.Key_Return):
        QTest.keyClick(view.counts, key)
    assert selected_rows(iris_studio) == list(range(50))


def test_the_selection_skips_rows_that_were_left_out(studio, tmp_path):
    open_text(studio, tmp_path, "x,class\n0,a\n,a\n2,a\n1,a\n10,b\n12,b\n11,a\n13,b\n")
    studio.session.change_selection(features=("x",), reference="class")
    studio.session.change_settings(n_clusters=2)
    run_to_end(studio)
    click(shown(studio, "Quality").select_disagreeing)
    assert selected_rows(studio) == [6]


def test_one_cluster_and_no_reference_are_explained(studio, tmp_path):
    open_text(studio, tmp_path, "x\n0\n2\n10\n12\n", k=1)
    view = shown(studio, "Quality")
    assert "not applicable" in view.reading.text()
    assert "reference" in view.match_note.text()
    assert not (view.plot.isVisible() or view.counts.isVisible() or view.select_disagreeing.isEnabled())


def test_a_sample_is_labelled(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(silhouette, "EXACT_ROWS", 200)
    monkeypatch.setattr(silhouette, "SAMPLE_ROWS", 120)
    open_text(studio, tmp_path, blobs_text(600, 2, 3), k=3)
    view = shown(studio, "Quality")
    assert "a sample of" in view.reading.text()
    assert view.silhouette.value.text().startswith("≈")


def test_old_scores_are_not_shown_while_new_ones_are_measured(iris_studio):
    run_to_end(iris_studio)
    view, session = shown(iris_studio, "Quality"), iris_studio.session
    session.revise(replace(session.result, scores=None))
    view.catch_up()
    assert view.figure() is None
    settle(iris_studio)
    assert view.figure() is not None
