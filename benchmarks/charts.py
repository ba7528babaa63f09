"""How long the GUI thread stalls in the tabs of charts and tables, on tall and on wide data."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from benchmarks.measure import duration, heading, row
from benchmarks.window import Work, desktop, shown_window, watch
from kmeans_gui.ui.main_window import MainWindow

SHAPES = ((1_000_000, 10), (5_000, 1_000), (10_000_000, 10))
K = 8


def run(folder: Path | None) -> None:
    with desktop() as scratch:
        for shape in SHAPES:
            with shown_window() as window:
                measure(window, scratch, *shape)


def measure(window: MainWindow, scratch: Path, n_rows: int, n_columns: int) -> None:
    _write_groups(source := scratch / "groups.csv", n_rows, n_columns)
    watch(window, partial(window.controller.open, source))
    for k in (K - 1, K):
        window.session.change_settings(n_clusters=k, n_init=1, refine=False, max_iter=5)
        watch(window, window.controller.run)
    watch(window, window.playback.show_result)
    title = f"Charts and tables at {n_rows:,} x {n_columns:,}, on the {QApplication.platformName()} platform"
    heading(title, "Work", "Until done", "Longest stall")
    for name, work in _work(window):
        row(name, *map(duration, watch(window, work)))


def _write_groups(path: Path, n_rows: int, n_columns: int) -> None:
    random = np.random.default_rng(2)
    groups = random.integers(K, size=n_rows)
    columns = {
        f"x{j}": random.normal(0, 1.5, K)[groups] + random.normal(size=n_rows) for j in range(n_columns)
    }
    pl.DataFrame({**columns, "class": groups}).write_csv(path, float_precision=4)


def _work(window: MainWindow) -> Iterator[tuple[str, Work]]:
    tabs, session = window.tabs, window.session
    yield "Profiles: open", partial(tabs.open, "Profiles")
    yield "Profiles: scroll the heat map", partial(_scroll, tabs.view.page)
    yield "Profiles: copy the heat map", window.exports.copy_picture
    yield "Profiles: box plots", partial(tabs.view.chart.show_value, "box plots")
    yield "Profiles: scroll the box plots", partial(_scroll, tabs.view.page)
    yield "Profiles: copy the box plots", window.exports.copy_picture
    yield "Quality: open", partial(tabs.open, "Quality")
    yield "Quality: select the rows that disagree", tabs.view.select_disagreeing.click
    yield "Runs: open and compare", partial(tabs.open, "Runs")
    yield "Choose k: open", partial(tabs.open, "Choose k")
    if session.table.n_rows <= SHAPES[0][0]:
        yield "Choose k: sweep", tabs.view.start_button.click
    yield "Table: open", partial(tabs.open, "Table")
    yield "Table: jump to the middle", partial(_scroll, tabs.view.rows)
    scattered = np.random.default_rng(3).random(session.table.n_rows) < 0.5
    yield "Table: show half the rows as selected", partial(session.update, selected=scattered)
    for name, column in (("cluster", 0), ("a column", 1)):
        yield f"Table: sort by {name}", partial(tabs.view.header.setSortIndicator, column, Qt.DescendingOrder)
    yield "Table: only selected rows", tabs.view.only_selected.click
    yield "Table: jump, sorted and filtered", partial(_scroll, tabs.view.rows, 3)
    if session.table.n_rows <= SHAPES[0][0]:
        yield "Table: copy the selected rows", tabs.view.copy


def _scroll(area: QAbstractScrollArea, part: int = 2) -> None:
    for bar in (area.verticalScrollBar(), area.horizontalScrollBar()):
        bar.setValue(bar.maximum() // part)
