"""The record of one start, written as it happens."""

from collections.abc import Iterator

import numpy as np

from kmeans_gui.core.history import Assignment, Step, Stop
from kmeans_gui.core.iteration import Change, Changes
from kmeans_gui.core.model import Model
from kmeans_gui.core.partition import Partition

_NEAREST = ("assign", "reseed", "swap")  # the steps after which every row is at its nearest centre


class Run:
    """Turns each change of a partition into a Step."""

    def __init__(self, number: int, n_rows: int) -> None:
        self.number, self._n_rows = number, n_rows
        self.steps: list[Step] = []
        self.stop: Stop = "stopped"
        self.n_iter = self.collapsed = 0
        self.notes: tuple[str, ...] = ()

    @property
    def objective(self) -> float:
        objective = self.steps[-1].objective
        assert objective is not None
        return objective

    def seed(self, partition: Partition, source: Model | np.ndarray | None) -> Step:
        """`source` gives the labels of a label start."""
        return self._add(
            partition, Change("seed"), partition.model(), None if source is None else Assignment(source)
        )

    def follow(self, partition: Partition, changes: Changes, counted: bool = False) -> Iterator[Step]:
        """Record `changes`, and why they end. If `counted`, they are the descent that `n_iter` counts."""
        self.stop, first = "stopped", self.steps[-1].iteration
        while True:
            try:
                step = self.record(partition, next(changes))
            except StopIteration as end:
                self.stop = end.value
                return
            if counted:
                self.n_iter = step.iteration - first
            yield step

    def record(self, partition: Partition, change: Change) -> Step:
        last = self.steps[-1]
        model = last.model if change.kind == "assign" else partition.model()
        assignment = Assignment(model) if change.kind in _NEAREST else last.assignment
        if assignment and change.rows is not None:
            assignment = Assignment(assignment.source, change.rows, partition.labels[change.rows])
        self.collapsed, self.notes = partition.collapsed, partition.notes()
        return self._add(partition, change, model, assignment)

    def _add(self, partition: Partition, change: Change, model: Model, assignment: Assignment | None) -> Step:
        points = partition.points
        sizes = objective = None
        if assignment:
            sizes, objective = partition.sizes, partition.objective
            if points.is_sample:
                ends = np.rint(sizes.cumsum() * (self._n_rows / sizes.sum()))
                sizes = ends - np.concatenate(([0], ends[:-1]))
            sizes = sizes.astype(np.int64)
        iteration = (self.steps[-1].iteration if self.steps else 0) + (change.kind in ("assign", "swap"))
        moved = min(round(change.moved), self._n_rows) or int(change.moved > 0)
        sample_rows = len(points.X) if points.is_sample else None
        self.steps.append(
            Step(
                self.number,
                change.kind,
                iteration,
                model,
                sizes,
                objective,
                moved,
                change.slots,
                sample_rows,
                assignment,
            )
        )
        return self.steps[-1]

    def rewind(self) -> bool:
        """After an interruption, go back to the best step that can be a result, if there is one."""
        usable = [i for i, step in enumerate(self.steps) if step.kind in _NEAREST and np.all(step.sizes)]
        if not usable:
            return False
        end = usable[-1]
        if self.steps[end].model.shapes is None:  # else the last stands: a lower score may be a collapse
            alike = (i for i in reversed(usable) if self.steps[i].sample_rows == self.steps[end].sample_rows)
            end = min(alike, key=lambda i: self.steps[i].objective or 0.0)
        del self.steps[end + 1 :]
        self.stop = "stopped"
        return True
