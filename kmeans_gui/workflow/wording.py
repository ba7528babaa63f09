"""The user's words for settings, outcomes and numbers, for the window, reports and the command line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kmeans_gui.plurals import count, grouping

if TYPE_CHECKING:
    from kmeans_gui.core.history import Start
    from kmeans_gui.core.settings import Settings
    from kmeans_gui.workflow.result import Result

METRIC_NAMES = {
    "euclidean": "Euclidean",
    "mahalanobis": "Mahalanobis",
    "mahalanobis-cluster": "Mahalanobis per cluster",
    "gaussian": "Gaussian",
}
START_NAMES = {
    "k-means++": "k-means++",
    "random": "Random rows",
    "farthest": "Farthest first",
    "round-robin": "Round-robin",
    "random-partition": "Random partition",
}
SCALE_NAMES = {"auto": "Automatic", "none": "None", "standard": "Standardise", "minmax": "Min-max"}
MISSING_NAMES = {"skip": "Leave the row out", "median": "Fill with the median"}

_OUTCOMES = {
    "converged": "Converged in {}",
    "tolerance": "Within tolerance after {}",
    "iteration-limit": "Not converged: reached the limit of {}",
    "cycle": "Not converged: going in circles after {}",
    "stopped": "Not converged: stopped after {}",
}


def outcome(stop: str, n_iter: int) -> str:
    return _OUTCOMES[stop].format(count(n_iter, "iteration"))


def start_outcome(start: Start, settings: Settings) -> str:
    """On a large table, iterations count from the end of the sample, and only the best start is finished."""
    iterations = count(start.n_iter, "iteration")
    if start.stop == "tolerance" and not settings.tol:
        return f"Set aside, nearly settled, after {iterations} on all rows"
    return outcome(start.stop, start.n_iter) + (" on all rows" if sample_rows(start) else "")


def sample_rows(start: Start) -> int:
    """The size of the sample that a start began on, or 0."""
    return start.steps[0].sample_rows or 0


def ending(result: Result) -> str:
    """How the fit ended, in a line."""
    fit, text = result.fit, outcome(result.fit.stop, result.fit.n_iter)
    if sample := sample_rows(fit.starts[fit.best]):
        text += f", following a search on a sample of {sample:,} rows"
    elif result.n_refinements:
        text += f", then improved by {count(result.n_refinements, 'refinement')}"
    if len(fit.starts) == 1:
        return f"{text}."
    nearly = "this result or one very like it" if sample else "this result"
    return f"{text}. {fit.n_reached} of {len(fit.starts)} starts reached {nearly}."


def objective_name(metric: str) -> str:
    return "Sum of squares" if metric in ("euclidean", "mahalanobis") else "Size × log det"


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, but every whole digit of an everyday number: 5.006, 52,247, 1.2e-09."""
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:{grouping(value)}.0f}"
    return f"{value + 0.0:{grouping(value)}.{digits}g}"
