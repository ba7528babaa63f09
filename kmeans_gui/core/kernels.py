"""The compiled loops of Euclidean k-means.

A row's nearest centre is defined by `_exact_nearest`. Everything else finds the same answer sooner: a bound
skips rows that cannot have moved, and single precision decides the rest unless the call is close.

A tally is a (k, d + 2) array: for each cluster, the sums of its rows' offsets from its anchor, then the sum
of their squared lengths, then their weight. Offsets keep their digits however far the data is from zero.
Empty `weights` count every row once. Indices are cast to unsigned to spare the test for negative ones.
"""

import math

import numpy as np

from kmeans_gui.core import lanes
from kmeans_gui.core.jit import bare_kernel, inlined, inlined_sum
from kmeans_gui.core.lanes import ABREAST, WIDTH, Lanes

Index = int | np.uint32

WEIGHT = -1  # its column in a tally
_CACHE_LINE = 8  # in doubles
_ROUNDING = 2.0**-23  # twice the relative error of one single-precision operation
_UNDERFLOW = 1e-17  # single precision loses the squares of smaller distances
_FAR = 1e37  # stands in for a squared distance that overflows, or for the runner-up when k is 1


@inlined
def _exact_nearest(X: np.ndarray, row: Index, centers: np.ndarray) -> int:
    """-1 for a row that is not finite."""
    nearest, least = -1, math.inf
    for slot in range(centers.shape[0]):
        squared = 0.0
        for j in range(X.shape[1]):
            gap = X[row, j] - centers[slot, j]
            squared += gap * gap
        if squared < least:
            nearest, least = slot, squared
    return nearest


@inlined_sum
def _count(
    X: np.ndarray, row: Index, weight: float, slot: Index, anchors: np.ndarray, tally: np.ndarray
) -> None:
    d = X.shape[1]
    squared = 0.0
    for j in range(d):
        offset = X[row, j] - anchors[slot, j]
        tally[slot, j] += weight * offset
        squared += offset * offset
    tally[slot, np.uint64(d)] += weight * squared
    tally[slot, np.uint64(d + 1)] += weight


@inlined
def _count_moves(
    X: np.ndarray,
    weights: np.ndarray,
    moves: np.ndarray,
    n_moves: int,
    anchors: np.ndarray,
    tally: np.ndarray,
) -> float:
    """Tally (row, slot left, slot joined) triples, and return their weight."""
    moved = 0.0
    for i in range(n_moves):
        row, left, joined = np.uint32(moves[i, 0]), moves[i, 1], moves[i, 2]
        weight = weights[row] if weights.shape[0] else 1.0
        moved += weight
        _count(X, row, weight, np.uint32(joined), anchors, tally)
        if left >= 0:
            _count(X, row, -weight, np.uint32(left), anchors, tally)
    return moved


@inlined
def _fetch_row(X: np.ndarray, row: Index) -> None:
    d = X.shape[1]
    for j in range(0, d - 1, _CACHE_LINE):
        lanes.prefetch(X, row * d + j)
    lanes.prefetch(X, row * d + d - 1)


@inlined
def _two_least(first: Lanes, second: Lanes, new: Lanes) -> tuple[Lanes, Lanes]:
    return lanes.least(first, new), lanes.least(second, lanes.greatest(first, new))


@inlined
def _screen(tiles: np.ndarray, offset: int, points: np.ndarray) -> tuple[Lanes, Lanes]:
    """For each row of a tile, the nearest of the centres in `points` and a lower bound on its lead."""
    k, d = points.shape[0] - 1, points.shape[1]  # the last point is the origin
    tag = 1
    while tag < k - 1:
        tag = 2 * tag + 1
    first = second = lanes.splat(_FAR)
    # The slot rides in the lowest bits of the distance, so one comparison keeps both.
    for slot in range(0, k - k % ABREAST, ABREAST):
        group = lanes.squared_distances_abreast(tiles, offset, points, slot, d)
        for i in range(ABREAST):
            first, second = _two_least(first, second, lanes.with_bits(group[i], ~tag, slot + i))
    for slot in range(k - k % ABREAST, k):
        squared = lanes.squared_distances(tiles, offset, points, slot, d)
        first, second = _two_least(first, second, lanes.with_bits(squared, ~tag, slot))
    length = lanes.root(lanes.squared_distances(tiles, offset, points, k, d))
    # A distance is off by a share of itself (summing, tagging) and of the row's length (rounding the inputs).
    error = (d / 2 + tag / 2 + 8) * _ROUNDING
    lead = lanes.add_product(lanes.splat(-_UNDERFLOW), length, lanes.splat(-4 * _ROUNDING))
    lead = lanes.add_product(lead, lanes.root(second), lanes.splat(1 - error))
    lead = lanes.add_product(lead, lanes.root(first), lanes.splat(-1 - error))
    return lanes.with_bits(first, tag, 0), lead


