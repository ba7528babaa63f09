"""What a fit is asked to do. Imports nothing heavy, so that --help and the window can read the names."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Literal

from kmeans_gui.errors import SettingsError

if TYPE_CHECKING:
    import numpy as np

METRICS = ("euclidean", "mahalanobis", "mahalanobis-cluster", "gaussian")
PER_CLUSTER_METRICS = ("mahalanobis-cluster", "gaussian")
STARTS = ("k-means++", "random", "farthest", "round-robin", "random-partition")


@dataclass(frozen=True, eq=False)
class Settings:
    """The settings of one fit; `KMeans` documents each."""

    n_clusters: int = 3
    metric: str = "euclidean"
    init: str | np.ndarray = "k-means++"
    n_init: Literal["auto"] | int = "auto"
    max_iter: int = 1000
    tol: float = 0.0
    refine: Literal["auto"] | bool = "auto"
    seed: int = 0
    n_threads: int | None = None

    def __post_init__(self) -> None:
        _require_whole(self.n_clusters, 1, "The number of clusters")
        _require_whole(self.max_iter, 1, "The iteration limit")
        _require_whole(self.seed, 0, "The seed")
        if self.n_init != "auto":
            _require_whole(self.n_init, 1, "The number of starts")
        if self.n_threads is not None:
            _require_whole(self.n_threads, 1, "The number of threads")
        _require_choice(self.metric, METRICS, "distance")
        if isinstance(self.init, str):
            _require_choice(self.init, STARTS, "start")
        _require_choice(self.refine, ("auto", True, False), "refine setting")
        if not (isinstance(self.tol, Real) and 0 <= self.tol < math.inf):
            raise SettingsError(f"The tolerance must be a number, 0 or more, not {self.tol!r}.")

    @property
    def start_name(self) -> str | None:
        """One of STARTS, or None for given centres or labels."""
        return self.init if isinstance(self.init, str) else None

    @property
    def is_determined(self) -> bool:
        """Whether the start leaves nothing to chance: it runs once and keeps its own cluster order."""
        return self.start_name in (None, "round-robin")

    @property
    def refines(self) -> bool:
        return self.start_name == "k-means++" if self.refine == "auto" else bool(self.refine)


def _require_whole(value: object, least: int, what: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise SettingsError(f"{what} must be a whole number, {least} or more, not {value!r}.")


def _require_choice(value: object, choices: tuple[object, ...], what: str) -> None:
    if value not in choices:
        raise SettingsError(f"There is no {what} {value!r}. Choose from {', '.join(map(str, choices))}.")
