"""The user's words for settings, outcomes and numbers, for the window, reports and the command line."""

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


def objective_name(metric: str) -> str:
    return "Sum of squares" if metric in ("euclidean", "mahalanobis") else "Size × log det"


def count(number: int, noun: str) -> str:
    """ "1 row", "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, but every whole digit of an everyday number: 5.006, 52,247, 1.2e-09."""
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"
