"""The ways to begin."""

import numpy as np

from kmeans_gui.core.partition import Points
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.seeding import Service


def seed(name: str, points: Points, k: int, rng: np.random.Generator, crew: Crew) -> np.ndarray:
    """(k, d) centres or (n,) labels, by one of the methods in settings.STARTS."""
    X = points.X
    if name in ("round-robin", "random-partition"):
        labels = np.resize(np.arange(k, dtype=np.min_scalar_type(k)), len(X))
        return labels if name == "round-robin" else rng.permutation(labels)
    if name == "random":
        return X[rng.choice(len(X), k, replace=False)]
    service = Service(points, crew)
    rows = [service.add_best(np.array([rng.integers(len(X))]))]
    if name == "k-means++":
        return X[rows + service.spread(k - 1, rng, k)]
    while len(rows) < k:
        rows.append(service.add_best(np.array([service.farthest()])))
    return X[rows]
