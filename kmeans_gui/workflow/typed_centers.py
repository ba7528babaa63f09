"""Starting centres as a person types them: "1, 2; 6, 5", or one centre a line."""

import re

from kmeans_gui.errors import SettingsError
from kmeans_gui.workflow.recipe import Centers


def parse_centers(text: str, n_columns: int | None = None) -> Centers:
    lines = [line.strip(" \t(),") for line in re.split(r"[;\r\n]", text)]
    centers = []
    for number, line in enumerate(filter(None, lines), 1):
        try:
            center = tuple(map(float, re.split(r"\s*,\s*|\s+", line)))
        except ValueError:
            raise SettingsError(f"Centre {number} is not a list of numbers. Write it like 1.5, 2.") from None
        if n_columns is not None and len(center) != n_columns:
            raise SettingsError(
                f"Centre {number} needs one number a column, {n_columns} in all, and has {len(center)}. "
                "Use a point for decimals."
            )
        if not all(abs(value) < 1e150 for value in center):
            raise SettingsError(f"Centre {number} has a number that is too large, or not a number.")
        centers.append(center)
    return tuple(centers)


def centers_as_text(centers: Centers) -> str:
    return "\n".join(", ".join(f"{value:.12g}" for value in center) for center in centers)
