from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.metrics import adjusted_rand_score

from tests.ui.driving import choose, run_to_end, settle
from tests.ui.views.reading import (
    cells,
    click,
    click_cell,
    click_row,
    listed,
    open_text,
    run_with,
    selected_rows,
    shown,
)


def test_runs_are_listed_and_one_can_be_returned_to(iris_studio):
    view, session = shown(iris_studio, "Runs"), iris_studio.session
    assert view.is_empty
    run_to_end(iris_studio)
    run_with(iris_studio, n_clusters=2)
    assert listed(view.list)[0] == [
        "1",
        "3",
        "Euclidean",
        "None",
        "4",
        "k-means++",
        "78.8514",
        "0.553",
        "0.730",
    ]
    assert not view.back_button.isEnabled()
    click_row(view.list, 0)
    settle(iris_studio)
    click(view.back_button)
    assert session.result.n_clusters == session.recipe.settings.n_clusters == 3
    QTest.keyClick(view.list, Qt.Key.Key_Down)
    QTest.keyClick(view.list, Qt.Key.Key_Return)
    assert session.result.n_clusters == 2


def test_other_distances_are_compared_but_their_objectives_are_not(iris_studio):
    run_to_end(iris_studio)
    run_with(iris_studio, metric="mahalanobis")
    page = shown(iris_studio, "Runs").comparison
    first, second = (run.fit.labels for run in iris_studio.session.runs)
    assert cells(page.lines)["Distance"] == ["Mahalanobis", "Euclidean"]
    assert "Clusters" not in cells(page.lines)
    assert "not comparable" in page.caution.text()
    objective = page.lines.sheet.rows.names.index("Objective")
    assert not any(page.lines.sheet.cell(objective, column).is_bold for column in (0, 1))
    assert page.ari.value.text() == f"{adjusted_rand_score(first, second):.3f}"


def test_the_lower_objective_wins_between_like_runs(iris_studio):
    run_to_end(iris_studio)
    run_with(iris_studio, n_clusters=5)
    run_with(iris_studio, n_clusters=3, init="round-robin", max_iter=1)
    view = shown(iris_studio, "Runs")
    choose(view.other, "Run 1: k = 3, Euclidean")
    settle(iris_studio)
    sheet = view.comparison.lines.sheet
    objective = sheet.rows.names.index("Objective")
    assert [sheet.cell(objective, column).is_bold for column in (0, 1)] == [False, True]
    assert not view.comparison.caution.isVisible()


def test_runs_are_compared_on_the_rows_that_both_used(studio, tmp_path):
    open_text(studio, tmp_path, "x,y\n0,0.5\n,1\n2,1.5\n10,\n11,9\n12,9.5\n")
    for feature in ("x", "y"):
        studio.session.change_selection(features=(feature,))
        run_with(studio, n_clusters=2)
    page = shown(studio, "Runs").comparison
    assert page.summary.text() == "The runs group the 4 rows that both used in the same way."
    assert cells(page.lines)["Features"] == ["1, with y", "1, with x"]
    click_cell(page.counts, 0, 1)
    assert selected_rows(studio) == [0, 2]


def test_runs_keep_their_numbers_when_old_ones_are_dropped(iris_studio, monkeypatch):
    monkeypatch.setattr("kmeans_gui.workflow.runs.MAX_RUNS", 2)
    for k in (2, 3, 4):
        run_with(iris_studio, n_clusters=k)
    view = shown(iris_studio, "Runs")
    assert [row[:2] for row in listed(view.list)] == [["2", "3"], ["3", "4"]]
    assert view.comparison.title.text() == "Run 3 against run 2"
