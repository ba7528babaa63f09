import pytest
from PySide6.QtCore import Qt

from kmeans_gui.ui import dialogs
from kmeans_gui.ui.import_dialog import ImportDialog
from kmeans_gui.ui.predict_dialog import PredictDialog
from tests.ui.driving import open_table, run_to_end, settle


@pytest.fixture
def panel(studio, tmp_path):
    (tmp_path / "za.csv").write_text("z,a\n0,100\n2,100\n10,500\n12,500\n")
    open_table(studio, tmp_path / "za.csv")
    studio.session.change_settings(n_clusters=2)
    run_to_end(studio)
    studio.assign_new_rows()
    settle(studio)
    return studio.findChild(PredictDialog).panel


def type_row(qtbot, studio, panel, **cells):
    for name, text in cells.items():
        panel.form.fields[name].clear()
        qtbot.keyClicks(panel.form.fields[name], text)
    qtbot.keyClick(panel.form.fields[name], Qt.Key.Key_Return)
    settle(studio)


def open_file(monkeypatch, studio, panel, path):
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: path)
    panel.open_button.click()
    settle(studio)


def test_a_typed_row_is_assigned_with_the_enter_key(qtbot, studio, panel):
    type_row(qtbot, studio, panel, z="11", a="480")
    assert studio.session.prediction.labels.tolist() == [1]
    assert "Nearest: Cluster 2" in panel.message.text()


def test_a_mistyped_number_is_named_and_takes_the_last_answer_away(qtbot, studio, panel):
    type_row(qtbot, studio, panel, z="11", a="480")
    type_row(qtbot, studio, panel, a="lots")
    assert panel.problem.isVisible()
    assert "“a” needs a number" in panel.problem.text()
    assert (studio.session.prediction, panel.message.isVisible()) == (None, False)


def test_a_files_rows_are_counted_exported_and_cleared(monkeypatch, studio, panel, tmp_path):
    (tmp_path / "new.csv").write_text("a,z\n120,1\n100,2\n9000,300\n")
    open_file(monkeypatch, studio, panel, tmp_path / "new.csv")
    assert [panel.counts.item(row).text() for row in (0, 1)] == ["Cluster 1: 2 rows", "Cluster 2: 1 row"]
    assert "Row 3 is far" in panel.message.text()

    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "out.csv")
    panel.export_button.click()
    settle(studio)
    clusters = [line.split(",")[2] for line in (tmp_path / "out.csv").read_text().splitlines()]
    assert clusters == ["cluster", "1", "1", "2"]

    panel.clear_button.click()
    settle(studio)
    assert (studio.session.prediction, panel.export_button.isEnabled()) == (None, False)


def test_a_missing_column_is_named(monkeypatch, studio, panel, tmp_path):
    (tmp_path / "new.csv").write_text("a,y\n120,1\n")
    open_file(monkeypatch, studio, panel, tmp_path / "new.csv")
    assert "no column “z”" in panel.problem.text()


def test_a_file_that_cannot_be_read_offers_the_import_options(monkeypatch, studio, panel, tmp_path):
    (tmp_path / "new.csv").write_text("a,z\n120,1\n100,2\n1,2,3,4\n100,2\n")
    open_file(monkeypatch, studio, panel, tmp_path / "new.csv")
    assert panel.findChild(ImportDialog).isVisible()


def test_a_new_run_withdraws_the_answer_and_keeps_what_was_typed(qtbot, studio, panel):
    type_row(qtbot, studio, panel, z="11", a="480")
    run_to_end(studio)
    assert (studio.session.prediction, panel.message.isVisible()) == (None, False)
    assert panel.form.cells() == {"z": "11", "a": "480"}


def test_the_tab_key_goes_through_the_fields_to_the_button(panel):
    panel.open_button.setFocus()
    visited = []
    for _ in range(3):
        panel.focusNextChild()
        visited.append(panel.window().focusWidget())
    assert visited == [*panel.form.fields.values(), panel.assign_button]
