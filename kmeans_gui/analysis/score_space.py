"""The space in which clusters are scored."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.core.model import Model


@dataclass(frozen=True, eq=False)
class ScoreSpace:
    """A space in which the distance between two rows is Euclidean."""

    phrase: str
    whitening: np.ndarray | None = None

    def offsets(self, points: np.ndarray, origin: np.ndarray) -> np.ndarray:
        """Where `points` lie from `origin`. Subtracting first keeps the digits of data far from zero."""
        offsets = points - origin
        return offsets if self.whitening is None else offsets @ self.whitening


def space_of(model: Model) -> ScoreSpace:
    """The model's own space if it has one: a covariance for each cluster gives no distance between rows."""
    whitening = model.whitening()
    if whitening is None:
        return ScoreSpace("Euclidean distance between the clustered columns, as scaled")
    return ScoreSpace("Mahalanobis distance, with the covariance of all the rows", whitening)


def squared_lengths(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, vectors)