@inlined
def _list_due(expiry: np.ndarray, clock: float, start: int, stop: int, due: np.ndarray) -> int:
    n_due = 0
    for first in range(start, stop, WIDTH):
        bits = lanes.not_above(lanes.load(expiry, first), lanes.splat(clock))
        if first + WIDTH > stop:
            bits &= (1 << (stop - first)) - 1
        while bits:
            due[np.uint64(n_due)] = first + lanes.lowest_bit(bits)
            n_due += 1
            bits &= bits - 1
    return n_due


@inlined
def _fetch_next_tile(X: np.ndarray, labels: np.ndarray, due: np.ndarray, first: int) -> None:
    d = X.shape[1]
    for lane in range(WIDTH):
        row = np.int64(due[np.uint64(first + WIDTH + lane)])
        lanes.prefetch(labels, row)
        lanes.prefetch(X, row * d)
        lanes.prefetch(X, row * d + d - 1)


@bare_kernel
def assign_rows(
    X: np.ndarray,
    weights: np.ndarray,
    packed: np.ndarray,
    origin: np.ndarray,
    scale: float,
    start: int,
    stop: int,
    centers: np.ndarray,
    labels: np.ndarray,
    expiry: np.ndarray,
    clock: float,
    anchors: np.ndarray,
    tally: np.ndarray,
    points: np.ndarray,
    tile: np.ndarray,
    due: np.ndarray,
    moves: np.ndarray,
) -> tuple[float, int]:
    """Give each row its nearest centre, and tally the changes. Returns the weight moved and the rows due.

    A row's lead is how much nearer its own centre is than any other, and the clock adds up how much any lead
    can have shrunk. A row is due again once the clock reaches its expiry: Hamerly's two bounds in one number.
    Labels start at -1. An empty `expiry` asks for labels alone. `packed` is X as tiles, or empty. `start` is
    a multiple of WIDTH, and `expiry` is padded to one. The last four arguments are scratch space.
    """
    k, d = centers.shape
    for slot in range(k):
        for j in range(d):
            points[slot, j] = (centers[slot, j] - origin[j]) * scale
    tracking = expiry.shape[0] > 0
    n_due = _list_due(expiry, clock, start, stop, due) if tracking else stop - start
    # With many rows due, it is quicker to take them all than to pick them out. Costs are in centres measured.
    in_order = n_due * (k + 80) > (stop - start) * (k + (16 if packed.shape[0] else 60))
    is_packed = in_order and packed.shape[0] > 0
    n_rows = stop - start if in_order else n_due
    # `due` holds the rows to measure, then padding that is safe to read, then the slots found for one tile.
    found = n_rows + 2 * WIDTH
    for i in range(0 if in_order else n_rows, found):
        due[np.uint64(i)] = start + i if i < n_rows else start
    moved, n_moves = 0.0, 0
    for first in range(0, n_rows, WIDTH):
        if not in_order:
            _fetch_next_tile(X, labels, due, first)
        if not is_packed:
            lanes.fill_tile(tile, 0, X, d, due, first, origin, scale)
        slots, leads = _screen(packed if is_packed else tile, (start + first) * d if is_packed else 0, points)
        unsure = lanes.not_above(leads, lanes.splat(0.0))
        expiries = lanes.add_product(lanes.splat(clock * (1 - 2 * _ROUNDING)), leads, lanes.splat(1.0))
        lanes.store(due, found, slots)
        # Set the new expiries, and a bit for each row that is unsure or has moved: only those go one by one.
        if in_order and first + WIDTH <= n_rows:
            if tracking:
                lanes.store(expiry, start + first, expiries)
                bits = unsure | lanes.unlike(slots, lanes.load(labels, start + first))
            else:
                lanes.store(labels, start + first, slots)
                bits = unsure
        else:
            lanes.store(tile, 0, expiries)  # the tile has been measured, so it is free
            bits = 0
            for lane in range(WIDTH if first + WIDTH < n_rows else n_rows - first):
                row = due[np.uint64(first + lane)]
                if tracking:
                    expiry[row] = tile[0, 0, lane]
                bits |= (unsure >> lane & 1 | (labels[row] != due[np.uint64(found + lane)])) << lane
        if n_moves >= WIDTH:  # these have had time to arrive from memory
            moved += _count_moves(X, weights, moves, n_moves, anchors, tally)
            n_moves = 0
        while bits:
            lane = lanes.lowest_bit(bits)
            bits &= bits - 1
            row = due[np.uint64(first + lane)]
            slot = _exact_nearest(X, row, centers) if unsure >> lane & 1 else due[np.uint64(found + lane)]
            if tracking and slot != labels[row]:
                place = np.uint64(n_moves)
                moves[place, 0], moves[place, 1], moves[place, 2] = row, labels[row], slot
                n_moves += 1
                if is_packed:
                    _fetch_row(X, row)
            labels[row] = slot
    return moved + _count_moves(X, weights, moves, n_moves, anchors, tally), n_due


