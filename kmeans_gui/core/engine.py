"""A whole fit, as a generator of steps."""

from collections.abc import Callable, Generator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.core import checks, outcome
from kmeans_gui.core.contest import Contest
from kmeans_gui.core.history import Fit, Step
from kmeans_gui.core.model import Model
from kmeans_gui.core.partition import Points
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.settings import PER_CLUSTER_METRICS, Settings
from kmeans_gui.core.space import Space
from kmeans_gui.errors import Cancelled
from kmeans_gui.progress import Token

_STOPPED_EARLY = "Stopped before the clusters had covariances of their own, so this is the Euclidean result."


def fit_steps(X: ArrayLike, settings: Settings, token: Token | None = None) -> Generator[Step, None, Fit]:
    """Yield every step as it happens, and return the result.

    When cancelled, returns the best so far with stop="stopped"; raises Cancelled if nothing is assigned yet.
    """
    crew = Crew(token, settings.n_threads)
    matrix = checks.as_finite_matrix(X, crew)
    checks.require_feasible(matrix, settings, crew)
    if settings.metric not in PER_CLUSTER_METRICS or settings.start_name != "k-means++":
        given = (
            None if settings.start_name else checks.given_start(settings.init, matrix, settings.n_clusters)
        )
        return (yield from _steps(matrix, settings, crew, (0, 1), given))
    plain = _drain(_steps(matrix, replace(settings, metric="euclidean"), crew, (0, 0.3)))
    try:
        return (yield from _steps(matrix, settings, crew, (0.3, 1), plain.labels, plain.model))
    except Cancelled:
        return replace(plain, stop="stopped", notes=(*plain.notes, _STOPPED_EARLY))


def fit(
    X: ArrayLike,
    settings: Settings,
    token: Token | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Fit:
    """Drain `fit_steps`."""
    return _drain(fit_steps(X, settings, token), on_step)


def warm_up() -> None:
    """Compile, or load from the cache, the kernels of a default fit."""
    fit(np.arange(8.0).reshape(4, 2), Settings(2, n_init=1))


def _drain(steps: Generator[Step, None, Fit], on_step: Callable[[Step], None] | None = None) -> Fit:
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            return end.value
        if on_step:
            on_step(step)


def _steps(
    X: np.ndarray,
    settings: Settings,
    crew: Crew,
    span: tuple[float, float],
    given: np.ndarray | None = None,
    source: Model | None = None,
) -> Generator[Step, None, Fit]:
    """`span` is the part of the progress bar that these steps fill."""
    space = None if settings.metric == "euclidean" else Space.of(X, crew)
    if space and given is not None and given.ndim == 2:
        given = space.whiten(given, crew).clip(-checks.LARGEST_VALUE, checks.LARGEST_VALUE)
    contest = Contest(Points(space.whiten(X, crew) if space else X, space), settings, crew)
    stopped = False
    try:
        for step in contest.steps(given, source):
            yield step
            crew.token.advance(span[0] + contest.progress * (span[1] - span[0]))
    except Cancelled:
        stopped = True
        contest.salvage()
        if not contest.best:
            raise
    return outcome.conclude(X, contest, settings.is_determined, stopped)
