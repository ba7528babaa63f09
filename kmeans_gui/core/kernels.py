"""The compiled loops of Euclidean k-means.

A row's nearest centre is defined by `_exact_nearest`. Everything else finds the same answer sooner: a bound
skips rows that cannot have moved, and single precision decides the rest unless the call is close.

A tally is a (k, d + 2) array: for each cluster, the sums of its rows' offsets from its anchor, then the sum
of their squared lengths, then their weight. Offsets keep their digits however far the data is from zero.
"""

import math

import numpy as np

from kmeans_gui.core.jit import kernel, summing_kernel
from kmeans_gui.core.lanes import (
    WIDTH,
    add_product,
    add_squared_gap,
    load,
    prefetch,
    root,
    splat,
    store,
    where_less,
)

SQUARES, WEIGHT = -2, -1
_ROUNDING = 2.0**-23  # twice the relative error of one single-precision operation
_UNDERFLOW = 1e-17  # single precision loses the squares of smaller distances
_FAR = 1e37  # stands in for a squared distance that overflows, or for the runner-up when k is 1


@kernel
def _exact_nearest(X: np.ndarray, row: int, centers: np.ndarray) -> int:
    nearest, least = 0, math.inf
    for slot in range(centers.shape[0]):
        squared = 0.0
        for j in range(X.shape[1]):
            gap = X[row, j] - centers[slot, j]
            squared += gap * gap
        if squared < least:
            nearest, least = slot, squared
    return nearest


@kernel
def _screen_tile(tile: np.ndarray, screen: np.ndarray) -> None:
    """Below the tile's d columns, write each row's nearest slot and a lower bound on its lead."""
    k, d = screen.shape
    zero = splat(np.float32(0))
    nearest, first, second = zero, splat(np.float32(_FAR)), splat(np.float32(_FAR))
    for slot in range(k):
        squared = zero
        for j in range(d):
            squared = add_squared_gap(squared, load(tile, j * WIDTH), splat(screen[slot, j]))
        loser = where_less(squared, first, first, squared)
        second = where_less(loser, second, loser, second)
        nearest = where_less(squared, first, splat(np.float32(slot)), nearest)
        first = where_less(squared, first, squared, first)
    length = zero
    for j in range(d):
        length = add_squared_gap(length, load(tile, j * WIDTH), zero)
    # Each distance is off by a share of itself (summing) and a share of the row's length (rounding the inputs).
    error = (d / 2 + 8) * _ROUNDING
    lead = add_product(splat(np.float32(-_UNDERFLOW)), root(second), splat(np.float32(1 - error)))
    lead = add_product(lead, root(first), splat(np.float32(-1 - error)))
    lead = add_product(lead, root(length), splat(np.float32(-4 * _ROUNDING)))
    store(tile, d * WIDTH, nearest)
    store(tile, (d + 1) * WIDTH, lead)


@summing_kernel
def _count(X: np.ndarray, row: int, weight: float, slot: int, anchors: np.ndarray, tally: np.ndarray) -> None:
    d = X.shape[1]
    squared = 0.0
    for j in range(d):
        offset = X[row, j] - anchors[slot, j]
        tally[slot, j] += weight * offset
        squared += offset * offset
    tally[slot, d] += weight * squared
    tally[slot, d + 1] += weight


@kernel
def assign_rows(
    X: np.ndarray,
    weights: np.ndarray,
    start: int,
    stop: int,
    origin: np.ndarray,
    scale: float,
    centers: np.ndarray,
    labels: np.ndarray,
    leads: np.ndarray,
    drift: np.ndarray,
    anchors: np.ndarray,
    tally: np.ndarray,
    screen: np.ndarray,
    tile: np.ndarray,
    due: np.ndarray,
) -> tuple[float, int]:
    """Give each row its nearest centre, and tally the changes. Returns the weight moved and the rows measured.

    `leads[row] - drift[label]` bounds from below how much nearer a row's own centre is than any other
    (Hamerly's two bounds in one), so a pass writes only to the rows it measures. A label of -1 means none yet.
    Empty `weights` count every row once; empty `leads` ask for labels alone. The last three are scratch space.
    """
    k, d = centers.shape
    tracking = leads.shape[0] > 0
    for slot in range(k):
        for j in range(d):
            screen[slot, j] = (centers[slot, j] - origin[j]) * scale
    n_due = 0
    for i in range(start, stop):
        row = np.uint64(i)
        due[np.uint64(n_due)] = row
        n_due += not (tracking and leads[row] > drift[np.uint32(labels[row] + 1)])
    moved = 0.0
    for first in range(0, n_due, WIDTH):
        count = WIDTH if first + WIDTH < n_due else n_due - first
        for lane in range(count):
            row = due[np.uint64(first + lane)]
            if first + lane + WIDTH < n_due:
                ahead = due[np.uint64(first + lane + WIDTH)] * d
                prefetch(X, ahead)
                prefetch(X, ahead + d - 1)
            for j in range(d):
                tile[j, lane] = (X[row, j] - origin[j]) * scale
        _screen_tile(tile, screen)
        for lane in range(count):
            row = due[np.uint64(first + lane)]
            lead = tile[d + 1, lane]
            slot = np.int64(tile[d, lane])
            if not lead > 0:
                slot, lead = _exact_nearest(X, row, centers), np.float32(0)
            if tracking:
                leads[row] = (lead + drift[np.uint64(slot + 1)]) * np.float32(1 - 2 * _ROUNDING)
                before = np.int64(labels[row])
                if slot != before:
                    weight = weights[row] if weights.shape[0] else 1.0
                    moved += weight
                    _count(X, row, weight, slot, anchors, tally)
                    if before >= 0:
                        _count(X, row, -weight, before, anchors, tally)
            labels[row] = slot
    return moved, n_due


