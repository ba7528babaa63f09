"""What the engine did for a result: as sentences, and as a list of settings."""

from dataclasses import replace

from kmeans_gui.core.effort import Effort
from kmeans_gui.core.settings import PER_CLUSTER_METRICS
from kmeans_gui.plurals import count
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.wording import (
    METRIC_NAMES,
    MISSING_NAMES,
    SCALE_NAMES,
    START_NAMES,
    number,
    sample_rows,
)

_OBJECTIVES = {
    "euclidean": "within-cluster sum of squares",
    "mahalanobis": "within-cluster sum of squared Mahalanobis distances",
    **dict.fromkeys(
        PER_CLUSTER_METRICS, "sum over clusters of size times the log determinant of the covariance"
    ),
}
_STARTS = {
    "k-means++": "centres chosen by greedy k-means++ (Arthur and Vassilvitskii, 2007)",
    "random": "randomly chosen observations as centres",
    "farthest": "centres chosen by farthest-first traversal (Gonzalez, 1985)",
    "round-robin": "a round-robin partition of the observations, in file order",
    "random-partition": "a random partition into groups of equal size",
}
_ENDINGS = {
    "converged": "converged after {iterations}",
    "tolerance": "ended after {iterations}, when the squared shift of the centres fell below {tol:g} "
    "times the mean variance",
    "iteration-limit": "reached the limit of {limit} without converging",
    "cycle": "was ended without converging after {iterations}, because it had entered a cycle",
    "stopped": "was stopped by hand before the search had ended",
}


def settings_used(result: Result) -> dict[str, str]:
    recipe, prepared, settings = result.recipe, result.prepared, result.recipe.settings
    start = START_NAMES[str(settings.init)]
    if recipe.start_centers is not None or recipe.start_labels is not None:
        start = "Given labels" if recipe.start_centers is None else "Given centres"
    is_automatic = prepared.selection.scale == "auto"
    return {
        "Clusters": str(result.n_clusters),
        "Distance": METRIC_NAMES[settings.metric],
        "Scaling": SCALE_NAMES[prepared.encoding.scale] + (" (automatic)" if is_automatic else ""),
        "Missing cells": MISSING_NAMES[prepared.selection.missing],
        "Start": start,
        "Starts run": str(len(result.fit.starts)),
        "Seed": str(settings.seed),
        "Refinement": "Yes" if _is_refined(result) else "No",
        "Iteration limit": f"{settings.max_iter:,}",
        "Tolerance": f"{settings.tol:g}",
    }


def procedure(result: Result) -> list[str]:
    fit, settings = result.fit, result.recipe.settings
    best, objective = fit.starts[fit.best], _OBJECTIVES[fit.model.metric]
    end = _ENDINGS[fit.stop].format(
        iterations=count(fit.n_iter, "iteration"),
        limit=count(settings.max_iter, "iteration"),
        tol=settings.tol,
    )
    times = f" {len(fit.starts):,} times" if len(fit.starts) > 1 else ""
    sentences = [f"The algorithm was started{times} from {_start(result)}."]
    if settings.n_init == "auto" and _is_refined(result) and fit.n_reached >= _effort(result).agreeing:
        sentences.append(f"No further starts were made once {fit.n_reached} agreed.")
    if sample := sample_rows(best):
        sentences.append(
            f"{'Each start' if times else 'It'} was first run on a weighted sample of about {sample:,} "
            "observations, and then continued on all of them."
        )
    if not times:
        sentences.append(f"It {'then ' if sample else ''}{end}.")
    elif sample:
        sentences.append(
            f"The starts were compared once they had nearly settled, and that with the lowest {objective} "
            f"was kept; {fit.n_reached:,} of them had practically the same value. "
            f"On all observations, it {end}."
        )
    else:
        sentences.append(
            f"The result with the lowest {objective} was kept; {fit.n_reached:,} of the starts reached it. "
            f"The run that was kept {end}."
        )
    if any(step.kind == "leap" for step in best.steps):
        sentences.append("The updates of the centres were accelerated by momentum.")
    if _is_refined(result):
        sentences.append(_refinement(result))
    return [*sentences, f"The final {objective} was {number(fit.objective, 6)}."]


def _refinement(result: Result) -> str:
    effort, is_staged = _effort(result), result.recipe.settings.metric in PER_CLUSTER_METRICS
    where = ", on a weighted sample," if effort.sample_rows else ""
    moves = " and by transferring single observations (Hartigan, 1975)" if effort.sweeps else ""
    return (
        f"The {'Euclidean ' if is_staged else ''}solution was refined{where} by relocating centres"
        f"{moves} wherever this lowered the sum of squares."
    )


def _effort(result: Result) -> Effort:
    """Of the refined stage of the fit. Its steps do not tell what was tried in vain."""
    # A start of the user's own is treated like any other that leaves nothing to chance.
    settings = replace(result.recipe.settings, metric="euclidean", init=_start_name(result) or "round-robin")
    return Effort.of(len(result.fit.labels), len(result.prepared.encoding.names), settings)


def _start_name(result: Result) -> str | None:
    recipe = result.recipe
    return (
        recipe.settings.start_name if recipe.start_centers is None and recipe.start_labels is None else None
    )


def _start(result: Result) -> str:
    name, settings = _start_name(result), result.recipe.settings
    if name is None:
        return "a given partition" if result.recipe.start_centers is None else "given centres"
    if settings.is_determined:
        return _STARTS[name]
    is_staged = name == "k-means++" and settings.metric in PER_CLUSTER_METRICS
    prefix = "the best Euclidean k-means solution, itself begun from " if is_staged else ""
    return f"{prefix}{_STARTS[name]}, with random seed {settings.seed}"


def _is_refined(result: Result) -> bool:
    """The per-cluster distances are not refined, though the Euclidean stage of their k-means++ start is."""
    settings, is_usual_start = result.recipe.settings, _start_name(result) == "k-means++"
    is_wanted = is_usual_start if settings.refine == "auto" else settings.refine
    if settings.metric in PER_CLUSTER_METRICS:
        return is_wanted and is_usual_start
    return is_wanted and bool(result.n_refinements or result.fit.stop != "iteration-limit")
