import pytest

from kmeans_gui.tables.samples import REAL
from kmeans_gui.ui import dialogs
from kmeans_gui.ui.app import create_window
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
