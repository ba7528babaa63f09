"""The starts of one fit, run in turn, and the best of them so far."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from kmeans_gui.core import starts
from kmeans_gui.core.effort import Effort
from kmeans_gui.core.elliptic import Elliptic
from kmeans_gui.core.history import Step
from kmeans_gui.core.iteration import Change, descend
from kmeans_gui.core.leaping import Leaping
from kmeans_gui.core.lloyd import Lloyd
from kmeans_gui.core.model import Model
from kmeans_gui.core.partition import Partition, Points
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.run import Run
from kmeans_gui.core.sampling import Sampler
from kmeans_gui.core.search import Search
from kmeans_gui.core.settings import PER_CLUSTER_METRICS, Settings

_ROUNDING = 1e-9  # objectives this close are the same
_CRAWL = 5e-6  # on a large table, starts are compared once a pass gains less than this share
_ALIKE = 5e-5  # and objectives this close are then the same


class Contest:
    def __init__(self, points: Points, settings: Settings, crew: Crew) -> None:
        self._points, self._settings, self._crew = points, settings, crew
        n, d = points.X.shape
        self._effort = Effort.of(n, d, settings)
        if settings.n_init != "auto":
            self._effort = replace(self._effort, starts=settings.n_init)
        self.runs: list[Run] = []
        self.best: Run | None = None
        self.labels: np.ndarray | None = None  # of the last step of `best`
        self._scores: dict[int, tuple[int, float]] = {}  # by start, as they stood when compared

    def steps(self, given: np.ndarray | None, source: Model | None) -> Iterator[Step]:
        """Run every start. `given` replaces the named start; `source` is the model that gave its labels."""
        if given is not None or self._settings.is_determined:
            self._effort = replace(self._effort, starts=1, sample_rows=None)
        if self._effort.sample_rows:
            yield from self._race(self._effort.sample_rows)
            return
        for number in range(self._effort.starts):
            partition = yield from self._start(self._points, self._rng(number), given, source)
            self._judge(partition.labels)
            if self._has_tried_enough:
                break

    @property
    def _has_tried_enough(self) -> bool:
        is_enough = self.n_reached >= self._effort.agreeing or self._points.passes > self._effort.passes
        return self._settings.n_init == "auto" and is_enough

    @property
    def progress(self) -> float:
        """Rough: nobody knows how many passes a start will take."""
        run, n_starts = self.runs[-1], self._effort.starts + bool(self._effort.sample_rows)
        is_finishing = len(self._scores) == len(self.runs)
        passes = (self.best if is_finishing and self.best else run).steps[-1].iteration
        return (len(self._scores) + passes / (passes + 50)) / (
            len(self.runs) + 1 if is_finishing else n_starts
        )

    @property
    def n_reached(self) -> int:
        assert self.best
        return sum(self._ties(number, self.best.number) for number in self._scores)

    def _rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self._settings.seed, *stream])

    def _start(
        self,
        points: Points,
        rng: np.random.Generator,
        given: np.ndarray | None = None,
        source: Model | None = None,
    ) -> Generator[Step, None, Partition]:
        settings, crew, k = self._settings, self._crew, self._settings.n_clusters
        seed = starts.seed(settings.start_name or "", points, k, rng, crew) if given is None else given
        partition: Partition
        if settings.metric in PER_CLUSTER_METRICS:
            partition = Elliptic(points, crew, k, seed, settings.metric)
        elif self._effort.leaps:
            partition = Leaping(points, crew, k, seed)
        else:
            partition = Lloyd(points, crew, k, seed)
        self.runs.append(run := Run(len(self.runs), len(self._points.X)))
        yield run.seed(partition, source or (seed if seed.ndim == 1 else None))
        yield from run.follow(partition, descend(partition, settings), counted=True)
        if settings.refines and isinstance(partition, Lloyd) and run.stop != "iteration-limit":
            yield from run.follow(partition, Search(partition, settings, self._effort, rng).changes(run.stop))
        return partition

    def _race(self, sample_rows: int) -> Iterator[Step]:
        """Each start searches a sample, then descends on every row. Only the best makes the last passes."""
        settings, k = self._settings, self._settings.n_clusters
        sampler = Sampler(self._points, k, sample_rows, self._rng(0, 1), self._crew)
        remainder: Iterator[Step] = iter(())
        for number in range(self._effort.starts):
            rng = self._rng(number)
            centers = (yield from self._start(sampler.draw(rng), rng)).centers
            run, lloyd = self.runs[-1], Leaping(self._points, self._crew, k, centers)
            descent = run.follow(lloyd, descend(lloyd, settings), counted=True)
            yield from _until_crawling(descent, run, lloyd)
            if self._judge(lloyd.labels):
                remainder = descent
            if self._has_tried_enough:
                break
        assert self.best
        labels, self.labels = self.labels, None
        yield from remainder
        self.labels = labels

    def _judge(self, labels: np.ndarray | None) -> bool:
        """Score the latest start. A collapsed cluster loses whatever its objective."""
        run, best = self.runs[-1], self.best
        self._scores[run.number] = run.collapsed, run.objective
        if best is None:
            wins = True
        elif self._ties(run.number, best.number) and not self._effort.sample_rows:
            wins = _detours(run) < _detours(best)
        else:
            wins = self._scores[run.number] < self._scores[best.number]
        if wins:
            self.best, self.labels = run, labels
        return wins

    def _ties(self, number: int, other: int) -> bool:
        (collapsed, objective), (others_collapsed, others) = self._scores[number], self._scores[other]
        tolerance = _ALIKE if self._effort.sample_rows else _ROUNDING
        return collapsed == others_collapsed and abs(objective - others) <= tolerance * abs(others)

    def salvage(self) -> None:
        """After a cancellation, make the best of what there is."""
        if self.best and self.labels is None:
            self.best.rewind()
        elif len(self.runs) > len(self._scores):
            run = self.runs[-1]
            if not run.rewind() or (self.best and run.steps[-1].sample_rows):
                self.runs.pop()
            elif run.steps[-1].sample_rows:
                self._extend_to_all_rows(run)
            else:
                self._judge(None)

    def _extend_to_all_rows(self, run: Run) -> None:
        model = run.steps[-1].model
        lloyd = Lloyd(self._points, Crew(None, self._crew.n_threads), len(model.centers), model.slot_centers)
        run.record(lloyd, Change("assign", lloyd.assign()))
        self._judge(lloyd.labels)


def _until_crawling(descent: Iterator[Step], run: Run, lloyd: Leaping) -> Iterator[Step]:
    for step in descent:
        yield step
        if (
            step.kind == "assign"
            and step.moved
            and not lloyd.has_empty
            and lloyd.gain < _CRAWL * lloyd.objective
        ):
            run.stop = "tolerance"
            return


def _detours(run: Run) -> tuple[bool, int]:
    """Of two equal results, the one with the plainer story wins."""
    return run.stop != "converged", sum(step.kind in ("swap", "move", "reseed") for step in run.steps)
