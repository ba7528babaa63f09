"""From the starts of a fit to its result, with the clusters in their final order."""

import numpy as np

from kmeans_gui.core import nearest
from kmeans_gui.core.contest import Contest
from kmeans_gui.core.history import Fit, Start, Step
from kmeans_gui.core.model import renumber
from kmeans_gui.core.pool import Crew
from kmeans_gui.core.run import Run


def conclude(X: np.ndarray, contest: Contest, keep_order: bool, stopped: bool) -> Fit:
    best = contest.best
    assert best
    last = best.steps[-1]
    model, slots = last.model, last.labels(X) if contest.labels is None else contest.labels
    assert last.sizes is not None and slots is not None
    numbers = np.arange(len(last.sizes), dtype=np.int32) if keep_order else _by_size(slots, last.sizes)
    inertia = (
        float(nearest.own_squares(X, model.centers, slots, Crew()).sum()) if model.space else best.objective
    )
    starts = (
        Start(
            tuple(run.steps),
            run.objective,
            run.n_iter,
            run.stop,
            numbers if run is best else numbers[_matches(run.steps[-1], last)],
        )
        for run in contest.runs
    )
    return Fit(
        model if keep_order else model.renumbered(numbers),
        slots if keep_order else renumber(slots, numbers, Crew(None, 1)),
        last.sizes[np.argsort(numbers)],
        best.objective,
        inertia,
        best.n_iter,
        "stopped" if stopped else best.stop,
        tuple(starts),
        best.number,
        contest.n_reached,
        (*(model.space.notes() if model.space else ()), *best.notes, *_reseeding_note(best)),
    )


def _by_size(slots: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Numbers for the slots: largest cluster first, ties by first row."""
    first_rows = np.full(len(sizes), len(slots))
    if len(set(sizes.tolist())) < len(sizes):
        np.minimum.at(first_rows, slots, np.arange(len(slots)))
    return np.argsort(np.lexsort((first_rows, -sizes))).astype(np.int32)


def _matches(step: Step, winner: Step) -> np.ndarray:
    """For each slot of `step` a different slot of `winner`: its nearest, unless a nearer slot took it."""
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
