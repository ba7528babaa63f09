"""How often the default fit finds the best clustering, on public point sets.

The folder (or its `quality` subfolder) holds `optima.csv` (file, k, sum_of_squares) with the files that it
names, and point sets `NAME.txt` or `NAME.txt.gz` with their true centres in `NAME.centroids`.
"""

import csv
import importlib.util
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans as Scikit

from benchmarks.measure import duration, heading, row
from kmeans_gui import KMeans

SEEDS = range(20)
Method = Callable[[int, int], Any]


def methods() -> dict[str, Method]:
    """Each makes an estimator from k and a seed."""
    found: dict[str, Method] = {
        "Ours": lambda k, seed: KMeans(k, random_state=seed),
        "Ours, refine off": lambda k, seed: KMeans(k, refine=False, random_state=seed),
        "scikit-learn": lambda k, seed: Scikit(k, random_state=seed),
        "scikit-learn, n_init=10": lambda k, seed: Scikit(k, n_init=10, random_state=seed),
    }
    if importlib.util.find_spec("bkmeans"):
        from bkmeans import BKMeans

        found["bkmeans"] = lambda k, seed: BKMeans(n_clusters=k, random_state=seed)
    return found


def fits(method: Method, X: np.ndarray, k: int, seeds: range) -> tuple[list[Any], float]:
    """A fitted model for each seed, and the median time of a fit."""
    models, times = [method(k, seed) for seed in seeds], []
    for model in models:
        began = time.perf_counter()
        model.fit(X)
        times.append(time.perf_counter() - began)
    return models, float(np.median(times))


def centroid_index(found: np.ndarray, true: np.ndarray) -> int:
    """How many centres of one set are nearest to none of the other (Fränti, Rezaei and Zhao 2014)."""
    gaps = ((found[:, None] - true) ** 2).sum(axis=2)
    return len(true) - min(len(set(gaps.argmin(axis=0))), len(set(gaps.argmin(axis=1))))


def proven_optima(folder: Path, compared: dict[str, Method], seeds: range = SEEDS) -> None:
    heading(f"Runs of {len(seeds)} that reach the proven optimum (target 99%)", "Case", *compared)
    with (folder / "optima.csv").open() as file:
        cases = list(csv.DictReader(file))
    totals = np.zeros(len(compared))
    for case in cases:
        X, optimum = np.loadtxt(folder / case["file"]), float(case["sum_of_squares"])
        results = [fits(method, X, int(case["k"]), seeds) for method in compared.values()]
        hits = [sum(model.inertia_ <= optimum * (1 + 1e-7) for model in models) for models, _ in results]
        totals += hits
        cells = (f"{hit} in {duration(seconds)}" for hit, (_, seconds) in zip(hits, results, strict=True))
        row(f"{Path(case['file']).stem}, k={case['k']}", *cells)
    row("all", *(f"{total / len(cases) / len(seeds):.1%}" for total in totals))


def true_centers(folder: Path, compared: dict[str, Method], seeds: range = SEEDS) -> None:
    heading("Runs that give every true cluster one centre (target 95%)", "Set", *compared)
    for path in sorted(folder.glob("*.centroids")):
        X, true = np.loadtxt(next(folder.glob(f"{path.stem}.txt*"))), np.loadtxt(path)
        cells = []
        for name, method in compared.items():
            # On a large set the peers take seconds a fit.
            tried = seeds if name.startswith("Ours") or len(X) < 50_000 else seeds[:3]
            models, seconds = fits(method, X, len(true), tried)
            hits = sum(centroid_index(model.cluster_centers_, true) == 0 for model in models)
            cells.append(f"{hits} of {len(tried)} in {duration(seconds)}")
        row(f"{path.stem}, {len(X):,} rows, k={len(true)}", *cells)


def run(folder: Path | None) -> None:
    if folder and (folder / "quality").is_dir():
        folder /= "quality"
    if not folder or not (folder / "optima.csv").exists():
        print("\nThe quality benchmark needs --data: a folder with optima.csv and the point sets.")
        return
    proven_optima(folder, methods())
    true_centers(folder, methods())
