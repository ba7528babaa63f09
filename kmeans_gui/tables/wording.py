"""Phrases that messages and notes share."""

from collections.abc import Iterable
from itertools import islice

_LISTED = 5


def quoted(text: str, longest: int = 50) -> str:
    """A user's text, cut to fit in one line of a message."""
    flat = " ".join(text[: 4 * longest].split())
    return f"“{flat if len(flat) <= longest else flat[: longest - 1] + '…'}”"


def listed(items: Iterable[object]) -> str:
    """The first few items, with commas between."""
    first = [str(item) for item in islice(items, _LISTED + 1)]
    return ", ".join(first[:_LISTED]) + (", …" if len(first) > _LISTED else "")


def quoted_row(cells: Iterable[str | None]) -> str:
    return quoted(" ".join(cell for cell in cells if cell))
