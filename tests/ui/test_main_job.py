"""Open, run, export."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog
from sklearn.datasets import load_iris

from kmeans_gui.tables.samples import REAL
from kmeans_gui.ui.panels.centers_dialog import CentersDialog
from kmeans_gui.workflow import palette
from tests.ui.driving import choose, open_table, run_to_end, settle, wait_until


@pytest.fixture
def iris_dat(tmp_path):
    """Space-separated, no header, the class first, millimetres."""
    iris, path = load_iris(), tmp_path / "Iris-Data.dat"
    np.savetxt(path, np.column_stack([iris.target + 1, np.rint(iris.data * 10)]), fmt="%d")
    return path


@pytest.fixture
def endless(studio, tmp_path):
    """A window in the middle of a run that would take minutes."""
    path = tmp_path / "noise.npy"
    np.save(path, np.random.default_rng(0).random((60_000, 6)))
    open_table(studio, path)
    studio.session.change_settings(n_clusters=40, n_init=10_000)
    studio.menus.actions["Run"].trigger()
    wait_until(lambda: studio.session.frame is not None and studio.session.frame.labels is not None)
    assert studio.session.is_running
    return studio


def test_iris_is_opened_clustered_and_exported_with_no_setting_touched(studio, iris_dat, tmp_path, save_to):
    open_table(studio, iris_dat)
    run_to_end(studio)
    studio.playback.seek(1)  # Export writes the result, wherever the slider stands.
    target = save_to(tmp_path / "out.csv")
    studio.menus.actions["Export labels"].trigger()
    settle(studio)

    header, *rows = csv.reader(target.read_text(encoding="utf-8-sig").splitlines())
    assert header[-1] == "cluster"
    assert [row[:-1] for row in rows] == [line.split() for line in iris_dat.read_text().splitlines()]
    assert np.bincount([int(row[-1]) for row in rows]).tolist() == [0, 62, 50, 38]
    assert studio.result.outcome.text().startswith("Converged in")


def test_the_clusters_are_painted_in_their_colours(iris_studio):
    def pixels_by_cluster():
        image = iris_studio.tabs.view.figure().grab().toImage()
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, 2::-1].astype(int)
        colours = [QColor(palette.colour(cluster)).getRgb()[:3] for cluster in range(5)]
        return np.array([(np.abs(pixels - colour).max(axis=1) < 45).sum() for colour in colours])

    before = pixels_by_cluster()
    iris_studio.parameters.clusters.setValue(5)
    run_to_end(iris_studio)
    assert (pixels_by_cluster()[3:] > before[3:] + 200).all()


def test_a_dropped_file_opens(studio, iris_dat):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(iris_dat))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    studio.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *buttons))
    settle(studio)
    assert studio.session.table.n_rows == 150
    assert studio.windowTitle().startswith("Iris-Data.dat")


def test_pasted_cells_are_clustered_from_typed_centres(studio):
    QApplication.clipboard().setText("1\t2\n3\t2\n4\t5\n6\t5\n")
    studio.menus.actions["Paste table"].trigger()
    settle(studio)
    choose(studio.parameters.start, "Placed by hand")
    settle(studio)
    studio.parameters.type_centers.click()
    dialog = studio.findChild(CentersDialog)
    dialog.editor.setPlainText("1, 2, 3")
    dialog.accept()
    assert "one number a column" in dialog.problem.text()
    dialog.editor.setPlainText("1, 2\n6 5")
    dialog.accept()
    run_to_end(studio)

    result = studio.session.result
    assert result.centers.tolist() == [[2, 2], [5, 5]]
    assert (result.fit.inertia, result.fit.n_iter) == (4, 2)


@pytest.mark.parametrize(
    ("distance", "n_iter", "sizes"),
    [("Mahalanobis", 10, [50, 41, 59]), ("Mahalanobis per cluster", 15, [49, 35, 66])],
)
def test_the_round_robin_runs_can_be_set_up_in_the_window(studio, iris_dat, distance, n_iter, sizes):
    open_table(studio, iris_dat)
    choose(studio.parameters.distance, distance)
    choose(studio.parameters.start, "Round-robin")
    run_to_end(studio)
    assert studio.result.outcome.text() == f"Converged in {n_iter} iterations"
    assert studio.session.fit.sizes.tolist() == sizes


def test_a_changed_setting_marks_the_result_out_of_date_until_it_is_changed_back(iris_studio):
    run_to_end(iris_studio)
    model = iris_studio.data.model
    for change in (
        lambda: model.toggle(model.index(0, 0)),
        lambda: iris_studio.parameters.seed.setValue(1 - iris_studio.parameters.seed.value()),
    ):
        for is_stale in (True, False):
            change()
            settle(iris_studio)
            assert iris_studio.result.out_of_date.isVisible() == is_stale


def test_run_straight_after_a_tick_uses_the_new_columns(iris_studio):
    model = iris_studio.data.model
    model.toggle(model.index(0, 0))
    run_to_end(iris_studio)
    assert iris_studio.session.result.centers.shape == (3, 3)


def test_too_many_clusters_is_explained_beside_the_settings_and_the_result_stays(iris_studio):
    run_to_end(iris_studio)
    fit = iris_studio.session.fit
    iris_studio.parameters.clusters.setValue(151)
    run_to_end(iris_studio)
    assert iris_studio.parameters.problem.isVisible()
    assert "rows" in iris_studio.parameters.problem.text()
    assert iris_studio.session.fit is fit
    assert iris_studio.session.frame.is_result


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)) * 9, b"name,town\nAda,Leeds\nBo,York\n"])
def test_a_bad_file_gets_a_message_and_leaves_the_table_in_place(iris_studio, tmp_path, content):
    run_to_end(iris_studio)
    path, result = tmp_path / "bad.csv", iris_studio.session.result
    if content is not None:
        path.write_bytes(content)
    open_table(iris_studio, path)
    assert iris_studio.messages.isVisible()
    assert len(iris_studio.messages.text.text()) > 20
    assert iris_studio.session.result is result
    for dialog in iris_studio.findChildren(QDialog):
        dialog.reject()


@pytest.mark.parametrize("command", ["Export labels", "Export picture", "Export report", "Save project"])
def test_nothing_is_written_over_the_input_or_into_a_missing_folder(
    studio, iris_dat, tmp_path, save_to, command
):
    written = iris_dat.read_bytes()
    open_table(studio, iris_dat)
    run_to_end(studio)
    for target, cause in ((iris_dat, "never overwritten"), (tmp_path / "absent" / "out.csv", "Cannot write")):
        save_to(target.with_suffix(".png") if "picture" in command and target != iris_dat else target)
        studio.menus.actions[command].trigger()
        settle(studio)
        assert cause in studio.messages.text.text()
    assert iris_dat.read_bytes() == written


def test_stop_keeps_the_best_so_far(endless):
    endless.menus.actions["Stop"].trigger()
    settle(endless)
    assert endless.result.outcome.text().startswith("Not converged: stopped")
    assert endless.session.fit.sizes.sum() == 60_000
    assert endless.session.frame.is_result


def test_opening_another_table_ends_the_run(endless):
    open_table(endless, REAL[0])
    session = endless.session
    assert (session.is_running, session.result, session.frame, session.runs) == (False, None, None, ())
    assert endless.playback.steps == []


def test_closing_ends_the_run(endless):
    assert endless.close()
    assert endless.session.jobs.is_idle
