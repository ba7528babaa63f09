"""The list of a sitting's runs, kept within bounds."""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from kmeans_gui.core.history import Fit
    from kmeans_gui.workflow.result import Result

MAX_RUNS = 50
_MAX_BYTES = 2**30


def with_run(runs: tuple[Result, ...], newest: Result) -> tuple[Result, ...]:
    """Add a run. The oldest make way when there are too many, but never one with names of the user's."""
    kept = list(runs)
    for run in runs:
        if len(kept) < MAX_RUNS and _bytes_beside(kept, newest) <= _MAX_BYTES:
            break
        if not any(run.given_names):
            kept.remove(run)
    return (*kept, newest)


def named_as_before(newest: Result, runs: tuple[Result, ...]) -> Result:
    """A run that finds the very clusters that the user has named keeps those names."""
    for run in reversed(runs):
        if any(run.given_names) and all(
            np.array_equal(ours, theirs)
            for ours, theirs in (
                (run.fit.sizes, newest.fit.sizes),
                (run.fit.labels, newest.fit.labels),
                (run.prepared.rows, newest.prepared.rows),
            )
        ):
            return replace(newest, given_names=run.given_names)
    return newest


def numbered(runs: tuple[Result, ...], known: dict[Fit, int]) -> dict[Fit, int]:
    """A run keeps its `known` number when older ones are dropped, and no number is given twice."""
    fresh = count(max(known.values(), default=0) + 1)
    return {run.fit: known.get(run.fit) or next(fresh) for run in runs}


def _bytes_beside(runs: list[Result], newest: Result) -> int:
    datasets = {run.dataset for run in runs} - {newest.dataset}
    return sum(each.prepared.matrix.nbytes for each in datasets) + sum(run.fit.labels.nbytes for run in runs)
