"""The whole job from a cold process: read a CSV, cluster it, write the labels. Also projects and reports."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import psutil

from benchmarks.measure import best_seconds, duration, heading, row

COLUMNS, K = 10, 10
MILLION = 1_000_000
SHAPES = ((200, 4), (MILLION, COLUMNS), (5_000, 1_000))
PROGRAM = ("-m", "kmeans_gui.cli")
# An installed package has its bytecode, as the peers do.
AS_INSTALLED = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
PEER = f"""
import sys
import pandas
from sklearn.cluster import KMeans

table = pandas.read_csv(sys.argv[1])
table["cluster"] = KMeans({K}, n_init=10, random_state=0).fit_predict(table) + 1
table.to_csv(sys.argv[2], index=False)
"""


@dataclass(frozen=True)
class Timing:
    to_labels: float
    to_exit: float
    peak_bytes: int


def run(folder: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "rows.csv"), Path(scratch, "labels.csv")
        write_blobs(source, MILLION)
        small = against_peer(source, target)
        documents(source)
        every_command(Path(scratch))
        write_blobs(source, 10 * MILLION)
        ten_times(small, time_fit(source, target))


def write_blobs(path: Path, n_rows: int, n_columns: int = COLUMNS) -> None:
    """Groups that touch, so that the fit has work to do."""
    random = np.random.default_rng(0)
    centers = random.uniform(-4, 4, (K, n_columns))
    spread, batch = 1.5 * (n_columns / COLUMNS) ** 0.25, min(n_rows, MILLION)
    with path.open("wb") as file:
        for start in range(0, n_rows, batch):
            rows = centers[random.integers(K, size=batch)] + random.normal(0, spread, (batch, n_columns))
            frame = pl.DataFrame(rows, schema=[f"x{index}" for index in range(n_columns)], orient="row")
            frame.write_csv(file, include_header=not start, float_precision=4)
        os.fsync(file.fileno())  # Or the system would still be writing it during the timed runs.


def time_process(target: Path, *arguments: object) -> Timing:
    began, peak = time.time(), 0
    process = psutil.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, env=AS_INSTALLED
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    ended = time.time()
    if process.returncode:
        raise RuntimeError(f"{arguments} ended with status {process.returncode}")
    return Timing(target.stat().st_mtime - began, ended - began, peak)


def best_of(runs: int, target: Path, *arguments: object) -> Timing:
    return min((time_process(target, *arguments) for _ in range(runs)), key=lambda timing: timing.to_labels)


def time_fit(source: Path, target: Path) -> Timing:
    """The first run may have to compile the kernels."""
    return best_of(4, target, *PROGRAM, "fit", source, "-k", K, "-o", target)


def sum_of_squares(labelled: Path) -> float:
    squares = (pl.exclude("cluster") - pl.exclude("cluster").mean().over("cluster")) ** 2
    return pl.read_csv(labelled).select(pl.sum_horizontal(squares).sum()).item()


def against_peer(source: Path, target: Path) -> Timing:
    heading(
        "A CSV of 1M x 10, k=10, from process start",
        "Program",
        "To labels written",
        "To exit",
        "Peak memory",
        "Sum of squares",
        "Speed",
    )
    peer = best_of(2, target, "-c", PEER, source, target)
    show("pandas and scikit-learn, n_init=10", peer, peer, target)
    ours = time_fit(source, target)
    show("kmeans-cli fit (target: 4x)", ours, peer, target)
    return ours


def show(name: str, timing: Timing, peer: Timing, target: Path) -> None:
    times = duration(timing.to_labels), duration(timing.to_exit)
    speed = f"{peer.to_labels / timing.to_labels:.1f}x"
    row(name, *times, f"{timing.peak_bytes / 2**20:,.0f} MB", f"{sum_of_squares(target):,.0f}", speed)


def ten_times(small: Timing, large: Timing) -> None:
    heading("kmeans-cli fit, 10M x 10 against 1M x 10", "Measure", "10M x 10", "Ratio", "Target")
    row("To labels written", duration(large.to_labels), f"{large.to_labels / small.to_labels:.1f}x 1M", "12x")
    per_cell = large.peak_bytes / (10 * MILLION * COLUMNS)
    row("Peak memory", f"{large.peak_bytes / 2**20:,.0f} MB", f"{per_cell:.0f} bytes a cell", "48")


def every_command(folder: Path) -> None:
    tables = [folder / f"{rows}x{columns}.csv" for rows, columns in SHAPES]
    for table, shape in zip(tables, SHAPES, strict=True):
        write_blobs(table, *shape)
    heading("Every command, from process start to exit", "Command", *(f"{n:,} x {d:,}" for n, d in SHAPES))
    for line in (
        "inspect FILE.csv",
        f"fit FILE.csv -k {K} -o labels.csv",
        f"fit FILE.csv -k {K} --report report.html",
        f"fit FILE.csv -k {K} --save FILE.kmeans",
        "predict FILE.kmeans FILE.csv -o labels.csv",
        "sweep FILE.csv -k 2..10",
    ):
        commands = ([sys.executable, *PROGRAM, *line.replace("FILE", table.stem).split()] for table in tables)
        runs = (partial(subprocess.check_output, each, cwd=folder, env=AS_INSTALLED) for each in commands)
        row(f"`{line}`", *(duration(best_seconds(each, 2)) for each in runs))


def documents(source: Path) -> None:
    from kmeans_gui.core.settings import Settings
    from kmeans_gui.tables.reading import read_table
    from kmeans_gui.tables.roles import propose
    from kmeans_gui.workflow.clustering import cluster, scored
    from kmeans_gui.workflow.dataset import make_dataset
    from kmeans_gui.workflow.project import Project, load_project, save_project
    from kmeans_gui.workflow.recipe import Recipe
    from kmeans_gui.workflow.report.page import write_report

    table, recipe = read_table(source), Recipe(Settings(K))
    selection = propose(table).selection
    result = scored(cluster(make_dataset(table, selection), recipe))
    project = Project(table, selection, recipe, result, view={})
    saved, report = source.with_suffix(".kmeans"), source.with_suffix(".html")
    heading("A project and a report of 1M x 10", "Work", "Time", "File", "Against the CSV")
    for name, path, work in (
        ("Save the project", saved, lambda: save_project(project, saved)),
        ("Reopen it, scores included", saved, lambda: load_project(saved)),
        ("Write the report", report, lambda: write_report(result, report)),
    ):
        seconds, size = best_seconds(work), path.stat().st_size
        row(name, duration(seconds), f"{size / 2**20:.3g} MB", f"{size / source.stat().st_size:.1%}")
