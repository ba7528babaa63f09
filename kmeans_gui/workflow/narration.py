"""One plain sentence for each step of a fit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, assert_never

from kmeans_gui.workflow.wording import count

if TYPE_CHECKING:
    from kmeans_gui.core.history import Step


def sentence(step: Step, before: Step | None, numbers: Sequence[int]) -> str:
    """What happened in `step`. `numbers` maps its slots to the clusters' final numbers."""
    rows = count(step.moved, "row")
    centres = ", ".join(str(numbers[slot] + 1) for slot in step.slots)
    match step.kind:
        case "seed" if step.sizes is None:
            return f"Start: {count(len(step.centers), 'centre')} in place, no row assigned yet."
        case "seed":
            return f"Start: the rows are divided into {count(len(step.centers), 'group')}."
        case "assign" if before is None or before.sizes is None:
            text = "Assign: every row joins its nearest centre."
        case "assign" if step.moved:
            text = f"Assign: {rows} changed to a nearer centre."
        case "assign":
            text = "Assign: no row changed cluster."
        case "update":
            text = "Update: each centre moves to the mean of its rows."
        case "leap":
            text = "Update: each centre moves a little past the mean of its rows, the way it was creeping."
        case "reseed":
            text = f"Reseed: cluster {centres} was empty, and restarts at a badly served row."
        case "swap":
            text = f"Swap: centre {centres} jumps to a badly served place, which leads to a better result."
        case "move":
            text = f"Fine-tune: moving {rows} lowers the total, once the centres follow."
        case _:
            assert_never(step.kind)
    return text if step.sample_rows is None else f"{text[:-1]} (on a sample of {step.sample_rows:,})."
