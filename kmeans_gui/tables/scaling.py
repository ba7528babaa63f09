"""Measures the features' spreads, and decides whether they need to be made alike."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.tables.wording import quoted

_RATIO = 10
_NEARLY_ALL = 0.95
_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Spread:
    name: str
    low: float
    range: float
    mean: float
    deviation: float
    is_nearly_constant: bool


def measure(name: str, values: np.ndarray) -> Spread:
    low, high, mean = float(values.min()), float(values.max()), float(values.mean())
    if low == high:
        return Spread(name, low, 0, low, 0, True)
    # In units of the range, no square can overflow or vanish.
    offsets = values - mean
    offsets /= high - low
    deviation = (high - low) * float(np.sqrt(np.einsum("i,i", offsets, offsets) / len(values)))
    sample = np.sort(values[:: max(len(values) // _SAMPLE_ROWS, 1) | 1])
    is_nearly_constant = np.count_nonzero(sample == sample[len(sample) // 2]) >= _NEARLY_ALL * len(sample)
    return Spread(name, low, high - low, mean, deviation, bool(is_nearly_constant))


def choose_scale(spreads: list[Spread]) -> tuple[str, str]:
    """The scaling for "auto", and its reason.

    Groups that lie side by side along one column raise its deviation far more than its range, and one
    outlier does the opposite. Only different units raise both.
    """
    varying = [spread for spread in spreads if not spread.is_nearly_constant]
    if len(varying) > 1:
        narrow, *_, wide = sorted(varying, key=lambda spread: spread.deviation)
        ranges = [spread.range for spread in varying]
        if wide.deviation > _RATIO * narrow.deviation and max(ranges) > _RATIO * min(ranges):
            times = wide.deviation / narrow.deviation if narrow.deviation else np.inf
            how_much = f"{times:,.0f} times as much as" if times < 1e9 else "far more than"
            return (
                "standard",
                f"Standardised, because {quoted(wide.name)} varies {how_much} {quoted(narrow.name)}.",
            )
    return "none", "Not scaled, because the columns have similar spreads."


def offset_and_spread(spread: Spread | None, scale: str) -> tuple[float, float]:
    if spread is None or scale == "none":
        return 0, 1
    return (spread.mean, spread.deviation or 1) if scale == "standard" else (spread.low, spread.range or 1)
