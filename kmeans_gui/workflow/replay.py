"""The picture of one recorded step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from kmeans_gui.core.history import Step
    from kmeans_gui.progress import Token

TRAIL_STEPS = 60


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
    centers: np.ndarray
    covariances: np.ndarray | None
    sizes: np.ndarray | None
    trail: np.ndarray
    is_result: bool


def make_frame(
    matrix: np.ndarray,
    steps: Sequence[Step],
    numbers: np.ndarray,
    is_result: bool,
    shown: Frame | None = None,
    token: Token | None = None,
) -> Frame:
    """The frame of the last of `steps`. A frame already `shown`, of the same replay, saves relabelling."""

    def labels_of(step: Step) -> np.ndarray | None:
        if shown and shown.step is step:
            return shown.labels
        slots = step.labels(matrix, token)
        return None if slots is None else numbers.astype(np.int32).take(slots)

    step, before = steps[-1], steps[-2] if len(steps) > 1 else None
    follows_shown = shown is not None and shown.step is before
    labels = labels_of(before if before and follows_shown and step.kind == "update" else step)
    highlights = before and step.moved and not is_result and before.sizes is not None
    slot_of = np.argsort(numbers)
    per_cluster = step.covariances is not None and len(step.covariances) == len(numbers)
    return Frame(
        step=step,
        labels=labels,
        earlier_labels=labels_of(before) if before and highlights else None,
        centers=step.centers[slot_of],
        covariances=step.covariances[slot_of]
        if step.covariances is not None and per_cluster
        else step.covariances,
        sizes=None if step.sizes is None else step.sizes[slot_of],
        trail=np.stack([past.centers[slot_of] for past in steps[-TRAIL_STEPS:]]),
        is_result=is_result,
    )
