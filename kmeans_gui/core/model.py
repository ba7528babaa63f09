"""All that is needed to label a row."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui import limits
from kmeans_gui.core import checks, nearest
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.shapes import Shapes
from kmeans_gui.core.space import Space
from kmeans_gui.errors import DataError
from kmeans_gui.progress import Token


def renumber(slots: np.ndarray, numbers: np.ndarray, crew: Crew) -> np.ndarray:
    """Give slot s the label numbers[s]: in place and in blocks, because numpy first widens its indices."""
    numbers = numbers.astype(np.int32)
    crew.map(lambda a, b: numbers.take(slots[a:b], out=slots[a:b], mode="clip"), len(slots), 2**16)
    return slots


@dataclass(frozen=True, eq=False)
class Model:
    """Centres and a distance. The methods take finite (n, d) matrices; only `predict` is sure to check.

    The fields after `covariances` are the very numbers that the fit measured with, in slot order, so a
    model gives the fit's labels to the last tie.
    """

    metric: str
    centers: np.ndarray  # (k, d)
    covariances: np.ndarray | None = None  # (k, d, d), or (1, d, d) when shared
    space: Space | None = None  # for every metric but the Euclidean
    whitened_centers: np.ndarray | None = None  # (k, r)
    shapes: Shapes | None = None  # for the per-cluster metrics
    numbers: np.ndarray | None = None  # (k,) the number of each slot, once renumbered

    def predict(self, X: np.ndarray, token: Token | None = None, n_threads: int | None = None) -> np.ndarray:
        """(n,) the nearest cluster of each row."""
        find = self.shapes.nearest if self.shapes else nearest.nearest_centers
        crew = Crew(token, n_threads)
        labels = self._apply(lambda Z, _, crew: find(Z, self.slot_centers, crew), X, crew)
        return labels if self.numbers is None else renumber(labels, self.numbers, crew)

    def transform(
        self, X: np.ndarray, token: Token | None = None, n_threads: int | None = None
    ) -> np.ndarray:
        """(n, k) the distance of each row to every centre."""
        limits.require_memory(16 * len(X) * len(self.centers), "A table of distances to every centre")
        measure = self.shapes.all_squares if self.shapes else nearest.all_squares
        squares = self._apply(
            lambda Z, _, crew: measure(Z, self.slot_centers, crew), X, Crew(token, n_threads)
        )
        if self.numbers is not None:
            squares = squares.take(np.argsort(self.numbers), axis=1)
        return np.sqrt(squares, out=squares)

    def distances(self, X: np.ndarray, labels: np.ndarray, token: Token | None = None) -> np.ndarray:
        """(n,) the distance of each row to the centre that its label names."""
        if len(labels) != len(X) or (len(X) and not 0 <= labels.min() <= labels.max() < len(self.centers)):
            raise DataError("The labels do not belong to these rows and centres. Run the clustering again.")
        measure = self.shapes.own_squares if self.shapes else nearest.own_squares
        slots = labels if self.numbers is None else np.argsort(self.numbers).astype(np.int32).take(labels)
        squares = self._apply(
            lambda Z, rows, crew: measure(Z, self.slot_centers, slots[rows], crew), X, Crew(token)
        )
        return np.sqrt(squares, out=squares)

    def whitening(self) -> np.ndarray | None:
        """(d, r) such that the shared-covariance distance is Euclidean in X @ it; None for other metrics."""
        return self.space.whitening if self.space and not self.shapes else None

    def renumbered(self, numbers: np.ndarray) -> "Model":
        """The model in which slot s is called numbers[s]. Ties still go to the lowest slot."""
        order = np.argsort(numbers)
        covariances = (
            self.covariances[order] if self.shapes and self.covariances is not None else self.covariances
        )
        return replace(self, centers=self.centers[order], covariances=covariances, numbers=numbers)

    @property
    def slot_centers(self) -> np.ndarray:
        """The centres as the metric measures them."""
        if self.whitened_centers is not None:
            return self.whitened_centers
        return self.centers if self.numbers is None else self.centers[self.numbers]

    def _apply(
        self, measure: Callable[[np.ndarray, slice, Crew], np.ndarray], X: np.ndarray, crew: Crew
    ) -> np.ndarray:
        """Call `measure(rows, their place in X, crew)` in the metric's space, a block at a time."""
        if X.ndim != 2 or X.shape[1] != self.centers.shape[1]:
            raise DataError(
                f"The data has {X.shape[-1]} columns, but the clusters were found in "
                f"{self.centers.shape[1]}. Give the same columns, in the same order."
            )
        space, alone = self.space, crew.alone()
        if space is None:
            return measure(X, slice(None), crew)

        def work(start: int, stop: int) -> np.ndarray:
            checks.require_finite(X[start:stop], start)
            return measure(space.whiten(X[start:stop], alone), slice(start, stop), alone)

        return np.concatenate(crew.map(work, len(X), 8 * space.block_rows) or [work(0, 0)])
