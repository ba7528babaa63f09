"""Text for a terminal, and JSON for a program."""

import json
import math
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any

_WIDEST_CELL = 60


def as_json(value: dict[str, Any]) -> str:
    """Strict JSON, in ASCII so that no console's encoding can change it."""
    return json.dumps(_finite(value), indent=2)


def plain(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)


def paragraphs(*blocks: Iterable[str]) -> str:
    """Blocks of lines, with an empty line between them."""
    texts = ("\n".join(plain(line) for line in block if line) for block in blocks)
    return "\n\n".join(text for text in texts if text)


def aligned(rows: Sequence[Sequence[str]], text_columns: Collection[int] = (0,)) -> list[str]:
    """The lines of a table. Text goes to the left, numbers to the right."""
    cells = [[*(_shortened(plain(cell)) for cell in row[:-1]), row[-1]] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, index: int) -> str:
        blanks = " " * (widths[index] - _width(cell))
        return cell + blanks if index in text_columns else blanks + cell

    return ["  ".join(padded(cell, index) for index, cell in enumerate(row)).rstrip() for row in cells]


def _shortened(text: str) -> str:
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 18]}...{text[-15:]}"


def _width(text: str) -> int:
    """Chinese, Japanese and Korean characters take two places."""
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
