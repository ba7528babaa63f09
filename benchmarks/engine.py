"""The engine's speed and memory beside its peers, through `KMeans.fit` with its checks and copies counted."""

import importlib.util
import statistics
import time
import tracemalloc
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans as Scikit
from sklearn.cluster import kmeans_plusplus
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from benchmarks.measure import best_seconds, duration, heading, row
from kmeans_gui import KMeans

SHAPES = ((1_000_000, 2, 8), (1_000_000, 10, 10), (200_000, 50, 30), (100_000, 8, 100))
WIDE = (30_000, 784, 10)
OTHER_SHAPES = (
    (1_000_000, 1, 5),
    (500_000, 3, 256),
    (10_000, 1_000, 20),
    (100_000, 16, 1_000),
    (2_000, 4, 5),
)
ITERATIONS = 30


def table(kind: str, n: int, d: int, k: int) -> np.ndarray:
    """Random rows; all kinds but uniform and Gaussian noise have k true clusters."""
    rng = np.random.default_rng(0)
    if kind == "uniform":
        return rng.random((n, d))
    X = rng.standard_t(2, (n, d)) if kind == "heavy-tailed" else rng.standard_normal((n, d))
    if kind != "Gaussian noise":
        spread = 20 * k ** (1 / d) if kind == "separated" else 3 * k ** (1 / d) / d**0.5
        X += rng.uniform(-spread, spread, (k, d))[rng.integers(k, size=n)]
    if kind == "duplicated":
        return np.round(X[rng.integers(50 * k, size=n)])
    return X[np.argsort(X[:, 0])] if kind == "sorted" else X


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    time.sleep(0.2)  # the last library's threads spin for a while after it returns
    return best_seconds(work, repeats)


def peer_seconds(work: Callable[[], object], repeats: int = 2) -> float:
    """The better of BLAS on one thread, which suits a peer that has threads of its own, and on all."""
    with threadpool_limits(1, "blas"):
        alone = seconds(work, repeats)
    return min(alone, seconds(work, repeats))


def lloyd_peers(X: np.ndarray, start: np.ndarray, updates: int) -> dict[str, Callable[[], object]]:
    """Each makes `updates` updates from `start`, and labels the rows."""
    (k, d), common = start.shape, {"init": start, "n_init": 1, "max_iter": updates, "tol": 0}
    peers: dict[str, Callable[[], object]] = {
        "scikit-learn Lloyd": lambda: Scikit(k, **common).fit(X),
        "scikit-learn Elkan": lambda: Scikit(k, algorithm="elkan", **common).fit(X),
    }
    if importlib.util.find_spec("sklearnex"):
        from sklearnex.cluster import KMeans as Intel

        peers["intelex"] = lambda: Intel(k, **common).fit(X)
    if importlib.util.find_spec("faiss"):
        import faiss

        single = X.astype(np.float32)

        def run_faiss() -> None:
            model = faiss.Kmeans(
                d, k, niter=updates, max_points_per_centroid=len(X), min_points_per_centroid=1
            )
            model.train(single, init_centroids=start.astype(np.float32))
            model.index.search(single, 1)

        peers["faiss"] = run_faiss
    return peers


def same_start(kind: str, shapes: tuple[tuple[int, int, int], ...], target: str) -> None:
    heading(
        f"Same start, same iterations: {kind} ({target})", "Table", "Passes", "Ours", "Fastest peer", "Ratio"
    )
    ratios = [same_start_case(kind, *shape) for shape in shapes]
    if len(ratios) > 1:
        row("geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.1f}x")