@bare_kernel
def pack_tiles(
    X: np.ndarray,
    origin: np.ndarray,
    scale: float,
    start: int,
    stop: int,
    tiles: np.ndarray,
    rows: np.ndarray,
) -> None:
    for first in range(start, stop, WIDTH):
        for lane in range(WIDTH):
            rows[lane] = first + lane if first + lane < stop else first
        lanes.fill_tile(tiles, first * X.shape[1], X, X.shape[1], rows, 0, origin, scale)


@bare_kernel
def tally_rows(
    X: np.ndarray,
    weights: np.ndarray,
    start: int,
    stop: int,
    labels: np.ndarray,
    anchors: np.ndarray,
    tally: np.ndarray,
) -> None:
    for i in range(start, stop):
        row = np.uint32(i)
        _count(X, row, weights[row] if weights.shape[0] else 1.0, np.uint32(labels[row]), anchors, tally)


@bare_kernel
def find_means(
    tally: np.ndarray, anchors: np.ndarray, centers: np.ndarray, means: np.ndarray
) -> tuple[float, float, float, float, bool]:
    """Fill `means`. Returns the sums of squares about the anchors, the centres and the means; the two longest
    ways from a centre to its mean, added; and whether a cluster is empty."""
    k, d = centers.shape
    about_anchors = about_means = excess = longest = second = 0.0
    any_empty = False
    for slot in range(k):
        weight = tally[slot, d + 1]
        any_empty |= weight == 0
        about_anchors += tally[slot, d]
        about_means += tally[slot, d]
        way = 0.0
        for j in range(d):
            total, anchor, mean = tally[slot, j], anchors[slot, j], centers[slot, j]
            if weight:
                gap = mean - anchor - total / weight
                excess += weight * gap * gap
                about_means -= total / weight * total
                # Exact for whole numbers, so that their ties fall as they do on paper.
                mean = (anchor * weight + total) / weight if total else anchor
            means[slot, j] = mean
            way += (mean - centers[slot, j]) * (mean - centers[slot, j])
        if way > longest:
            longest, second = way, longest
        elif way > second:
            second = way
    return about_anchors, about_means + excess, about_means, math.sqrt(longest) + math.sqrt(second), any_empty


@bare_kernel
def move_single_rows(
    X: np.ndarray,
    scale: float,
    start: int,
    stop: int,
    labels: np.ndarray,
    expiry: np.ndarray,
    clock: float,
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
    for i in range(start, stop):
        row = np.uint32(i)
        own = best = np.uint32(labels[row])
        size = tally[own, d + 1]
        if size < 2:
            continue
        squared = _squared_to_mean(X, row, own, anchors, tally)
        saving = squared * size / (size - 1) * (1 - 1e-9)
        lead = (expiry[row] - clock) / scale
        runner_up = math.sqrt(squared) + lead
        if lead > 0 and runner_up * runner_up * smallest / (smallest + 1) > saving:
            continue
        for slot in range(k):
            other, size = np.uint32(slot), tally[slot, d + 1]
            cost = _squared_to_mean(X, row, other, anchors, tally) * size / (size + 1)
            if other != own and cost < saving:
                best, saving = other, cost
        if best != own:
            _count(X, row, -1.0, own, anchors, tally)
            _count(X, row, 1.0, best, anchors, tally)
            labels[row], expiry[row] = best, 0
            moved += 1
    return moved


@inlined_sum
def _squared_to_mean(X: np.ndarray, row: Index, slot: Index, anchors: np.ndarray, tally: np.ndarray) -> float:
    d = X.shape[1]
    share = 1 / tally[slot, d + 1]
    squared = 0.0
    for j in range(d):
        gap = X[row, j] - anchors[slot, j] - tally[slot, j] * share
        squared += gap * gap
    return squared
