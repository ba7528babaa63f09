"""Weighted samples that stand for a large table, and that keep its small and distant clusters."""

import numpy as np

from kmeans_gui.core import nearest, starts
from kmeans_gui.core.checks import count_distinct
from kmeans_gui.core.partition import Points
from kmeans_gui.core.pool import Crew

_SPARE_GROUPS = 20  # more groups than clusters, in case the table has more than were asked for
_WEIGHT_UNIT = 2.0**-10  # weights that are multiples of it add and subtract exactly


class Sampler:
    """Splits the table roughly into groups, and favours rows far from their group or in a small one."""

    def __init__(self, points: Points, k: int, size: int, rng: np.random.Generator, crew: Crew) -> None:
        self._points, self._k, self._crew = points, k, crew
        X, n_groups = points.X, k + _SPARE_GROUPS
        pilot = Points(X[np.sort(rng.integers(len(X), size=size // 4))])
        centers = starts.seed("k-means++", pilot, n_groups, rng, crew)
        self._groups = nearest.nearest_centers(X, centers, crew)
        self._sizes = np.bincount(self._groups, minlength=n_groups)
        chances = _in_proportion(nearest.own_squares(X, centers, self._groups, crew), 0.4 * size)
        by_group = size * (0.4 / len(X) + 0.2 / n_groups / np.maximum(self._sizes, 1))
        crew.map(lambda a, b: np.add(chances[a:b], by_group[self._groups[a:b]], chances[a:b]), len(X), 2**16)
        self._cumulative = np.minimum(chances, 1, out=chances).cumsum(out=chances)

    def draw(self, rng: np.random.Generator) -> Points:
        """A sample; or the table itself, should the sample have too few distinct rows."""
        cumulative = self._cumulative
        marks = np.arange(rng.random(), cumulative[-1], 1.0)
        rows = cumulative[:-1].searchsorted(marks)
        X = self._points.X.take(rows, axis=0)
        if count_distinct(X, self._k, self._crew) < self._k:
            return self._points
        chances = cumulative[rows] - np.where(rows > 0, cumulative[rows - 1], 0)
        # Each row stands for itself, and for its share of the rows of its group that were not drawn.
        groups, others = self._groups[rows], np.maximum(1 / chances - 1, 1e-9)
        undrawn = self._sizes - np.bincount(groups, minlength=len(self._sizes))
        weights = 1 + others * undrawn[groups].clip(0) / np.bincount(groups, others)[groups]
        return Points(X, self._points.space, np.rint(weights / _WEIGHT_UNIT) * _WEIGHT_UNIT)


def _in_proportion(squares: np.ndarray, total: float) -> np.ndarray:
    """Scale in place to add up to `total`, capped so that a few outliers cannot take it all."""
    mass = float(squares.sum())
    for _ in range(8):
        uncapped, mass = mass, float(np.minimum(squares, mass / total, out=squares).sum())
        if mass >= uncapped / 2:
            break
    if mass:
        squares /= mass / total
    return squares
