import subprocess
import sys

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QSlider,
    QTextBrowser,
)

from kmeans_gui.tables.samples import REAL
from kmeans_gui.ui import preferences, theme
from kmeans_gui.ui.app import create_window
from kmeans_gui.ui.crashes import CrashReporter
from kmeans_gui.ui.tabs import VIEWS
from tests.ui.driving import open_table, run_to_end, settle, wait_until


def test_the_empty_window_loads_neither_numba_nor_polars():
    script = (
        "import sys; from kmeans_gui.ui.app import create_window; w = create_window(); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"pyqtgraph", "numba", "polars"} & set(loaded.split()) == {"pyqtgraph"}


def test_every_view_fits_a_small_screen_and_names_its_controls(iris_studio):
    run_to_end(iris_studio)
    iris_studio.parameters.advanced.click()
    for title in VIEWS:
        iris_studio.show_view(title)
        settle(iris_studio)
        assert iris_studio.size().toTuple() == (1280, 720), title
        for kind in (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QSlider):
            for control in iris_studio.findChildren(kind):
                is_qts_own = isinstance(control, QHeaderView) or "Corner" in control.metaObject().className()
                if control.isVisible() and not is_qts_own:
                    assert control.accessibleName() or control.property("text"), (title, control)


def test_plots_turn_dark_with_the_window(iris_studio):
    for name, colours in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        iris_studio.menus.actions[name].trigger()
        settle(iris_studio)
        assert iris_studio.tabs.view.figure().grab().toImage().pixelColor(2, 2).name() == colours.background


def test_the_layout_and_recent_files_are_remembered_and_the_layout_can_be_reset(studio):
    open_table(studio, REAL[0].path)
    studio.docks.all["Result"].close()
    studio.close()

    later = create_window()
    later.show()
    open_table(later, preferences.recent_files()[0])
    assert not later.docks.all["Result"].isVisible()
    later.menus.actions["Reset layout"].trigger()
    assert later.docks.all["Result"].isVisible()
    later.close()
    later.deleteLater()


def test_an_unexpected_error_is_logged_and_shown_and_the_work_stays(iris_studio, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    run_to_end(iris_studio)
    reporter = CrashReporter(iris_studio, tmp_path)
    monkeypatch.setattr("kmeans_gui.workflow.clustering.cluster", lambda *_: 1 / 0)
    iris_studio.run()
    wait_until(lambda: reporter.dialog)
    settle(iris_studio)
    next(button for button in reporter.dialog.buttons() if button.text() == "Copy details").click()
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in reporter.log_path.read_text()
    assert iris_studio.menus.actions["Export labels"].isEnabled()


def test_about_credits_the_samples_and_the_guide_opens(studio):
    studio.menus.actions["About"].trigger()
    studio.menus.actions["Guide"].trigger()
    about, guide = (page.toPlainText() for page in studio.findChildren(QTextBrowser))
    assert "Fisher" in about
    assert "Export labels" in guide


def test_an_error_in_a_list_reaches_the_dialog_and_not_its_caller(iris_studio, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    run_to_end(iris_studio)
    reporter = CrashReporter(iris_studio, tmp_path)
    with monkeypatch.context() as broken:
        broken.setattr(iris_studio.playback, "sentence", lambda _: 1 / 0)
        assert iris_studio.steps.list.model().index(0).data() is None
    wait_until(lambda: reporter.dialog)
    assert "ZeroDivisionError" in reporter.dialog.detailedText()


def test_tab_leads_from_a_views_name_to_its_controls(iris_studio):
    iris_studio.show_view("3D")
    settle(iris_studio)
    iris_studio.focusNextChild()
    assert iris_studio.focusWidget().accessibleName() == "X axis"
