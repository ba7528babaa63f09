"""How fast the real window follows a playback, a pan and a zoom on large tables."""

import statistics
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyqtgraph as pg
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from benchmarks.measure import best_seconds, duration, heading, row
from benchmarks.window import desktop, heartbeat, shown_window
from kmeans_gui.ui.main_window import MainWindow
from kmeans_gui.ui.points.stage import Drag
from kmeans_gui.workflow import palette
from tests.ui.driving import open_table, run_to_end, settle

K = 10
FRAMES = 15


def run(folder: Path | None) -> None:
    with desktop() as scratch:
        for n_rows in (1_000_000, 10_000_000):
            with shown_window() as window:
                _cluster(window, scratch, n_rows)
                measure(window, n_rows, has_peer=n_rows <= 1_000_000)


def measure(window: MainWindow, n_rows: int, has_peer: bool) -> None:
    title = f"Live views of {n_rows:,} x 10, k={K}, on the {QApplication.platformName()} platform"
    heading(title, "Work", "Until painted", "A second", "Longest stall", "Against ScatterPlotItem")
    timings = {name: _time(window, moves) for name, moves in _work(window)}
    peer = _peer_seconds(window) if has_peer else None
    for name, (seconds, stall) in timings.items():
        is_switch = name.startswith("First")
        ratio = f"{peer / seconds:.0f}x" if peer and name.startswith("Scatter") else ""
        row(name, duration(seconds), "" if is_switch else f"{1 / seconds:.1f}", duration(stall), ratio)
    if peer:
        row(
            "ScatterPlotItem: recolour and paint, without relabelling",
            duration(peer),
            f"{1 / peer:.1f}",
            duration(peer),
            "",
        )


def _cluster(window: MainWindow, scratch: Path, n_rows: int) -> None:
    """Overlapping groups and a random start, so that rows change cluster at every step."""
    random = np.random.default_rng(0)
    groups = random.integers(K, size=n_rows)
    columns = {f"x{j}": random.normal(0, 2, K)[groups] + random.normal(size=n_rows) for j in range(10)}
    pl.DataFrame(columns).write_parquet(path := scratch / "groups.parquet", compression="uncompressed")
    open_table(window, path)
    window.session.change_settings(n_clusters=K, init="random", n_init=1, max_iter=FRAMES + 2)
    run_to_end(window)


def _work(window: MainWindow) -> Iterable[tuple[str, list[Callable[[], object]]]]:
    """Every playback frame is an assignment step, which relabels all the rows."""
    playback, stage = window.playback, window.tabs.view.stage
    assigns = [index for index, step in enumerate(playback.steps[:-1]) if step.kind == "assign"]
    frames = [partial(playback.seek, index) for index in range(assigns[0], assigns[-1] + 1)]
    drags = [
        Drag((300, 200), (300, 200), (300 + step, 200 + step), selects=False) for step in [3, -3] * FRAMES
    ]
    yield "Scatter: playback frame", frames
    playback.show_result()
    yield "Scatter: pan", [partial(stage.dragged.emit, drag) for drag in drags]
    yield "Scatter: zoom", [partial(stage.scrolled.emit, (300, 200), step) for step in [1] * 6 + [-1] * 6]
    for title in ("3D", "Pairs"):
        yield f"First switch to {title}", [partial(window.tabs.open, title)]
        yield f"{title}: playback frame", frames
        playback.show_result()
        if title == "3D":
            yield "3D: turn", [partial(window.tabs.view.stage.dragged.emit, drag) for drag in drags]


def _time(window: MainWindow, moves: list[Callable[[], object]]) -> tuple[float, float]:
    """The median time from a move to its finished picture, and the GUI thread's longest absence."""
    settle(window)
    times = []
    with heartbeat() as beats:
        for move in moves:
            began = time.perf_counter()
            move()
            while window.session.jobs.is_busy(window.playback) or not window.tabs.view.is_drawn:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.processEvents()
            # The cheap update steps between assignments are played, but not counted.
            if window.session.frame.is_result or window.session.frame.step.kind == "assign":
                times.append(time.perf_counter() - began)
    return statistics.median(times), np.diff(beats).max()


def _peer_seconds(window: MainWindow) -> float:
    """The same rows, colours and size. One item a cluster is several times quicker than a brush a row."""
    view = window.tabs.open("Scatter")
    settle(window)
    (x, y), labels = view.coordinates.values, window.session.fit.labels
    plot = pg.PlotWidget()
    plot.resize(view.plot_area.size())
    plot.setRange(xRange=(x.min(), x.max()), yRange=(y.min(), y.max()))
    items = [pg.ScatterPlotItem(size=2, pen=None, brush=palette.colour(cluster)) for cluster in range(K)]
    for item in items:
        plot.addItem(item)
    plot.show()
    QApplication.processEvents()

    def recolour() -> None:
        for cluster, item in enumerate(items):
            item.setData(x[labels == cluster], y[labels == cluster])
        plot.viewport().repaint()

    seconds = best_seconds(recolour)
    plot.close()
    return seconds
