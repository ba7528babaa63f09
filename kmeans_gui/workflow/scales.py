"""Placing values along an axis, and writing them with as many digits as tell them apart."""

import math
from dataclasses import dataclass

from kmeans_gui.analysis.viewport import Range, padded, ticks
from kmeans_gui.plurals import grouping
from kmeans_gui.workflow.wording import number

_PLAIN = (1e-5, 1e12)


@dataclass(frozen=True)
class Scale:
    """Maps the values in `span`, which must not be empty, onto the places from `start` to `end`."""

    span: Range
    start: float
    end: float

    def place(self, value: float) -> float:
        low, high = self.span
        return self.start + (value - low) / (high - low) * (self.end - self.start)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        """The places and labels of round values. One alone gives no scale, so `most` may be exceeded."""
        labels = ticks(self.span, int(most))
        if len(labels) < 2:
            labels = ticks(self.span, 4)
        return [(self.place(value), label) for value, label in labels.items()]


def span_around(low: float, high: float, share: float = 0.05) -> Range:
    """A span with a margin on both sides, also where the values are one and the same."""
    if high - low > abs(high) * 1e-13:
        return padded(low, high, share)
    margin = abs(high) * share or 1.0
    return low - margin, high + margin


def rounded(value: float, precision: float) -> str:
    """`value` down to the first digit of `precision`: 1000.26 to 0.1 is "1000.3", and to 50 is "1000"."""
    if math.isnan(value):
        return "–"
    if not precision:
        return number(value, 12)
    decimals = -math.floor(math.log10(precision) + 1e-9)
    if precision >= _PLAIN[0] and abs(value) < _PLAIN[1]:
        return f"{value:z{grouping(value)}.{max(decimals, 0)}f}"
    digits = math.floor(math.log10(abs(value))) + decimals + 1 if value else 0
    return f"{value:.{min(digits, 15)}g}" if digits > 0 else "0"
