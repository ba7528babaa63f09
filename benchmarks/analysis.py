"""The silhouette, the sweep and the other analyses, against scikit-learn and SciPy."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine, make_blobs
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from benchmarks.measure import best_seconds, duration, heading, row
from kmeans_gui.analysis.agreement import agreement
from kmeans_gui.analysis.projection import principal_components
from kmeans_gui.analysis.silhouette import SAMPLE_ROWS, silhouette, silhouette_column
from kmeans_gui.analysis.sweep import sweep
from kmeans_gui.core.engine import fit
from kmeans_gui.core.settings import Settings

KS = range(2, 11)


def run(folder: Path | None) -> None:
    exact_silhouette()
    sampled_silhouette()
    sweeps()
    components_and_agreement()
    suggestions(folder)


def blobs(n: int, d: int = 10) -> np.ndarray:
    return make_blobs(n, d, centers=10, cluster_std=3, random_state=0)[0]


def noise(n: int, d: int = 10) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(n, d))


def compared(ours: Callable[[], object], theirs: Callable[[], object], repeats: int = 2) -> list[str]:
    mine, peer = best_seconds(ours, repeats + 1), best_seconds(theirs, repeats)
    return [duration(mine), duration(peer), f"{peer / mine:.1f}x"]


def extra_memory(work: Callable[[], object]) -> str:
    """The peak of what numpy allocates; neither side allocates much else."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def exact_silhouette() -> None:
    heading(
        "Exact silhouette, 20k x 10",
        "Data",
        "Ours",
        "scikit-learn",
        "Speed-up",
        "Our extra memory",
        "Theirs",
        "Largest difference",
    )
    for name, matrix, k in (
        ("blobs", blobs(20_000), 10),
        ("noise", noise(20_000), 10),
        ("noise", noise(20_000), 2),
    ):
        result = fit(matrix, Settings(k))
        ours = partial(silhouette, matrix, result.labels, result.model)
        theirs = partial(metrics.silhouette_samples, matrix, result.labels)
        gap = np.abs(ours().values - theirs()).max()
        row(
            f"{name}, k={k}",
            *compared(ours, theirs, 1),
            extra_memory(ours),
            extra_memory(theirs),
            f"{gap:.0e}",
        )


def sampled_silhouette() -> None:
    heading(
        "Silhouette of 100k x 10, k=10",
        "Data",
        "Sample",
        "Every row (export)",
        "True mean",
        "Bias over 10 seeds",
        "Standard deviation",
    )
    for name, matrix in (("blobs", blobs(100_000)), ("noise", noise(100_000))):
        result = fit(matrix, Settings(10, n_init=1))
        sample = partial(silhouette, matrix, result.labels, result.model)
        columns: list[np.ndarray] = []
        whole = best_seconds(
            lambda sample=sample, columns=columns: columns.append(silhouette_column(*sample.args)), 1
        )
        errors = np.array([sample(seed=seed).mean for seed in range(10)]) - columns[0].mean()
        row(
            name,
            duration(best_seconds(sample)),
            duration(whole),
            f"{columns[0].mean():.4f}",
            f"{errors.mean():+.4f}",
            f"{errors.std():.4f}",
        )


def peer_sweep(matrix: np.ndarray) -> list[float]:
    objectives = []
    for k in KS:
        model = KMeans(k, n_init=10, random_state=0).fit(matrix)
        metrics.silhouette_score(matrix, model.labels_, sample_size=SAMPLE_ROWS, random_state=0)
        metrics.calinski_harabasz_score(matrix, model.labels_)
        metrics.davies_bouldin_score(matrix, model.labels_)
        objectives.append(model.inertia_)
    return objectives


def sweeps() -> None:
    heading(
        f"Sweep of k=2..10, 100k x 10, silhouette of {SAMPLE_ROWS:,} rows",
        "Data",
        "Ours",
        "scikit-learn, n_init=10",
        "Speed-up",
        "Our objective over theirs, at the worst k",
    )
    for name, matrix in (("blobs", blobs(100_000)), ("noise", noise(100_000))):
        sweep_row(name, matrix)


def sweep_row(name: str, matrix: np.ndarray) -> None:
    ours, theirs = [], []
    times = compared(
        lambda: ours.append(sweep(matrix, KS, Settings())), lambda: theirs.append(peer_sweep(matrix)), 1
    )
    worst = max(point.objective / peer for point, peer in zip(ours[0].points, theirs[0], strict=True))
    row(name, *times, f"{worst:.4f}")


def peer_agreement(labels: np.ndarray, codes: np.ndarray) -> None:
    metrics.adjusted_rand_score(codes, labels)
    metrics.normalized_mutual_info_score(codes, labels)
    linear_sum_assignment(metrics.cluster.contingency_matrix(codes, labels), maximize=True)


def components_and_agreement() -> None:
    heading("After a load or a fit", "Job", "Ours", "scikit-learn", "Speed-up", "Our extra memory", "Theirs")
    for n, d in ((1_000_000, 10), (30_000, 784), (200, 20_000)):
        matrix = blobs(n, d)
        pair = partial(principal_components, matrix), partial(PCA(3, random_state=0).fit, matrix)
        row(f"Three principal components, {n:,} x {d:,}", *compared(*pair), *map(extra_memory, pair))
    labels, codes = np.random.default_rng(0).integers(10, size=(2, 1_000_000), dtype=np.int32)
    pair = partial(agreement, labels, 10, codes, 10), partial(peer_agreement, labels, codes)
    row("Agreement, 1,000,000 rows", *compared(*pair), *map(extra_memory, pair))


def suggestions(folder: Path | None) -> None:
    """`folder` may hold point sets, each NAME.txt with its true centres in NAME.centroids."""
    sets = [("Iris", load_iris().data, 3), ("Wines, standardised", scale(load_wine().data), 3)]
    for centers in sorted(folder.rglob("*.centroids")) if folder else ():
        if (points := centers.with_suffix(".txt")).exists():
            sets.append((points.stem, np.loadtxt(points), len(np.loadtxt(centers))))
    heading("Suggested k", "Data", "Range", "True k", "Suggested", "Best silhouette alone")
    for name, matrix, true_k in sets:
        ks = range(2, max(2 * true_k, 10) + 1)
        found = sweep(matrix, ks, Settings()).suggestion
        row(name, f"2..{ks[-1]}", true_k, found.k, dict(found.picks)["silhouette"])
