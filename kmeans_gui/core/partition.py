"""What the iteration needs of a metric: its distance, its update and its score."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from kmeans_gui.core.frame import NO_TILES, Frame
from kmeans_gui.core.model import Model
from kmeans_gui.core.nearest import UNWEIGHTED, read_only
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.space import Space


class Points:
    """The rows to cluster, in the space where the metric measures them."""

    def __init__(self, X: np.ndarray, space: Space | None = None, weights: np.ndarray = UNWEIGHTED) -> None:
        self.X = read_only(X)
        self.space = space
        self.weights = weights  # of a sample: how many rows each stands for
        self.frame = Frame.around(self.X)
        self.tiles = NO_TILES
        self.passes = self._full_passes = 0  # made by all starts and trials together

    def expect_full_pass(self, crew: Crew) -> None:
        """Tiles pay only after a few passes over most rows. Whitened rows, a copy already, get none."""
        self._full_passes += 1
        if self._full_passes > 2 and self.space is None:
            self.pack(crew)

    def pack(self, crew: Crew) -> None:
        if self.tiles is NO_TILES:
            self.tiles = self.frame.pack(self.X, crew)

    @cached_property
    def mean_variance(self) -> float:
        weights = self.weights if self.is_sample else None
        columns = (column - np.average(column, weights=weights) for column in self.X.T)
        return float(np.mean([np.average(column**2, weights=weights) for column in columns]))

    @property
    def is_sample(self) -> bool:
        return len(self.weights) > 0


class Partition(ABC):
    """Rows, their labels and their centres, changed in place. An array of centres is never written to."""

    labels: np.ndarray  # (n,) int32, -1 before the first assignment
    centers: np.ndarray  # (k, d)
    objective: float
    has_empty: bool
    has_leapt = False  # whether the latest update took the centres past the means

    def __init__(self, points: Points, crew: Crew) -> None:
        self.points = points
        self.crew = crew

    @property
    @abstractmethod
    def sizes(self) -> np.ndarray: ...

    @abstractmethod
    def assign(self) -> float:
        """Give every row its nearest centre. Returns how many changed."""

    @abstractmethod
    def update(self) -> None:
        """Fit every cluster to its rows."""

    @abstractmethod
    def jump(self, slots: np.ndarray, rows: np.ndarray) -> None:
        """Put the centres of `slots` on `rows`."""

    @abstractmethod
    def own_squares(self) -> np.ndarray:
        """(n,) each row's squared distance to its own centre."""

    @abstractmethod
    def model(self) -> Model: ...

    @property
    def collapsed(self) -> int:
        """How many clusters owe their score to regularisation."""
        return 0

    def notes(self) -> tuple[str, ...]:
        return ()
