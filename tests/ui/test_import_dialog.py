import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from xlsxwriter import Workbook

from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.ui.import_dialog import ImportDialog
from tests.ui.driving import choose, settle
from tests.ui.views.reading import listed


@pytest.fixture
def dialog_for(studio):
    def opened(source, problem=""):
        dialog = ImportDialog(studio.session, source, ReadOptions(), problem, studio)
        dialog.open()
        settle(studio)
        return dialog

    return opened


def test_it_shows_what_was_detected_and_leaves_it_automatic(dialog_for, tmp_path):
    (path := tmp_path / "a.csv").write_text("A title\na;b\n0,125;2,5\n1,375;3\n")
    dialog = dialog_for(path)
    assert listed(dialog.preview) == [["0,125", "2,5"], ["1,375", "3"]]
    assert dialog.choices["separator"].currentText() == "Automatic: Semicolon"
    assert dialog.choices["decimal"].currentText() == "Automatic: Comma"
    assert dialog.skip_rows.text() == "Automatic: 1"
    assert dialog.options == ReadOptions()


def test_the_preview_follows_each_choice(studio, dialog_for):
    dialog = dialog_for("a\tb\n1\t2\n3\t4\n")
    choose(dialog.choices["header"], "Data")
    dialog.skip_rows.setValue(1)
    settle(studio)
    assert listed(dialog.preview) == [["1", "2"], ["3", "4"]]
    QTest.keyClick(dialog.skip_rows, Qt.Key.Key_Return)
    assert dialog.result() == ImportDialog.DialogCode.Accepted
    assert dialog.options == ReadOptions(header=False, skip_rows=1)


def test_the_problem_stands_until_the_options_change(studio, dialog_for):
    dialog = dialog_for("a\tb\n1\t2\n3\t4\n", "Line 9,000 has <b>3</b> cells.")
    assert dialog.problem.text() == "Line 9,000 has <b>3</b> cells."
    choose(dialog.choices["separator"], "Tab")
    settle(studio)
    assert not dialog.problem.isVisible()


def test_a_workbook_offers_its_sheets(studio, dialog_for, tmp_path):

    with Workbook(path := tmp_path / "book.xlsx") as book:
        for name, value in (("First", 1), ("Second", 7)):
            book.add_worksheet(name).write_column(0, 0, ["x", value, value + 2])
    dialog = dialog_for(path)
    assert not dialog.choices["separator"].isEnabled()
    choose(dialog.choices["sheet"], "Second")
    settle(studio)
    assert listed(dialog.preview) == [["7"], ["9"]]


def test_a_file_that_has_gone_is_reported_in_the_dialog(dialog_for, tmp_path):
    assert "gone.csv" in dialog_for(tmp_path / "gone.csv").problem.text()


def test_a_wrong_decimal_mark_shows_as_text(studio, dialog_for):
    dialog = dialog_for("a;b\n0,5;2\n1,25;3\n")
    assert [heading.note for heading in dialog.preview.entries.headings] == ["numbers", "numbers"]
    choose(dialog.choices["decimal"], "Point")
    settle(studio)
    assert [heading.note for heading in dialog.preview.entries.headings] == ["text", "numbers"]
