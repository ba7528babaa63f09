"""The refinement: swaps of whole centres, and Hartigan's moves of single rows."""

from collections.abc import Iterator

import numpy as np

from kmeans_gui.core.descent import Run
from kmeans_gui.core.history import Step
from kmeans_gui.core.lloyd import Lloyd
from kmeans_gui.core.seeding import Service


def polish(run: Run, lloyd: Lloyd) -> Iterator[Step]:
    """Move single rows, and converge again, for as long as that helps."""
    while run.stop == "converged" and not lloyd.points.is_sample:
        before = lloyd.labels.copy()
        if not lloyd.move_single_rows():
            return
        yield run.record_moves(lloyd, before)
        yield from run.descend(lloyd)


def refine(
    run: Run, lloyd: Lloyd, service: Service, rng: np.random.Generator, patience: int
) -> Iterator[Step]:
    yield from polish(run, lloyd)
    k = len(lloyd.centers)
    failures = 0
    while failures < patience and k > 1 and lloyd.objective > 0:
        if not failures:
            service.set_squares(lloyd.own_squares())
        slots, rows = rng.integers(k, size=1), service.draw(rng.random(1))
        trial = lloyd.copy(lloyd.crew)
        trial.jump(slots, rows)
        for _ in range(20):
            moved = trial.assign()
            if trial.has_empty or not moved:
                break
            trial.update()
        failures += 1
        if not trial.has_empty and trial.objective < lloyd.objective * (1 - 1e-9):
            lloyd.jump(slots, rows)
            yield from run.descend(lloyd, tuple(slots.tolist()))
            yield from polish(run, lloyd)
            failures = 0
