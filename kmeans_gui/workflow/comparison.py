"""Two runs side by side: their settings, their scores, and how far their clusters agree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from kmeans_gui.analysis.agreement import Agreement, agreement
from kmeans_gui.workflow import wording
from kmeans_gui.workflow.row_selection import table_labels

if TYPE_CHECKING:
    import numpy as np

    from kmeans_gui.progress import Token
    from kmeans_gui.workflow.result import Result

NO_VALUE = "–"


@dataclass(frozen=True)
class Line:
    """One setting or score of both runs. `better` is 0 or 1 only where that can fairly be said."""

    name: str
    values: tuple[str, str]
    better: int | None = None


def settings_of(run: Result) -> dict[str, str]:
    """What made a run, in the user's words."""
    settings, prepared = run.recipe.settings, run.prepared
    return {
        "Clusters": f"{run.n_clusters:,}",
        "Distance": wording.METRIC_NAMES[settings.metric],
        "Scaling": wording.SCALE_NAMES[prepared.encoding.scale],
        "Features": f"{len(prepared.selection.features):,}",
        "Start": _start(run),
        "Seed": str(settings.seed),
        "Starts": "Automatic" if settings.n_init == "auto" else f"{settings.n_init:,}",
        "Refined": "Automatic" if settings.refine == "auto" else "Yes" if settings.refine else "No",
        "Iteration limit": f"{settings.max_iter:,}",
        "Tolerance": f"{settings.tol:g}",
        "Missing cells": wording.MISSING_NAMES[prepared.selection.missing],
        "Rows used": f"{len(prepared.rows):,}",
        "Reference": prepared.selection.reference or "None",
    }


def scores_of(run: Result) -> dict[str, float | None]:
    silhouette, match = (run.scores.silhouette, run.scores.agreement) if run.scores else (None, None)
    return {
        "Objective": run.fit.objective,
        "Silhouette": silhouette.mean if silhouette else None,
        "Match with classes": match.ari if match else None,
    }


def score_text(name: str, value: float | None) -> str:
    if value is None:
        return NO_VALUE
    return wording.number(value, 6) if name == "Objective" else f"{value:z.3f}"


def differences(first: Result, second: Result) -> list[Line]:
    """The settings in which the runs differ."""
    ours, theirs = settings_of(first), settings_of(second)
    if _features(first) != _features(second):
        ours["Features"], theirs["Features"] = _own_features(first, second), _own_features(second, first)
    if ours["Start"] == theirs["Start"] and first.recipe.start_centers != second.recipe.start_centers:
        theirs["Start"] = "Other placed centres"
    return [Line(name, (ours[name], theirs[name])) for name in ours if ours[name] != theirs[name]]


def score_lines(first: Result, second: Result) -> list[Line]:
    same_space = _space(first) == _space(second)
    fair = {
        "Objective": same_space and first.n_clusters == second.n_clusters,
        "Silhouette": _share_silhouette_space(first, second),
        "Match with classes": first.prepared.selection.reference == second.prepared.selection.reference,
    }
    lines = []
    for (name, ours), theirs in zip(scores_of(first).items(), scores_of(second).values(), strict=True):
        texts, better = (score_text(name, ours), score_text(name, theirs)), None
        if fair[name] and ours is not None and theirs is not None and texts[0] != texts[1]:
            better = int(theirs < ours if name == "Objective" else theirs > ours)
        if texts != (NO_VALUE, NO_VALUE):
            lines.append(Line(name, texts, better))
    outcomes = [wording.outcome(run.fit.stop, run.fit.n_iter) for run in (first, second)]
    return [*lines, Line("Outcome", (outcomes[0], outcomes[1]))]


def caution(first: Result, second: Result) -> str:
    """Why the scores of these runs must not be held against each other, if so."""
    ours, theirs = _space(first), _space(second)
    if differing := [name for name in ours if ours[name] != theirs[name]]:
        scores = "objectives" if _share_silhouette_space(first, second) else "objectives and silhouettes"
        return f"The {scores} are not comparable: the runs differ in {' and '.join(differing)}."
    if first.n_clusters != second.n_clusters:
        return "The objectives are not comparable: more clusters lower it, whether or not they are real."
    return ""


def labels_beside(first: Result, second: Result) -> np.ndarray:
    """The second run's label for each row that the first used; -1 where the second left it out."""
    if second.prepared is first.prepared:
        return second.fit.labels
    return table_labels(second.prepared, second.fit.labels)[first.prepared.rows]


def agreement_between(first: Result, second: Result, token: Token | None = None) -> Agreement | None:
    """Over the rows that both runs used; None if there are none."""
    return agreement(
        first.fit.labels, first.n_clusters, labels_beside(first, second), second.n_clusters, token
    )


def _start(run: Result) -> str:
    if run.recipe.start_centers:
        return "Placed centres"
    if run.recipe.start_labels:
        return f"Labels from {run.recipe.start_labels}"
    return wording.START_NAMES[str(run.recipe.settings.init)]


def _features(run: Result) -> set[str]:
    return set(run.prepared.selection.features)


def _own_features(run: Result, other: Result) -> str:
    own = sorted(_features(run) - _features(other))
    return f"{len(_features(run)):,}" + (f", with {', '.join(own)}" if own else "")


def _share_silhouette_space(first: Result, second: Result) -> bool:
    """Per-cluster distances have no space of their own, and their silhouette is the Euclidean one."""
    ours, theirs = (
        _space(run) | {"distance": run.recipe.settings.metric == "mahalanobis"} for run in (first, second)
    )
    return ours == theirs


def _space(run: Result) -> dict[str, object]:
    return {
        "distance": run.recipe.settings.metric,
        "scaling": run.prepared.encoding.scale,
        "features": _features(run),
        "the rows used": len(run.prepared.rows),
    }
