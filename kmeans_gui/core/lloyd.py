"""Lloyd's algorithm with exact bounds: the Euclidean metric, and the shared Mahalanobis once whitened."""

import copy

import numpy as np

from kmeans_gui.core import frame, kernels, nearest
from kmeans_gui.core.lanes import WIDTH
from kmeans_gui.core.model import Model
from kmeans_gui.core.partition import Partition, Points
from kmeans_gui.core.pool import Crew, rows_per_block
from kmeans_gui.core.tally import recount

# Past this ratio of what a tally has held to what is left of it, too many digits have cancelled.
_MOST_CANCELLATION = 1e5
# Waking another thread costs about as much as this many operations.
_WORTH_SHARING = 2**21


class Lloyd(Partition):
    def __init__(self, points: Points, crew: Crew, k: int, seed: np.ndarray) -> None:
        """`seed` is (k, d) centres, or (n,) labels."""
        super().__init__(points, crew)
        n, d = points.X.shape
        self._cost = nearest.assign_cost(k, d)
        self._chunk = rows_per_block(n, self._cost)
        # A block has a tally of its own, which must stay small beside its rows.
        self._block = self._chunk * -(-32 * k // self._chunk)
        self._spare_scratch: list[frame.Scratch] = []
        self._expiry = np.zeros(n + WIDTH, np.float32)
        self._clock = self._peak = 0.0
        self._n_due, self._moved = n, float(n)
        if seed.ndim == 2:
            self.labels = np.full(n, -1, np.int32)
            self.centers = self._anchors = seed
            self._tally = np.zeros((k, d + 2))
        else:
            self.labels = seed.astype(np.int32)
            self._anchors, self._tally = recount(points.X, points.weights, self.labels, k, crew)
            self.centers = self._anchors
            self._summarise()
            self.update()

    def copy(self) -> "Lloyd":
        twin = copy.copy(self)
        twin.labels, twin._expiry, twin._tally = self.labels.copy(), self._expiry.copy(), self._tally.copy()
        return twin

    @property
    def sizes(self) -> np.ndarray:
        return self._tally[:, kernels.WEIGHT].copy()

    def assign(self) -> float:
        n = len(self.labels)
        self.points.passes += 1
        # While many rows still move, more passes over most rows are sure to follow.
        if 2 * self._n_due > n and 200 * self._moved > n:
            self.points.expect_full_pass(self.crew)
        is_brief = n > self._block and self._n_due * self._cost + 2 * n < _WORTH_SHARING
        moved, self._n_due = 0.0, 0
        for part, part_moved, n_due in (self.crew.alone() if is_brief else self.crew).map(
            self._assign_block, n, self._block
        ):
            self._tally += part
            moved += part_moved
            self._n_due += n_due
        self._moved = moved
        self._summarise()
        return moved

    def _assign_block(self, start: int, stop: int) -> tuple[np.ndarray, float, int]:
        points, part = self.points, np.zeros(self._tally.shape)
        try:
            scratch = self._spare_scratch.pop()
        except IndexError:
            scratch = frame.scratch(self.centers, self._chunk)
        rows = points.X, points.weights, points.tiles, points.frame.origin, points.frame.scale
        state = self.centers, self.labels, self._expiry, self._clock, self._anchors, part
        moved, n_due = 0.0, 0
        for first in range(start, stop, self._chunk):
            self.crew.token.check()
            arguments = *rows, first, min(first + self._chunk, stop), *state, *scratch
            counts = kernels.assign_rows(*arguments)
            moved += counts[0]
            n_due += counts[1]
        self._spare_scratch.append(scratch)
        return part, moved, n_due

    def _summarise(self) -> None:
        """Read the means and the objective off the tally, counting afresh if it has lost its digits."""
        self._read_tally()
        if self._peak > _MOST_CANCELLATION * self._objective_at_means:
            points, k = self.points, len(self.centers)
            self._anchors, self._tally = recount(points.X, points.weights, self.labels, k, self.crew)
            self._peak = 0.0
            self._read_tally()

    def _read_tally(self) -> None:
        self._means = np.empty(self.centers.shape)
        held, self.objective, self._objective_at_means, self._shift, self.has_empty = kernels.find_means(
            self._tally, self._anchors, self.centers, self._means
        )
        self._peak = max(self._peak, held)

    def update(self) -> None:
        self._advance_clock(self._shift)
        self.centers, self.objective = self._means, self._objective_at_means

    def _advance_clock(self, two_longest_shifts: float) -> None:
        """A lead shrinks by at most the shift of the row's own centre plus that of one other."""
        self._clock = (self._clock + two_longest_shifts * self.points.frame.scale) * (1 + 1e-7)

    def jump(self, slots: np.ndarray, rows: np.ndarray) -> None:
        self.centers = self.centers.copy()
        self.centers[slots] = self.points.X[rows]
        self._forget_bounds()

    def _forget_bounds(self) -> None:
        """Make the next pass measure every row."""
        self._expiry.fill(0)
        self._clock, self._n_due = 0.0, len(self.labels)

    def move_single_rows(self) -> np.ndarray:
        """One sweep of Hartigan's moves over unweighted rows, and an update. Returns the rows moved."""
        points, n, before = self.points, len(self.labels), self.labels.copy()
        state = self.labels, self._expiry, self._clock, self._anchors, self._tally
        points.passes += 2  # about what a sweep costs
        moved = 0
        for start in range(0, n, self._chunk):
            self.crew.token.check()
            moved += kernels.move_single_rows(
                points.X, points.frame.scale, start, min(start + self._chunk, n), *state
            )
        if not moved:
            return np.empty(0, np.int64)
        self._summarise()
        self.update()
        return (self.labels != before).nonzero()[0]

    def own_squares(self) -> np.ndarray:
        return nearest.own_squares(self.points.X, self.centers, self.labels, self.crew)

    def leads(self) -> np.ndarray:
        """(n,) how much further each row's second centre is than its own. For use straight after `assign`."""
        self._forget_bounds()
        self.assign()
        return np.fmax(self._expiry[:-WIDTH], 0, dtype=np.float64) / self.points.frame.scale

    def model(self) -> Model:
        space = self.points.space
        if space is None:
            return Model("euclidean", self.centers)
        return Model("mahalanobis", space.color(self.centers), space.covariance, space, self.centers)
