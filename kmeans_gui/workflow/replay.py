"""The picture of one recorded step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from kmeans_gui.core.history import Step
    from kmeans_gui.core.model import Model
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
    result_labels: np.ndarray | None,
    shown: Frame | None = None,
    token: Token | None = None,
) -> Frame:
    """The frame of the last of `steps`. A frame already `shown`, of the same replay, saves relabelling.

    `result_labels` is given when this step is the result itself, whose frame then costs nothing.
    """

    def labels_of(step: Step) -> np.ndarray | None:
        if shown and shown.step is step:
            return shown.labels
        slots = step.labels(matrix, token)
        return None if slots is None else numbers.astype(np.int32).take(slots)

    step, before = steps[-1], steps[-2] if len(steps) > 1 else None
    follows_shown = shown is not None and shown.step is before
    is_result = result_labels is not None
    labels = (
        result_labels
        if is_result
        else labels_of(before if before and follows_shown and step.kind == "update" else step)
    )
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


def frame_model(frame: Frame, metric: str) -> Model:
    """Measures from a frame's centres. A run in any `metric` may begin with Euclidean steps."""
    from kmeans_gui.core.model import Model

    if frame.covariances is None:
        return Model("euclidean", frame.centers, None)
    if len(frame.covariances) == 1:
        return Model("mahalanobis", frame.centers, frame.covariances)
    return Model(
        "gaussian" if metric == "gaussian" else "mahalanobis-cluster", frame.centers, frame.covariances
    )
