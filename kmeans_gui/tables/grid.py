"""What every reader hands over: named columns of cells, not yet interpreted."""

from dataclasses import dataclass, field
from typing import Literal

from kmeans_gui.tables.cells import Cells
from kmeans_gui.tables.options import ReadOptions

# What a format may say of a column.
Declared = Literal["class", "category", "date", "ignored"]


@dataclass(frozen=True, eq=False)
class Grid:
    names: list[str]  # as written, so possibly empty or repeated
    cells: Cells
    options: ReadOptions
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    declared: dict[int, Declared] = field(default_factory=dict)
    # The columns that hold numbers, with their decimal marks, if that has been settled before.
    marks: dict[int, str] | None = None
    is_report: bool = True  # laid out for people, so it may end in totals and footnotes


def unique_names(names: list[str]) -> list[str]:
    """Names fit to tell columns apart: trimmed, on one line, none empty and none repeated."""
    wanted = [" ".join(name.split()) or f"column {index + 1}" for index, name in enumerate(names)]
    reserved, counts, unique = set(wanted), dict[str, int](), []
    for name in wanted:
        count = counts.get(name, 0) + 1
        while count > 1 and f"{name}_{count}" in reserved:
            count += 1
        counts[name] = count
        unique.append(name if count == 1 else f"{name}_{count}")
        reserved.add(unique[-1])
    return unique
