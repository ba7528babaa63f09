"""One start: the iteration, and the record of its steps."""

from collections.abc import Generator, Iterator

import numpy as np

from kmeans_gui.core.checks import TooFewRows
from kmeans_gui.core.history import Assignment, Step, StepKind, Stop
from kmeans_gui.core.model import Model
from kmeans_gui.core.partition import Partition
from kmeans_gui.core.settings import Settings


class Run:
    """Drives a partition, and turns each change of it into a Step."""

    def __init__(self, number: int, settings: Settings, n_rows: int) -> None:
        self.number, self._settings, self._n_rows = number, settings, n_rows
        self.steps: list[Step] = []
        self.stop: Stop = "stopped"
        self.n_iter = 0
        self.collapsed = 0
        self.notes: tuple[str, ...] = ()
        self._iteration = 0

    def begin(self, partition: Partition, source: Model | np.ndarray | None) -> Iterator[Step]:
        """The seed and its descent. `source` gives the labels of a label start."""
        self._model = partition.model()
        self._assignment = None if source is None else Assignment(source)
        yield self._record(partition, "seed")
        try:
            yield from self.descend(partition)
        finally:
            self.n_iter = self._iteration

    def descend(self, partition: Partition, swapped: tuple[int, ...] = ()) -> Iterator[Step]:
        """Assign and update until nothing moves. Always ends on labels that are the nearest of the centres."""
        self.stop = "stopped"
        self._model = partition.model()
        self.stop = yield from self._iterate(partition, swapped)
        self.collapsed, self.notes = partition.collapsed, partition.notes()

    def _iterate(self, partition: Partition, swapped: tuple[int, ...]) -> Generator[Step, None, Stop]:
        tol, last = self._settings.tol, self._iteration + self._settings.max_iter
        seen, is_settled = set(), False
        while True:
            self._iteration += 1
            step = self.assign(partition, "swap" if swapped else "assign", swapped)
            yield step
            if not (step.moved or swapped or partition.has_empty):
                return "converged"
            swapped = ()
            while partition.has_empty:
                yield self._reseed(partition)
            before = partition.centers
            if is_settled:
                return "tolerance"
            if (state := (partition.objective, hash(before.tobytes()))) in seen:
                return "cycle"
            if self._iteration == last:
                return "iteration-limit"
            seen.add(state)
            partition.update()
            self._model = partition.model()
            yield self._record(partition, "update")
            if tol:
                is_settled = ((partition.centers - before) ** 2).sum() <= tol * partition.points.mean_variance

    def assign(self, partition: Partition, kind: StepKind = "assign", slots: tuple[int, ...] = ()) -> Step:
        moved = partition.assign()
        self._assignment = Assignment(self._model)
        return self._record(partition, kind, moved, slots)

    def _reseed(self, partition: Partition) -> Step:
        """Put the centre of each emptied cluster on one of the worst served rows."""
        empty = np.flatnonzero(partition.sizes == 0)
        squares = partition.own_squares()
        rows: list[int] = []
        while len(rows) < len(empty) and squares[row := int(squares.argmax())] > 0:
            partition.crew.token.check()
            rows.append(row)
            squares[squares == squares[row]] = 0  # its duplicates too
        if not rows:  # the rows differ, but by less than this distance can tell
            raise TooFewRows(len(partition.centers) - len(empty), len(partition.centers))
        slots = empty[: len(rows)]
        partition.jump(slots, np.array(rows))
        self._model = partition.model()
        return self.assign(partition, "reseed", tuple(slots.tolist()))

    def record_moves(self, partition: Partition, before: np.ndarray) -> Step:
        """The step of Hartigan's moves, which took the labels from `before` to the partition's."""
        assert self._assignment is not None
        rows = np.flatnonzero(partition.labels != before)
        self._assignment = Assignment(self._assignment.source, rows, partition.labels[rows])
        self._model = partition.model()
        return self._record(partition, "move", len(rows))

    def _record(
        self, partition: Partition, kind: StepKind, moved: float = 0, slots: tuple[int, ...] = ()
    ) -> Step:
        points, model = partition.points, self._model
        sizes = objective = None
        if self._assignment:
            sizes, objective = partition.sizes, partition.objective
            if points.is_sample:
                share = self._n_rows / sizes.sum()
                objective, moved = objective * share, np.ceil(min(moved * share, self._n_rows))
                sizes = np.diff(np.rint(sizes.cumsum() * share), prepend=0)
            sizes = sizes.astype(np.int64)
        step = Step(
            self.number,
            kind,
            self._iteration,
            model.centers,
            model.covariances,
            sizes,
            objective,
            int(moved),
            slots,
            len(points.X) if points.is_sample else None,
            self._assignment,
        )
        self.steps.append(step)
        return step
