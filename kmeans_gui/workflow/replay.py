"""The picture of one recorded step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.core.pool import Crew

if TYPE_CHECKING:
    from kmeans_gui.core.history import Step
    from kmeans_gui.core.model import Model
    from kmeans_gui.progress import Token

TRAIL_STEPS = 60
# Many centres of many columns get shorter trails: the result's frame is made on the GUI thread.
_TRAIL_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Frame:
    """Everything is in the matrix's coordinates, and in the clusters' final order.

    `labels` is None until the rows are first assigned, and is the very same array from one frame to the
    next while no row moves. `earlier_labels` is set when rows changed cluster in this step. `trail` is
    (steps, k, d): where the centres have been, ending where they are.
    """

    step: Step
    labels: np.ndarray | None
    earlier_labels: np.ndarray | None
    model: Model
    trail: np.ndarray
    is_result: bool

    @property
    def centers(self) -> np.ndarray:
        return self.model.centers

    @property
    def has_moved(self) -> bool:
        """Whether the centres stand elsewhere than one step earlier."""
        return not np.array_equal(self.trail[-2:][0], self.trail[-1])

    @property
    def covariances(self) -> np.ndarray | None:
        return self.model.covariances


def make_frame(
    matrix: np.ndarray,
    steps: Sequence[Step],
    numbers: np.ndarray,
    result_labels: np.ndarray | None,
    shown: Frame | None = None,
    token: Token | None = None,
) -> Frame:
    """The frame of the last of `steps`. A frame already `shown`, of the same replay, saves relabelling.

    `result_labels` is given when this step is the result itself, whose frame then costs nothing.
    """

    from kmeans_gui.core.model import renumber  # it brings numba, which the window must not wait for

    def labels_of(step: Step) -> np.ndarray | None:
        if shown and shown.step.assignment is step.assignment:
            return shown.labels
        slots = step.labels(matrix, token)
        return None if slots is None else renumber(slots, numbers, Crew(token))

    step, before = steps[-1], steps[-2] if len(steps) > 1 else None
    is_result = result_labels is not None
    highlights = before and step.moved and not is_result and before.sizes is not None
    n_trailing = min(max(_TRAIL_CELLS // step.centers.size, 2), TRAIL_STEPS)
    slot_of = np.argsort(numbers)
    return Frame(
        step=step,
        labels=result_labels if is_result else labels_of(step),
        earlier_labels=labels_of(before) if before and highlights else None,
        model=step.model.renumbered(numbers),
        trail=np.stack([past.centers[slot_of] for past in steps[-n_trailing:]]),
        is_result=is_result,
    )
