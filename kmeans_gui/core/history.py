"""The frozen record of a fit: its steps, its starts and its result."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans_gui.core.model import Model
from kmeans_gui.progress import Token

StepKind = Literal["seed", "assign", "update", "leap", "reseed", "swap", "move"]
Stop = Literal["converged", "tolerance", "iteration-limit", "cycle", "stopped"]


@dataclass(frozen=True, eq=False)
class Assignment:
    """How to get a step's labels back without keeping one for every row."""

    source: Model | np.ndarray  # the model that labelled the rows, or the labels of a label start
    moved_rows: np.ndarray | None = None  # rows moved singly since then,
    moved_to: np.ndarray | None = None  # and the slot of each

    def labels(self, X: np.ndarray, token: Token | None = None) -> np.ndarray:
        source = self.source
        labels = source.predict(X, token) if isinstance(source, Model) else source.astype(np.int32)
        if self.moved_to is not None:
            labels[self.moved_rows] = self.moved_to
        return labels


@dataclass(frozen=True, eq=False)
class Step:
    """One moment of one start. Clusters are in slot order, which never changes during a start.

    - seed: the first centres, or the first labels and their means.
    - assign: every row goes to its nearest centre.
    - update: every centre goes to the mean of its rows.
    - leap: with many rows, an update that carries on past the means, the way the centres were creeping.
    - reseed: the centres of emptied clusters jump to badly served rows, and rows go to their nearest.
    - swap: the same jump, made by centres that were of little use. The objective may rise for a few steps.
    - move: single rows change cluster where that pays once the centres follow them (Hartigan).
    """

    start: int
    kind: StepKind
    iteration: int  # assignment passes so far in this start
    model: Model  # the centres and covariances of this moment
    sizes: np.ndarray | None = None  # (k,); None, like the objective, for a seed of centres
    objective: float | None = None
    moved: int = 0  # rows that changed cluster in this step
    slots: tuple[int, ...] = ()  # the centres that jumped
    sample_rows: int | None = None  # set when sizes, objective and moved are estimated from this many rows
    assignment: Assignment | None = None

    @property
    def centers(self) -> np.ndarray:
        """(k, d), in the coordinates of X."""
        return self.model.centers

    @property
    def covariances(self) -> np.ndarray | None:
        return self.model.covariances

    def labels(self, X: np.ndarray, token: Token | None = None) -> np.ndarray | None:
        """The slot of each row of the table that was fitted; None for a seed of centres."""
        return self.assignment.labels(X, token) if self.assignment else None


@dataclass(frozen=True, eq=False)
class Start:
    """One start, from its seed to its end."""

    steps: tuple[Step, ...]
    objective: float
    n_iter: int  # passes of the descent from the seed, refinements apart
    stop: Stop
    numbers: np.ndarray  # (k,) the final number of each slot


@dataclass(frozen=True, eq=False)
class Fit:
    """The result, with clusters in their final order."""

    model: Model
    labels: np.ndarray  # (n,) int32
    sizes: np.ndarray  # (k,)
    objective: float  # what the metric minimises
    inertia: float  # the plain sum of squared distances to the centres, whatever the metric
    n_iter: int
    stop: Stop
    starts: tuple[Start, ...]
    best: int
    n_reached: int  # starts that reached this result
    notes: tuple[str, ...] = ()
