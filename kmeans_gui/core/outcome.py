"""From the runs of a fit to its result: the winner, and the numbering of the clusters."""

from collections.abc import Sequence

import numpy as np

from kmeans_gui.core import nearest
from kmeans_gui.core.descent import Run
from kmeans_gui.core.history import Fit, Start, Step
from kmeans_gui.core.model import Model
from kmeans_gui.core.pool import Crew

# Objectives this close, relative to their size, differ by rounding alone.
SAME = 1e-9


def objective_of(run: Run) -> float:
    objective = run.steps[-1].objective
    assert objective is not None
    return objective


def is_tie(run: Run, other: Run) -> bool:
    gap = abs(objective_of(run) - objective_of(other))
    return run.collapsed == other.collapsed and gap <= SAME * abs(objective_of(other))


def beats(run: Run, other: Run) -> bool:
    """A collapsed cluster loses whatever it scores. Of two equal results, the one told in fewer steps wins."""
    if is_tie(run, other):
        return (run.stop != "converged", len(run.steps)) < (other.stop != "converged", len(other.steps))
    return (run.collapsed, objective_of(run)) < (other.collapsed, objective_of(other))


def conclude(
    X: np.ndarray, runs: Sequence[Run], best: Run, slots: np.ndarray, keep_order: bool, stopped: bool
) -> Fit:
    """`slots` are the labels of the last step of `best`."""
    last = best.steps[-1]
    assert last.sizes is not None and last.assignment and isinstance(model := last.assignment.source, Model)
    numbers = np.arange(len(last.sizes), dtype=np.int32) if keep_order else _by_size(slots, last.sizes)
    objective = inertia = objective_of(best)
    if model.space:
        inertia = float(nearest.own_squares(X, model.centers, slots, Crew()).sum())
    starts = tuple(
        Start(
            tuple(run.steps),
            objective_of(run),
            run.n_iter,
            run.stop,
            numbers if run is best else numbers[_matches(run.steps[-1], last)],
        )
        for run in runs
    )
    return Fit(
        model if keep_order else model.renumbered(numbers),
        slots if keep_order else numbers.take(slots),
        last.sizes[np.argsort(numbers)],
        objective,
        inertia,
        best.n_iter,
        "stopped" if stopped else best.stop,
        starts,
        runs.index(best),
        sum(is_tie(run, best) for run in runs),
        (*(model.space.notes() if model.space else ()), *best.notes, *_reseeding_note(best)),
    )


def _by_size(slots: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Numbers for the slots: largest cluster first, ties by first row."""
    first_rows = np.full(len(sizes), len(slots))
    if len(set(sizes.tolist())) < len(sizes):
        np.minimum.at(first_rows, slots, np.arange(len(slots)))
    return np.argsort(np.lexsort((first_rows, -sizes))).astype(np.int32)


def _matches(step: Step, winner: Step) -> np.ndarray:
    """For each slot of `step` a different slot of `winner`: its nearest, unless another slot is nearer to it."""
    crew, k = Crew(), len(step.centers)
    wanted = nearest.nearest_centers(step.centers, winner.centers, crew)
    closest_first = np.argsort(nearest.own_squares(step.centers, winner.centers, wanted, crew), kind="stable")
    matches, free = np.full(k, -1), np.ones(k, bool)
    for slot in closest_first:
        if free[wanted[slot]]:
            matches[slot], free[wanted[slot]] = wanted[slot], False
    matches[matches < 0] = np.flatnonzero(free)
    return matches


def _reseeding_note(run: Run) -> tuple[str, ...]:
    if any(step.kind == "reseed" for step in run.steps):
        return ("A cluster lost all its rows on the way, and was reseeded on a badly served row.",)
    return ()
