"""Numbers and lists, as a sentence writes them."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    """Such as "1 row" and "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def series(words: Iterable[str]) -> str:
    """Such as "a", "a and b" or "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def grouping(value: float) -> str:
    """The thousands separator for a format. Four digits get none, so that a year has no comma."""
    return "," if abs(value) >= 10_000 else ""
