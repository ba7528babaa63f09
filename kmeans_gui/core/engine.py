"""A whole fit, as a generator of steps."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.core import checks, outcome, search
from kmeans_gui.core.descent import Run
from kmeans_gui.core.elliptic import Elliptic
from kmeans_gui.core.history import Fit, Step
from kmeans_gui.core.lloyd import Lloyd
from kmeans_gui.core.model import Model
from kmeans_gui.core.nearest import read_only
from kmeans_gui.core.partition import Partition, Points
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.settings import PER_CLUSTER_METRICS, Settings
from kmeans_gui.core.space import Space
from kmeans_gui.core.starts import Seeder
from kmeans_gui.errors import Cancelled
from kmeans_gui.progress import Token


def fit_steps(X: ArrayLike, settings: Settings, token: Token | None = None) -> Generator[Step, None, Fit]:
    """Yield every step as it happens, and return the result.

    When cancelled, returns the best so far with stop="stopped"; raises Cancelled if nothing is assigned yet.
    """
    crew = Crew(token, settings.n_threads)
    matrix = read_only(checks.as_matrix(X, crew))
    checks.require_feasible(matrix, settings, crew)
    return (yield from _Job(matrix, settings, crew).steps())


def fit(
    X: ArrayLike,
    settings: Settings,
    token: Token | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Fit:
    """Drain `fit_steps`."""
    steps = fit_steps(X, settings, token)
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            return end.value
        if on_step:
            on_step(step)


def warm_up() -> None:
    """Compile, or load from the cache, the kernels of a default fit."""
    fit(np.arange(8.0).reshape(4, 2), Settings(2, n_init=1))


class _Job:
    def __init__(self, X: np.ndarray, settings: Settings, crew: Crew) -> None:
        self._X, self._settings, self._crew = X, settings, crew
        self._runs: list[Run] = []
        self._best: tuple[Run, np.ndarray] | None = None

    def steps(self) -> Generator[Step, None, Fit]:
        stopped = False
        try:
            yield from self._run_starts()
        except Cancelled:
            stopped = True
            self._salvage()
            if not self._best:
                raise
        assert self._best
        return outcome.conclude(self._X, self._runs, *self._best, self._settings.is_determined, stopped)

    def _run_starts(self) -> Iterator[Step]:
        settings, crew, X = self._settings, self._crew, self._X
        k = settings.n_clusters
        per_cluster = settings.metric in PER_CLUSTER_METRICS
        source: Model | np.ndarray | None = None
        given = None if isinstance(settings.init, str) else checks.given_start(settings.init, X, k)
        if per_cluster and settings.start_name == "k-means++":
            plain = fit(X, replace(settings, metric="euclidean"), crew.token)
            given, source = plain.labels, plain.model
        points = Points(X)
        if settings.metric != "euclidean":
            space = Space.of(X, crew)
            points = Points(read_only(space.whiten(X, crew)), space)
            if given is not None and given.ndim == 2:
                given = space.whiten(given, crew)
        seeder = Seeder(points, k, crew)
        n_starts = (10 if len(X) < 10000 else 1) if settings.n_init == "auto" else settings.n_init
        if given is not None or settings.is_determined:
            n_starts = 1
        for number in range(n_starts):
            crew.token.advance(number / n_starts)
            rng = np.random.default_rng([settings.seed, number])
            seed = seeder.seed(settings.start_name or "", rng) if given is None else given
            partition: Partition = (
                Elliptic(points, crew, k, seed, settings.metric)
                if per_cluster
                else Lloyd(points, crew, k, seed)
            )
            run = Run(number, settings, len(X))
            self._runs.append(run)
            yield from run.begin(
                partition, source or (seed.astype(np.min_scalar_type(k)) if seed.ndim == 1 else None)
            )
            if settings.refines and isinstance(partition, Lloyd):
                yield from search.refine(run, partition, seeder.service.copy(crew), rng, 8)
            if not self._best or outcome.beats(run, self._best[0]):
                self._best = run, partition.labels

    def _salvage(self) -> None:
        if not self._runs or (self._best and self._runs[-1] is self._best[0]):
            return
        run = self._runs[-1]
        while run.steps and not (
            run.steps[-1].kind in ("assign", "reseed", "swap") and np.all(run.steps[-1].sizes)
        ):
            run.steps.pop()
        if not run.steps:
            self._runs.pop()
        elif not self._best or outcome.beats(run, self._best[0]):
            labels = run.steps[-1].labels(self._X)
            assert labels is not None
            self._best = run, labels
