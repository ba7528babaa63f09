"""A dataset and a recipe become a result."""

from collections.abc import Callable
from dataclasses import replace

from kmeans_gui.analysis.agreement import agreement
from kmeans_gui.analysis.profiles import describe, profiles
from kmeans_gui.analysis.silhouette import silhouette
from kmeans_gui.core.engine import fit
from kmeans_gui.core.history import Step
from kmeans_gui.progress import Token
from kmeans_gui.workflow.dataset import Dataset
from kmeans_gui.workflow.given_starts import engine_settings
from kmeans_gui.workflow.recipe import Recipe
from kmeans_gui.workflow.result import Result, Scores


def cluster(
    dataset: Dataset,
    recipe: Recipe,
    token: Token | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Result:
    """Fit, without scores: a stopped run must come back at once."""
    settings = engine_settings(recipe, dataset.prepared)
    fitted = fit(dataset.prepared.matrix, settings, token, on_step)
    return Result(dataset, recipe, fitted, given_names=("",) * len(fitted.sizes))


def measure(result: Result, token: Token | None = None) -> Scores:
    prepared, labels, k = result.prepared, result.fit.labels, result.n_clusters
    reference, encoding = prepared.reference, prepared.encoding
    found = profiles(prepared.matrix, labels, k, token)
    return Scores(
        profiles=found,
        descriptions=describe(found, encoding.names, encoding.is_share, token),
        agreement=agreement(labels, k, reference.codes, len(reference.classes)) if reference else None,
        silhouette=silhouette(prepared.matrix, labels, result.fit.model, token),
    )


def scored(result: Result, token: Token | None = None) -> Result:
    return result if result.scores else replace(result, scores=measure(result, token))