@kernel
def tally_rows(
    X: np.ndarray,
    weights: np.ndarray,
    start: int,
    stop: int,
    labels: np.ndarray,
    anchors: np.ndarray,
    tally: np.ndarray,
) -> None:
    for row in range(start, stop):
        _count(X, row, weights[row] if weights.shape[0] else 1.0, np.int64(labels[row]), anchors, tally)


@kernel
def find_means(
    tally: np.ndarray, anchors: np.ndarray, centers: np.ndarray, means: np.ndarray
) -> tuple[float, float, float, bool]:
    """Fill `means`. Returns the sums of squares about anchors, centres and means, and whether any is empty."""
    k, d = centers.shape
    about_anchors = about_means = excess = 0.0
    any_empty = False
    for slot in range(k):
        weight = tally[slot, d + 1]
        any_empty |= weight == 0
        about_anchors += abs(tally[slot, d])
        about_means += tally[slot, d]
        for j in range(d):
            total, anchor = tally[slot, j], anchors[slot, j]
            means[slot, j] = anchor if weight else centers[slot, j]
            if weight and total:
                # Exact for whole numbers, so that their ties fall as they do on paper.
                means[slot, j] = (anchor * weight + total) / weight
                about_means -= total / weight * total
            if weight:
                gap = centers[slot, j] - anchor - total / weight
                excess += weight * gap * gap
    return about_anchors, about_means + excess, about_means, any_empty


@kernel
def add_drift(
    before: np.ndarray, after: np.ndarray, scale: float, drift: np.ndarray, shifts: np.ndarray
) -> None:
    """A row's lead shrinks by at most its own centre's shift plus the largest shift of another."""
    k, d = before.shape
    largest = second = 0.0
    for slot in range(k):
        squared = 0.0
        for j in range(d):
            gap = (after[slot, j] - before[slot, j]) * scale
            squared += gap * gap
        shift = shifts[slot] = math.sqrt(squared)
        if shift > largest:
            largest, second = shift, largest
        elif shift > second:
            second = shift
    for slot in range(k):
        other = second if shifts[slot] == largest else largest
        drift[slot + 1] = (drift[slot + 1] + shifts[slot] + other) * (1 + _ROUNDING)


@kernel
def move_single_rows(
    X: np.ndarray,
    start: int,
    stop: int,
    scale: float,
    labels: np.ndarray,
    leads: np.ndarray,
    drift: np.ndarray,
    anchors: np.ndarray,
    tally: np.ndarray,
) -> int:
    """Hartigan's rule: move each row that lowers the sum of squares once both means have followed it."""
    k, d = anchors.shape
    smallest = math.inf
    for slot in range(k):
        if tally[slot, d + 1] < smallest:
            smallest = tally[slot, d + 1]
    moved = 0
    for row in range(start, stop):
        own = best = np.int64(labels[row])
        size = tally[own, d + 1]
        if size < 2:
            continue
        squared = _squared_to_mean(X, row, own, anchors, tally)
        saving = squared * size / (size - 1) * (1 - 1e-9)
        lead = (leads[row] - drift[own + 1]) / scale
        runner_up = math.sqrt(squared) + lead
        if lead > 0 and runner_up * runner_up * smallest / (smallest + 1) > saving:
            continue
        for slot in range(k):
            size = tally[slot, d + 1]
            cost = _squared_to_mean(X, row, slot, anchors, tally) * size / (size + 1)
            if slot != own and cost < saving:
                best, saving = slot, cost
        if best != own:
            _count(X, row, -1.0, own, anchors, tally)
            _count(X, row, 1.0, best, anchors, tally)
            labels[row], leads[row] = best, 0
            moved += 1
    return moved


@summing_kernel
def _squared_to_mean(X: np.ndarray, row: int, slot: int, anchors: np.ndarray, tally: np.ndarray) -> float:
    d = X.shape[1]
    share = 1 / tally[slot, d + 1]
    squared = 0.0
    for j in range(d):
        offset = X[row, j] - anchors[slot, j]
        gap = offset - tally[slot, j] * share
        squared += gap * gap
    return squared


@summing_kernel
def own_squares(
    X: np.ndarray, start: int, stop: int, centers: np.ndarray, labels: np.ndarray, out: np.ndarray
) -> None:
    for row in range(start, stop):
        slot = labels[row]
        squared = 0.0
        for j in range(X.shape[1]):
            gap = X[row, j] - centers[slot, j]
            squared += gap * gap
        out[row] = squared


@summing_kernel
def all_squares(X: np.ndarray, start: int, stop: int, centers: np.ndarray, out: np.ndarray) -> None:
    for row in range(start, stop):
        for slot in range(centers.shape[0]):
            squared = 0.0
            for j in range(X.shape[1]):
                gap = X[row, j] - centers[slot, j]
                squared += gap * gap
            out[row, slot] = squared
