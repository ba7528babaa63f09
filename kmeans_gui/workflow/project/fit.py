"""A fit and its history in a project file: the way in, and the checked way back."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, get_args

import numpy as np

from kmeans_gui.analysis.grouping import group_sizes
from kmeans_gui.core.checks import LARGEST_VALUE
from kmeans_gui.core.history import Assignment, Fit, Start, Step, StepKind, Stop
from kmeans_gui.core.model import Model
from kmeans_gui.core.settings import METRICS, PER_CLUSTER_METRICS
from kmeans_gui.core.shapes import Shapes
from kmeans_gui.core.space import Space
from kmeans_gui.workflow.project.archive import Reader, Writer, is_sane, require
from kmeans_gui.workflow.project.fields import Fields
from kmeans_gui.workflow.project.pools import PoolsToWrite, StoredPools

Json = dict[str, Any]

# Whitened rows are of the order of 1, and no cluster is thinner than rounding error.
_LARGEST_WHITENED = 1e100
_LARGEST_FACTOR = 1e30
# Above any sum of squares of values that may be clustered, and low enough to put on an axis.
_LARGEST_OBJECTIVE = 1e298


class FitWriter:
    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._pools = PoolsToWrite(len(fit.labels), len(fit.sizes))

    def write(self, archive: Writer) -> Json:
        """Write the steps and the arrays, and return the rest."""
        fit, space = self._fit, self._fit.model.space
        described = {
            "labels": self._pools.labels.add(fit.labels),
            "objective": fit.objective,
            "inertia": fit.inertia,
            "iterations": fit.n_iter,
            "stop": fit.stop,
            "best": fit.best,
            "reached": fit.n_reached,
            "notes": fit.notes,
            "space": space and self._space(space),
            "model": self._model(fit.model),
            "starts": [self._start(start) for start in fit.starts],
        }
        archive.put_json_lines(
            "steps.jsonl", (self._step(step) for start in fit.starts for step in start.steps)
        )
        self._pools.write(archive)
        return described

    def _space(self, space: Space) -> Json:
        add = self._pools.reals.add
        return {
            "rank": space.rank,
            "log_det": space.log_det,
            "origin": add(space.origin),
            "covariances": add(space.covariance),
            "whitening": add(space.whitening),
            "coloring": add(space.coloring),
        }

    def _model(self, model: Model) -> Json:
        add = self._pools.reals.add
        parts = {
            "metric": model.metric,
            "centers": add(model.centers),
            "covariances": add(model.covariances),
            "whitened_centers": add(model.whitened_centers),
            "factors": model.shapes and add(model.shapes.factors),
            "penalties": model.shapes and add(model.shapes.penalties),
            "numbers": None if model.numbers is None else model.numbers.tolist(),
        }
        return _present(parts)

    def _start(self, start: Start) -> Json:
        return {
            "steps": len(start.steps),
            "objective": start.objective,
            "iterations": start.n_iter,
            "stop": start.stop,
            "numbers": start.numbers.tolist(),
        }

    def _step(self, step: Step) -> Json:
        parts = {
            "kind": step.kind,
            "iteration": step.iteration,
            "model": self._model(step.model),
            "sizes": None if step.sizes is None else step.sizes.tolist(),
            "objective": step.objective,
            "moved": step.moved,
            "slots": step.slots,
            "sample_rows": step.sample_rows,
            "assignment": step.assignment and self._assignment(step.assignment),
        }
        return _present(parts)

    def _assignment(self, assignment: Assignment) -> Json:
        source, pools = assignment.source, self._pools
        parts = {
            **(
                {"model": self._model(source)}
                if isinstance(source, Model)
                else {"labels": pools.labels.add(source)}
            ),
            "moved_rows": pools.rows.add(assignment.moved_rows),
            "moved_to": pools.labels.add(assignment.moved_to),
        }
        return _present(parts)


class FitReader:
    """Kernels do not check their indices, so every shape and every range is checked here."""

    def __init__(self, archive: Reader, stored: Fields, matrix: np.ndarray, k: int) -> None:
        self._archive, self._stored, self._k = archive, stored, k
        self._n, self._d = matrix.shape
        self._pools = StoredPools(archive, self._n, k)
        self._shared_space = self._space(stored.part("space"), matrix) if stored.has("space") else None

    def read(self) -> Fit:
        stored = self._stored
        lines = self._archive.json_lines("steps.jsonl")
        starts = tuple(self._start(start, index, lines) for index, start in enumerate(stored.parts("starts")))
        labels = self._pools.labels(stored, "labels", self._n).astype(np.int32)
        return Fit(
            model=self._model(stored.part("model")),
            labels=labels,
            sizes=group_sizes(labels, self._k, self._archive.token),
            objective=_objective(stored),
            inertia=stored.get("inertia", float),
            n_iter=stored.integer("iterations"),
            stop=stored.choice("stop", get_args(Stop)),
            starts=starts,
            best=stored.integer("best", 0, len(starts) - 1),
            n_reached=stored.integer("reached"),
            notes=stored.several("notes", str),
        )

    def _space(self, stored: Fields, matrix: np.ndarray) -> Space:
        d, reals = self._d, self._pools.reals
        rank = stored.integer("rank", 0, d)
        origin, covariance = reals(stored, "origin", d), self._pools.covariances(stored, 1, d)
        whitening = reals(stored, "whitening", d, max(rank, 1), largest=1e25 * LARGEST_VALUE)
        reach = np.maximum(matrix.max(axis=0) - origin, origin - matrix.min(axis=0)) @ np.abs(whitening)
        require(
            covariance is not None and is_sane(reach, _LARGEST_WHITENED), "“space” does not fit the table"
        )
        assert covariance is not None
        coloring = reals(stored, "coloring", max(rank, 1), d, largest=1e25 * LARGEST_VALUE)
        return Space(origin, covariance, whitening, coloring, rank, stored.get("log_det", float))

    def _model(self, stored: Fields) -> Model:
        k, reals, space = self._k, self._pools.reals, self._shared_space
        metric, centers = stored.choice("metric", METRICS), reals(stored, "centers", k, self._d)
        numbers = self._numbers(stored) if stored.has("numbers") else None
        if metric == "euclidean":
            return Model(metric, centers, numbers=numbers)
        covariances = self._pools.covariances(stored, k, self._d)
        require(space and covariances is not None, "a covariance is missing")
        assert space
        r, shapes = space.whitening.shape[1], None
        if metric in PER_CLUSTER_METRICS:
            penalties = reals(stored, "penalties", k)
            require(penalties.min() >= 0, "“penalties” is out of range")
            shapes = Shapes(reals(stored, "factors", k, r, r, largest=_LARGEST_FACTOR), penalties)
        return Model(
            metric, centers, covariances, space, reals(stored, "whitened_centers", k, r), shapes, numbers
        )

    def _start(self, stored: Fields, index: int, lines: Iterator[object]) -> Start:
        count = stored.integer("steps", 1)
        steps = tuple(self._step(Fields(line, "step"), index) for line in islice(lines, count))
        require(len(steps) == count and steps[-1].assignment, "steps are missing")
        return Start(
            steps=steps,
            objective=_objective(stored),
            n_iter=stored.integer("iterations"),
            stop=stored.choice("stop", get_args(Stop)),
            numbers=self._numbers(stored),
        )

    def _step(self, stored: Fields, start: int) -> Step:
        k, is_assigned = self._k, stored.has("assignment")
        return Step(
            start=start,
            kind=stored.choice("kind", get_args(StepKind) if is_assigned else ("seed",)),
            iteration=stored.integer("iteration"),
            model=self._model(stored.part("model")),
            sizes=np.array(stored.integers("sizes", self._n, k), np.int64) if is_assigned else None,
            objective=_objective(stored) if is_assigned else None,
            moved=stored.integer("moved"),
            slots=stored.integers("slots", k - 1),
            sample_rows=stored.optional("sample_rows", int),
            assignment=self._assignment(stored.part("assignment")) if is_assigned else None,
        )

    def _assignment(self, stored: Fields) -> Assignment:
        pools = self._pools
        source = (
            self._model(stored.part("model"))
            if stored.has("model")
            else pools.labels(stored, "labels", self._n)
        )
        if not stored.has("moved_rows"):
            return Assignment(source)
        rows = pools.rows(stored, "moved_rows")
        return Assignment(source, rows, pools.labels(stored, "moved_to", len(rows)))

    def _numbers(self, stored: Fields) -> np.ndarray:
        numbers = stored.several("numbers", int)
        require(sorted(numbers) == list(range(self._k)), "“numbers” is not an order of the clusters")
        return np.array(numbers, np.int32)


def _objective(stored: Fields) -> float:
    objective = stored.get("objective", float)
    require(abs(objective) <= _LARGEST_OBJECTIVE, "“objective” is out of range")
    return objective


def _present(parts: Json) -> Json:
    return {key: value for key, value in parts.items() if value is not None}
