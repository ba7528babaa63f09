"""One column's distribution in each group, for box plots."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.grouping import split_by_group
from kmeans_gui.progress import Token

_WHISKER_REACH = 1.5


@dataclass(frozen=True, eq=False)
class Boxes:
    """Each is (k,), and NaN for an empty group. Whiskers end at the last value within 1.5 box lengths."""

    low: np.ndarray
    q1: np.ndarray
    median: np.ndarray
    q3: np.ndarray
    high: np.ndarray
    minimum: np.ndarray
    maximum: np.ndarray


def boxes(column: np.ndarray, groups: np.ndarray, k: int, token: Token | None = None) -> Boxes:
    """Tukey's box of each group. Rows in group -1, and NaN values, are ignored."""
    summary = np.full((7, k), np.nan)
    for group, values in enumerate(sorted_groups(column, groups, k, token)):
        if len(values):
            q1, median, q3 = quantiles(values, 0.25, 0.5, 0.75)
            reach = _WHISKER_REACH * (q3 - q1)
            low = min(values[values.searchsorted(q1 - reach)], q1)
            high = max(values[values.searchsorted(q3 + reach, side="right") - 1], q3)
            summary[:, group] = low, q1, median, q3, high, values[0], values[-1]
    return Boxes(*summary)


def sorted_groups(column: np.ndarray, groups: np.ndarray, k: int, token: Token | None) -> list[np.ndarray]:
    """Each group's values in ascending order, without NaN."""
    ordered = []
    for values in split_by_group(column, groups, k, token):
        if token:
            token.check()
        values.sort()
        ordered.append(values[: values.searchsorted(np.nan)])
    return ordered


def quantiles(ordered: np.ndarray, *shares: float) -> np.ndarray:
    """Quantiles of sorted values, interpolated as numpy, R and spreadsheets do."""
    places = np.array(shares) * (len(ordered) - 1)
    below, above = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    return below + (above - below) * (places % 1)
