"""The iteration, for any metric: assign, reseed what has emptied, update, and again."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from kmeans_gui.core.checks import TooFewRows
from kmeans_gui.core.history import StepKind, Stop
from kmeans_gui.core.partition import Partition
from kmeans_gui.core.settings import Settings


class Change(NamedTuple):
    """What has just happened to a partition. Cheap, as most changes belong to trials that nobody sees."""

    kind: StepKind
    moved: float = 0
    slots: tuple[int, ...] = ()
    rows: np.ndarray | None = None  # moved singly


Changes = Generator[Change, None, Stop]
_UPDATE, _LEAP = Change("update"), Change("leap")


def descend(partition: Partition, settings: Settings, swapped: tuple[int, ...] = ()) -> Changes:
    """Iterate until nothing moves. Always ends with no cluster empty and every row at its nearest centre."""
    seen, is_settled, passes = set(), False, 0
    while True:
        moved = partition.assign()
        passes += 1
        yield Change("swap" if swapped else "assign", moved, swapped)
        if not (moved or swapped or partition.has_empty or partition.has_leapt):
            return "converged"
        swapped = ()
        while partition.has_empty:
            yield _reseed(partition)
        before = partition.centers
        if is_settled:
            return "tolerance"
        if (state := (partition.objective, hash(before.tobytes()))) in seen:
            return "cycle"
        if passes == settings.max_iter:
            return "iteration-limit"
        seen.add(state)
        partition.update()
        yield _LEAP if partition.has_leapt else _UPDATE
        if settings.tol:
            is_settled = (
                (partition.centers - before) ** 2
            ).sum() <= settings.tol * partition.points.mean_variance


def _reseed(partition: Partition) -> Change:
    """Put the centre of each emptied cluster on one of the worst served rows."""
    k, empty = len(partition.centers), np.flatnonzero(partition.sizes == 0)
    squares = partition.own_squares()
    rows: list[int] = []
    while len(rows) < len(empty) and squares[row := int(squares.argmax())] > 0:
        partition.crew.token.check()
        rows.append(row)
        squares[squares == squares[row]] = 0  # its duplicates too
    if not rows:
        raise TooFewRows(k - len(empty), k, by_rounding=True)
    slots = empty[: len(rows)]
    partition.jump(slots, np.array(rows))
    return Change("reseed", partition.assign(), tuple(slots.tolist()))