def same_start_case(kind: str, n: int, d: int, k: int) -> float:
    X = table(kind, n, d, k)
    start = kmeans_plusplus(X[:: n // 20_000 + 1], k, random_state=0)[0]
    model = KMeans(k, init=start, max_iter=ITERATIONS).fit(X)
    ours = seconds(lambda: model.fit(X), 5)
    peers = lloyd_peers(X, start, model.n_iter_ - 1)
    first = {name: seconds(work, 1) for name, work in peers.items()}
    contenders = [name for name in peers if first[name] < 2 * min(first.values())]
    theirs, name = min((min(first[name], peer_seconds(peers[name])), name) for name in contenders)
    row(
        f"{n:,} x {d}, k={k}",
        model.n_iter_,
        duration(ours),
        f"{duration(theirs)} ({name})",
        f"{theirs / ours:.1f}x",
    )
    return theirs / ours


def default_fits() -> None:
    columns = "Table", "Ours", "scikit-learn, n_init=10", "Ratio", "Objective against theirs", "Stop"
    heading("A whole default fit, k=10 (target 3x, no worse, converged)", *columns)
    for n in (100_000, 1_000_000):
        for kind in ("separated", "overlapping", "heavy-tailed", "uniform"):
            default_fit_case(kind, n, 10, 10)
    heading("A whole default fit of a small table, k=10 (no target)", *columns)
    for n, d in ((150, 4), (2_000, 20), (10_000, 10), (5_000, 1_000)):
        default_fit_case("overlapping", n, d, 10)


def default_fit_case(kind: str, n: int, d: int, k: int) -> None:
    X = table(kind, n, d, k)
    model, peer = KMeans(k), Scikit(k, n_init=10, random_state=0)
    ours = seconds(lambda: model.fit(X), 2)
    with threadpool_limits(1, "blas"):
        theirs = seconds(lambda: peer.fit(X), 1 if X.size >= 10**6 else 3)
    gap = f"{model.inertia_ / peer.inertia_ - 1:+.4%}"
    row(f"{n:,} x {d}, {kind}", duration(ours), duration(theirs), f"{theirs / ours:.1f}x", gap, model.stop_)


def seeding_and_predict() -> None:
    heading("k-means++ seeding and predict (target 2x)", "Work", "Table", "Ours", "scikit-learn", "Ratio")
    for shape in (*SHAPES, WIDE):
        seeding_and_predict_case(*shape)


def seeding_and_predict_case(n: int, d: int, k: int) -> None:
    X = table("overlapping", n, d, k)
    model = KMeans(k, n_init=1, refine=False, max_iter=2).fit(X)
    peer = Scikit(k, init=model.cluster_centers_, max_iter=1).fit(X)
    for work, mine, other in (
        ("seeding", lambda: next(model.steps(X)), lambda: kmeans_plusplus(X, k, random_state=0)),
        ("predict", lambda: model.predict(X), lambda: peer.predict(X)),
    ):
        ours, theirs = seconds(mine), peer_seconds(other)
        row(work, f"{n:,} x {d}, k={k}", duration(ours), duration(theirs), f"{theirs / ours:.1f}x")


def per_cluster_iterations() -> None:
    heading("One iteration, 200,000 x 10, k=8 (target 5x)", "Distance", "Ours", "GaussianMixture", "Ratio")
    X = table("uniform", 200_000, 10, 8)
    mixture = GaussianMixture(8, init_params="random_from_data", max_iter=10, tol=0, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        theirs = peer_seconds(lambda: mixture.fit(X), 1) / (mixture.n_iter_ + 1)  # it ends on one more pass
    for metric in ("mahalanobis-cluster", "gaussian"):
        model = KMeans(8, metric=metric, init=X[:8], max_iter=10).fit(X)
        ours = seconds(lambda model=model: model.fit(X)) / model.n_iter_
        row(metric, duration(ours), duration(theirs), f"{theirs / ours:.1f}x")


def memory() -> None:
    heading("Extra memory in a fit", "Table", "Settings", "Peak bytes a row", "Allowed: a copy and 40 bytes")
    for n, d, k in ((1_000_000, 1, 5), *SHAPES[:3]):
        X = table("overlapping", n, d, k)
        for settings in ({}, {"refine": False}, {"metric": "mahalanobis"}, {"metric": "gaussian"}):
            model = KMeans(k, max_iter=10, **settings).fit(X[:1000])
            tracemalloc.start()
            model.fit(X)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            row(f"{n:,} x {d}, k={k}", settings or "default", round(peak / n), 8 * d + 40)


def run(folder: Path | None) -> None:
    same_start("overlapping", SHAPES, "target 5x, none under 3x")
    same_start("separated", SHAPES, "target 2x")
    same_start("uniform", SHAPES, "target 2x")
    same_start("overlapping", (WIDE,), "target 1.2x")
    same_start("overlapping", OTHER_SHAPES, "other shapes")
    for kind in ("heavy-tailed", "duplicated", "sorted"):
        same_start(kind, SHAPES[1:2], "no target")
    default_fits()
    seeding_and_predict()
    per_cluster_iterations()
    memory()
