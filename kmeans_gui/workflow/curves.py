"""The objective by iteration, as curves to draw."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.workflow.result import REFINEMENTS

if TYPE_CHECKING:
    from kmeans_gui.core.history import Step


@dataclass(frozen=True, eq=False)
class Curve:
    """A point for every step, in order. `y` is NaN where a step has no objective."""

    x: np.ndarray
    y: np.ndarray
    is_refinement: np.ndarray
    is_sampled: np.ndarray


def curve(steps: Sequence[Step]) -> Curve:
    """An assignment stands at its iteration, and any other step half way to the next."""
    assigns = np.array([step.kind == "assign" for step in steps])
    return Curve(
        x=np.cumsum(assigns) + 0.5 * ~assigns,
        y=np.array([np.nan if step.objective is None else step.objective for step in steps]),
        is_refinement=np.array([step.kind in REFINEMENTS for step in steps]),
        is_sampled=np.array([step.sample_rows is not None for step in steps]),
    )


def joined(curves: Sequence[Curve], sampled: Sequence[bool] = (True, False)) -> tuple[np.ndarray, np.ndarray]:
    """Many curves as one line with gaps, which draws far faster than many lines.

    `sampled` chooses the parts. They are never joined: centres fit their sample better than all the rows.
    """
    gap = np.array([[np.nan], [np.nan]])
    parts = (np.stack([each.x, each.y])[:, each.is_sampled == kind] for each in curves for kind in sampled)
    x, y = np.hstack([gap, *(piece for part in parts for piece in (part, gap))])
    return x, y


def nearest(curves: dict[int, Curve], x: float, y: float, pixel: tuple[float, float]) -> int | None:
    """The curve that passes closest to a point on the screen, where a pixel measures `pixel`."""

    def pixels_from(start: int) -> float:
        each = curves[start]
        known = np.isfinite(each.y)
        along = np.linspace(each.x[known][0], each.x[known][-1], 400)
        return np.hypot(
            (along - x) / pixel[0], (np.interp(along, each.x[known], each.y[known]) - y) / pixel[1]
        ).min()

    return min(
        (start for start, each in curves.items() if np.isfinite(each.y).any()), key=pixels_from, default=None
    )
