"""The ways to begin. A seed is (k, d) centres or (n,) labels."""

import math
from functools import cached_property

import numpy as np

from kmeans_gui.core.partition import Points
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.seeding import Service


class Seeder:
    """Makes the seeds of one set of points."""

    def __init__(self, points: Points, k: int, crew: Crew) -> None:
        self._points, self._k, self._crew = points, k, crew

    @cached_property
    def service(self) -> Service:
        return Service(self._points, self._crew)

    def seed(self, name: str, rng: np.random.Generator) -> np.ndarray:
        X, k = self._points.X, self._k
        if name in ("round-robin", "random-partition"):
            labels = np.arange(len(X), dtype=np.int32) % k
            return labels if name == "round-robin" else rng.permutation(labels)
        if name == "random":
            return X[rng.choice(len(X), k, replace=False)]
        return X[self._spread_rows(rng, by_chance=name == "k-means++")]

    def _spread_rows(self, rng: np.random.Generator, by_chance: bool) -> list[int]:
        """Greedy k-means++ (Arthur and Vassilvitskii 2007), or farthest-first (Gonzalez 1985)."""
        service = self.service.copy(self._crew)
        rows = [int(rng.integers(service.n_rows))]
        n_candidates = 2 + int(math.log(self._k))
        while len(rows) < self._k:
            service.add(rows[-1])
            rows.append(
                service.best_of(service.draw(rng.random(n_candidates))) if by_chance else service.farthest()
            )
        return rows
