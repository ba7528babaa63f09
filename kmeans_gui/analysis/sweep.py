"""Fitting and scoring a range of k."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui.analysis.chance import chance_silhouette
from kmeans_gui.analysis.criteria import criteria
from kmeans_gui.analysis.elbow import find_elbow
from kmeans_gui.analysis.score_space import ScoreSpace, space_of
from kmeans_gui.analysis.silhouette import exact_rows, silhouette
from kmeans_gui.analysis.suggestion import Suggestion, SweepPoint, suggest
from kmeans_gui.core.checks import TooFewRows
from kmeans_gui.core.engine import fit
from kmeans_gui.core.history import Fit
from kmeans_gui.core.settings import PER_CLUSTER_METRICS, Settings
from kmeans_gui.errors import Cancelled, SettingsError, StudioError
from kmeans_gui.limits import MAX_CLUSTERS
from kmeans_gui.progress import Token


@dataclass(frozen=True)
class Sweep:
    points: tuple[SweepPoint, ...]
    ended: str | None  # why it stopped before the last k
    suggestion: Suggestion
    is_sample: bool  # of the silhouette; the other scores use every row
    space: str  # completes "Measured by ..."; empty until a k has been fitted


def sweep(
    matrix: np.ndarray,
    ks: range,
    settings: Settings,
    token: Token | None = None,
    on_update: Callable[[Sweep], None] | None = None,
) -> Sweep:
    """Fit every k in `ks`, telling `on_update` after each. If cancelled, return what was last told."""
    if not ks or ks.step < 0 or ks[0] < 1 or ks[-1] > MAX_CLUSTERS:
        raise SettingsError(
            f"Give a rising range of clusters between 1 and {MAX_CLUSTERS:,}, such as 2 to 10."
        )
    token = token or Token()
    run = _Run(matrix, settings, _Inner(token))
    latest = run.summary()
    for done, k in enumerate(ks, 1):
        try:
            run.add(k)
            latest = run.summary(could_go_on=k == ks[-1] < len(matrix) - 1)
        except TooFewRows as error:
            rows = "1 distinct row" if error.distinct == 1 else f"{error.distinct:,} distinct rows"
            return replace(latest, ended=f"Stopped before {k:,} clusters: the data has only {rows}.")
        except Cancelled:
            return replace(latest, ended=f"Stopped on request, before {k:,} clusters.")
        token.fraction = done / len(ks)
        if on_update:
            on_update(latest)
    return latest


class _Inner(Token):
    """Passes a cancel down to each fit, but keeps the fit's own progress from showing as the sweep's."""

    def __init__(self, outer: Token) -> None:
        self._outer = outer
        self.fraction = None

    @property
    def cancelled(self) -> bool:  # type: ignore[override]
        return self._outer.cancelled


class _Run:
    def __init__(self, matrix: np.ndarray, settings: Settings, token: Token) -> None:
        self._matrix, self._token = matrix, token
        # Given centres or labels suit one k only.
        self._settings = settings if settings.start_name else replace(settings, init=Settings().init)
        self._is_sum_of_squares = settings.metric not in PER_CLUSTER_METRICS
        self._points: list[SweepPoint] = []
        self._previous: Fit | None = None
        self._space = ScoreSpace("")
        self._log_spreads: dict[int, float] = {}
        self._chances: dict[int, float] = {}

    def add(self, k: int) -> None:
        try:
            self._points.append(self._point(k))
        except TooFewRows:
            raise
        except StudioError as error:
            self._points.append(SweepPoint(k, problem=str(error)))

    def summary(self, could_go_on: bool = False) -> Sweep:
        n, d = self._matrix.shape
        suggestion = suggest(self._points, find_elbow(self._log_spreads, d), n, self._by_chance, could_go_on)
        return Sweep(tuple(self._points), None, suggestion, n > exact_rows(d), self._space.phrase)

    def _point(self, k: int) -> SweepPoint:
        if k == 2 and not self._points:
            # The curve can bend at 2 only if it starts at 1.
            with suppress(StudioError):
                self._note_spread(self._fit(replace(self._settings, n_clusters=1, n_init=1)))
        settings = replace(self._settings, n_clusters=k)
        result = self._fit(settings)
        if self._is_sum_of_squares and self._previous and result.objective > self._previous.objective:
            settings = replace(settings, init=self._extended(self._previous, k))
            result = self._fit(settings)
        self._previous, self._space = result, space_of(result.model)
        widths = silhouette(self._matrix, result.labels, result.model, self._token, settings.seed)
        indices = criteria(self._matrix, result.labels, k, self._space, self._token)
        self._note_spread(result)
        return SweepPoint(
            k,
            result.objective,
            widths.mean if widths else None,
            indices.calinski_harabasz,
            indices.davies_bouldin,
            settings=settings,
            repaired=not settings.start_name,
            smallest=int(result.sizes.min()),
        )

    def _fit(self, settings: Settings) -> Fit:
        result = fit(self._matrix, settings, self._token)
        self._token.check()
        return result

    def _extended(self, smaller: Fit, k: int) -> np.ndarray:
        """A smaller k's centres and its worst served rows: a start that cannot end worse than that k did."""
        distances = smaller.model.distances(self._matrix, smaller.labels, self._token)
        missing = k - len(smaller.sizes)
        return np.vstack([smaller.model.centers, self._matrix[distances.argpartition(-missing)[-missing:]]])

    def _note_spread(self, result: Fit) -> None:
        if not self._is_sum_of_squares:
            # Sizes times log determinants: already a logarithm, summed over rows and columns.
            self._log_spreads[len(result.sizes)] = result.objective / self._matrix.size
        elif result.objective > 0:
            self._log_spreads[len(result.sizes)] = math.log(result.objective)

    def _by_chance(self, k: int) -> float:
        if k not in self._chances:
            self._chances[k] = chance_silhouette(self._matrix, k, self._space, self._token)
        return self._chances[k]
