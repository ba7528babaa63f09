"""What the points are coloured by: clusters, reference classes, or nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np

    from kmeans_gui.analysis.agreement import Agreement
    from kmeans_gui.tables.prepare import Reference


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` gives each used row's group, or -1. `styles` gives each group's index into the palette."""

    kind: Literal["cluster", "class", "none"] = "none"
    codes: np.ndarray | None = None
    names: tuple[str, ...] = ()
    styles: tuple[int, ...] = ()


def cluster_groups(labels: np.ndarray | None, names: tuple[str, ...]) -> Groups:
    return Groups("cluster", labels, names, tuple(range(len(names))))


def class_groups(reference: Reference, agreement: Agreement | None) -> Groups:
    """A class takes the colour of the cluster that it matches, so that switching shows only what differs."""
    matched = [] if agreement is None else agreement.matched.tolist()
    cluster_of = {code: cluster for cluster, code in enumerate(matched)}
    spare = iter(range(len(matched), len(matched) + len(reference.classes)))
    styles = tuple(
        cluster_of[code] if code in cluster_of else next(spare) for code in range(len(reference.classes))
    )
    return Groups("class", reference.codes, reference.classes, styles)
