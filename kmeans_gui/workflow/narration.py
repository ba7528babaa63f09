"""One plain sentence for each step of a fit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, assert_never

from kmeans_gui.plurals import count, series
from kmeans_gui.workflow.result import REFINEMENTS
from kmeans_gui.workflow.wording import outcome, sample_rows

if TYPE_CHECKING:
    from kmeans_gui.core.history import Fit, Step


_MOST_NAMED = 3


def sentence(step: Step, before: Step | None, numbers: Sequence[int]) -> str:
    """What happened in `step`. `numbers` maps its slots to the clusters' final numbers."""
    rows = f"{'about ' if step.sample_rows else ''}{count(step.moved, 'row')}"
    match step.kind:
        case "seed" if step.sizes is None:
            return f"Start: {count(len(step.centers), 'centre')} in place, no row assigned yet."
        case "seed":
            return f"Start: the rows are divided into {count(len(step.centers), 'group')}."
        case "assign" if before is None or before.sizes is None:
            what = "every row joins its nearest centre"
        case "assign" if before and before.sample_rows and not step.sample_rows:
            what = "the sample has done its work, and now every row joins its nearest centre"
        case "assign":
            what = f"{rows} changed to a nearer centre" if step.moved else "no row changed cluster"
        case "update":
            what = "each centre moves to the mean of its rows"
        case "leap":
            what = "each centre moves a little past the mean of its rows"
        case "reseed":
            what = f"left without rows, {_jump(step, numbers)}"
        case "swap":
            what = f"of little use here, {_jump(step, numbers)}"
        case "move":
            what = f"moving {rows} lowers the total, once the centres follow"
        case _:
            assert_never(step.kind)
    name = "Fine-tune" if step.kind == "move" else step.kind.capitalize()
    return f"{name}{' (on a sample)' if step.sample_rows else ''}: {what}."


def ending(fit: Fit) -> str:
    """How the fit ended, accounting for the iterations that were played but are not counted."""
    start, told = fit.starts[fit.best], outcome(fit.stop, fit.n_iter)
    if sample_rows(start):
        return f"{told} on all rows."
    return f"{told}, then refined." if any(step.kind in REFINEMENTS for step in start.steps) else f"{told}."


def _jump(step: Step, numbers: Sequence[int]) -> str:
    if len(step.slots) > _MOST_NAMED:
        return f"{len(step.slots):,} centres jump to badly served places"
    named = series(map(str, sorted(numbers[slot] + 1 for slot in step.slots)))
    if len(step.slots) == 1:
        return f"centre {named} jumps to a badly served place"
    return f"centres {named} jump to badly served places"
