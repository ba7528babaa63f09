"""Each job in the real window: its time, the longest stall meanwhile, and how soon Stop works."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from PySide6.QtWidgets import QApplication

from benchmarks.measure import duration, heading, row
from benchmarks.window import Work, desktop, shown_window, wait, watch
from kmeans_gui.core.settings import Settings
from kmeans_gui.ui import dialogs
from kmeans_gui.ui.main_window import MainWindow
from kmeans_gui.ui.tabs import VIEWS
from kmeans_gui.workflow.recipe import Recipe

SHAPES = ((1_000_000, 10), (5_000, 1_000), (300, 5))
K = 8


def run(folder: Path | None) -> None:
    with desktop() as scratch:
        dialogs.ask_save_path = lambda _parent, _title, suggested, _formats: scratch / suggested
        for shape in SHAPES:
            with shown_window() as window:
                measure(window, scratch, *shape)


def measure(window: MainWindow, scratch: Path, n_rows: int, n_columns: int) -> None:
    random = np.random.default_rng(1)
    values = random.normal(0, 1.5, (K, n_columns))[random.integers(K, size=n_rows)]
    values += random.normal(size=values.shape)
    pl.DataFrame(values).write_csv(source := scratch / "groups.csv", float_precision=5)
    window.session.change_settings(n_clusters=K)
    title = f"The window at {n_rows:,} x {n_columns:,}, k={K}, on the {QApplication.platformName()} platform"
    heading(title, "Work", "Until done", "Longest stall", "From Stop to stopped, worst of 4")
    for name, work, can_stop in _jobs(window, source):
        seconds, stall = watch(window, work)
        stops = (
            [_stop_seconds(window, work, seconds * part / 5) for part in range(1, 5)]
            if can_stop and seconds > 0.1
            else []
        )
        row(name, duration(seconds), duration(stall), duration(max(stops)) if stops else "")
        if stops:
            watch(window, work)


def _jobs(window: MainWindow, source: Path) -> Iterator[tuple[str, Work, bool]]:
    actions, columns = window.menus.actions, window.data.model
    yield "Open the CSV", partial(window.controller.open, source), True
    yield "Untick a column", partial(columns.toggle, columns.index(0, 0)), False
    yield "Tick it again", partial(columns.toggle, columns.index(0, 0)), False
    for name, settings in (("Gaussian", {"metric": "gaussian"}), ("k=100", {"n_clusters": 100})):
        if window.session.table.n_rows >= SHAPES[0][0]:
            window.session.change_settings(**settings, max_iter=20)
            yield f"Run, {name}, at most 20 iterations", actions["Run"].trigger, True
            window.session.update(recipe=Recipe(Settings(K)))
    yield "Run, and score", actions["Run"].trigger, True
    yield "Jump to the result", window.playback.show_result, False
    for title in list(VIEWS)[1:]:
        yield f"First switch to {title}", partial(window.tabs.open, title), False
    yield "Sweep k=1..10", lambda: window.tabs.open("Choose k").start_button.click(), True
    yield "Back to Scatter", partial(window.tabs.open, "Scatter"), False
    for command in ("Export labels", "Export report", "Export picture", "Save project"):
        yield command, actions[command].trigger, True
    yield "Open the project", partial(window.controller.open, source.with_suffix(".kmeans")), True


def _stop_seconds(window: MainWindow, work: Work, after: float) -> float:
    jobs, due = window.session.jobs, time.perf_counter() + after
    work()
    wait(lambda: time.perf_counter() > due)
    window.controller.stop()
    seconds, _ = wait(lambda: not jobs.labelled)
    watch(window, lambda: None)
    return seconds
