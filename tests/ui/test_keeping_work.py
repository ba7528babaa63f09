import pytest

from kmeans_gui.tables.samples import REAL
from kmeans_gui.ui import dialogs
from kmeans_gui.ui.app import create_window
from kmeans_gui.ui.tabs import VIEWS
from tests.ui.driving import open_table, run_to_end, settle


@pytest.fixture
def asked(studio, monkeypatch):
    """Records each question about saving, and answers with `asked.answer`."""

    class Questions(list):
        answer = dialogs.Button.Cancel

    questions = Questions()
    monkeypatch.setattr(dialogs, "ask_to_save", lambda _, what: questions.append(what) or questions.answer)
    return questions


def rename_first_cluster(window, name):
    clusters = window.result.clusters
    assert clusters.setData(clusters.index(0), name)
    settle(window)


def test_a_casual_look_closes_without_a_question(iris_studio, asked):
    run_to_end(iris_studio)
    assert iris_studio.close()
    assert not asked


def test_unsaved_names_and_centres_are_not_lost_without_a_question(iris_studio, asked):
    iris_studio.session.place_centers(((5, 3, 1, 0), (6, 3, 5, 2)))
    assert not iris_studio.close()
    run_to_end(iris_studio)
    rename_first_cluster(iris_studio, "Small")
    iris_studio.opener.open(REAL[1])
    settle(iris_studio)
    assert ["centres" in asked[0], "names" in asked[1]] == [True, True]
    assert iris_studio.session.result.names[0] == "Small"


def test_the_window_closes_after_saving_only_if_the_save_worked(iris_studio, asked, save_to, tmp_path):
    run_to_end(iris_studio)
    rename_first_cluster(iris_studio, "Middle")
    asked.answer = dialogs.Button.Save
    for folder, stays in ((tmp_path / "absent", True), (tmp_path, False)):
        path = save_to(folder / "work.kmeans")
        iris_studio.close()
        settle(iris_studio)
        assert (iris_studio.isVisible(), path.exists()) == (stays, not stays)


def test_a_project_reopens_to_the_same_screen_after_its_source_has_gone(studio, save_to, tmp_path):
    source = tmp_path / "flowers.csv"
    source.write_bytes(REAL[0].path.read_bytes())
    open_table(studio, source)
    studio.parameters.clusters.setValue(4)
    run_to_end(studio)
    rename_first_cluster(studio, "<b>=1+1</b>")
    studio.tabs.open("Scatter").show_pair(2, 3)
    studio.playback.seek(3)
    settle(studio)
    picture = studio.tabs.view.figure().grab().toImage()
    path = save_to(tmp_path / "work.kmeans")
    studio.menus.actions["Save project"].trigger()
    settle(studio)
    source.unlink()

    later = create_window()
    later.resize(studio.size())
    later.show()
    open_table(later, path)
    try:
        assert later.session.result.names[0] == "<b>=1+1</b>"
        assert (later.parameters.clusters.value(), later.playback.position) == (4, 3)
        assert not later.session.is_out_of_date
        assert not later.keeper.unsaved
        assert later.tabs.view.figure().grab().toImage() == picture
    finally:
        later.close()
        later.deleteLater()


def test_names_outlast_a_run_that_finds_the_same_clusters_and_no_other(iris_studio):
    run_to_end(iris_studio)
    rename_first_cluster(iris_studio, "Middle")
    for settings, name in (({"n_clusters": 4}, "Cluster 1"), ({"n_clusters": 3, "seed": 5}, "Middle")):
        iris_studio.session.change_settings(**settings)
        run_to_end(iris_studio)
        assert iris_studio.session.result.names[0] == name


def test_names_of_an_earlier_run_are_asked_about_even_after_saving(iris_studio, asked, save_to, tmp_path):
    run_to_end(iris_studio)
    rename_first_cluster(iris_studio, "Middle")
    iris_studio.session.change_settings(n_clusters=4)
    run_to_end(iris_studio)
    four = save_to(tmp_path / "four.kmeans")
    iris_studio.keeper.save()
    settle(iris_studio)

    asked.answer, three = dialogs.Button.Save, save_to(tmp_path / "three.kmeans")
    iris_studio.opener.open(four)
    settle(iris_studio)
    assert asked == ["The names that you gave the clusters of run 1"]
    assert iris_studio.session.result.n_clusters == 4
    open_table(iris_studio, three)
    assert iris_studio.session.result.names[0] == "Middle"


@pytest.mark.parametrize(
    "odd", [None, True, -7, 10**30, 1e308, "x", [], [[]], {"a": []}, [9, 10**30], [0.0, 5e-324, 0.0, 1e300]]
)
def test_a_project_opens_whatever_its_screen_holds(iris_studio, odd, save_to, tmp_path, monkeypatch):
    run_to_end(iris_studio)
    for title in VIEWS:
        iris_studio.show_view(title)
    views = {title: dict.fromkeys(state, odd) for title, state in iris_studio.tabs.state()["views"].items()}
    views["Scatter"]["axes"] = ["component 1", "component 2"]
    screen = dict.fromkeys(("tab", "colour_by", "playback"), odd) | {"views": views}
    monkeypatch.setattr(iris_studio.keeper, "_screen", lambda: screen)
    path = save_to(tmp_path / "odd.kmeans")
    iris_studio.keeper.save()
    settle(iris_studio)
    open_table(iris_studio, REAL[1])
    open_table(iris_studio, path)
    for title in VIEWS:
        iris_studio.show_view(title)
        settle(iris_studio)
    assert iris_studio.session.frame.step in iris_studio.playback.steps
    assert len(iris_studio.tabs.open("Scatter").points.pictures[0].parts[0].codes) == 150
