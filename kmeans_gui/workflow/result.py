"""The one finished clustering that every table, legend and export reads."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import numpy as np

    from kmeans_gui.analysis.agreement import Agreement
    from kmeans_gui.analysis.profiles import Profiles
    from kmeans_gui.analysis.silhouette import Silhouette
    from kmeans_gui.core.history import Fit
    from kmeans_gui.tables.prepare import Prepared
    from kmeans_gui.workflow.dataset import Dataset
    from kmeans_gui.workflow.recipe import Recipe

# The kinds of step that improve on a fit that had converged.
REFINEMENTS = ("swap", "move")


@dataclass(frozen=True, eq=False)
class Scores:
    """What is measured of a fit once it has ended."""

    profiles: Profiles
    descriptions: tuple[str, ...]
    agreement: Agreement | None
    silhouette: Silhouette | None


@dataclass(frozen=True, eq=False)
class Result:
    """`scores` is None for the moment between the end of a fit and its measuring.

    `given_names` has one entry a cluster, empty where the user gave none.
    """

    dataset: Dataset
    recipe: Recipe
    fit: Fit
    given_names: tuple[str, ...]
    scores: Scores | None = None

    @property
    def prepared(self) -> Prepared:
        return self.dataset.prepared

    @property
    def n_clusters(self) -> int:
        return len(self.fit.sizes)

    @property
    def names(self) -> tuple[str, ...]:
        """What to call each cluster in a legend."""
        return tuple(name or default_name(index) for index, name in enumerate(self.given_names))

    @property
    def centers(self) -> np.ndarray:
        """The centres in the file's units."""
        return self.prepared.encoding.to_units(self.fit.model.centers)

    @property
    def n_refinements(self) -> int:
        return sum(step.kind in REFINEMENTS for step in self.fit.starts[self.fit.best].steps)

    def renamed(self, cluster: int, name: str) -> Self:
        name = " ".join(name.split())
        names = list(self.given_names)
        names[cluster] = "" if name == default_name(cluster) else name
        return replace(self, given_names=tuple(names))


def default_name(cluster: int) -> str:
    return f"Cluster {cluster + 1}"
