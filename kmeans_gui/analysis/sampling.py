"""A random sample that keeps every cluster.

Each row draws a ticket that depends on the seed alone, and the lowest tickets are taken. So all clusterings
of one table share the same sample, except that a cluster with too few rows in it takes its next lowest.
"""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.blocks import slices
from kmeans_gui.analysis.grouping import LABEL_BLOCK, split_by_group
from kmeans_gui.progress import Token


@dataclass(frozen=True)
class Quota:
    total: int  # about this many rows from the whole table
    each: int  # and at least this many from every cluster that has them


def sample_clusters(
    labels: np.ndarray, sizes: np.ndarray, quota: Quota, seed: int, token: Token | None
) -> list[np.ndarray]:
    """The sampled rows of every cluster that has any. A smaller quota's rows are among a larger one's."""
    n, k = len(labels), len(sizes)
    if quota.total >= n:
        return [rows for rows in split_by_group(np.arange(n, dtype=np.int32), labels, k, token) if len(rows)]
    # Generous, so that no cluster falls short by chance.
    cutoffs = np.maximum(quota.total / n, (1.5 * quota.each + 50) / np.maximum(sizes, 1))
    rows, tickets = _draw(labels, cutoffs, seed, token)
    sample = []
    for drawn in filter(len, split_by_group(np.arange(len(rows)), labels[rows], k, token)):
        if token:
            token.check()
        chosen = drawn[tickets[drawn] < quota.total / n]
        if len(chosen) < quota.each:
            chosen = np.sort(drawn[tickets[drawn].argsort()[: quota.each]])
        sample.append(rows[chosen])
    return sample


def _draw(
    labels: np.ndarray, cutoffs: np.ndarray, seed: int, token: Token | None
) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose ticket is under their cluster's cutoff, and those tickets."""
    # A stream of its own: data generated from the same seed must not line up with the tickets.
    random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(0x5A3F1E,)))
    rows, tickets = [], []
    for block in slices(0, len(labels), LABEL_BLOCK, token):
        drawn = random.random(block.stop - block.start)
        kept = np.flatnonzero(drawn < cutoffs.take(labels[block]))
        rows.append(kept + block.start)
        tickets.append(drawn[kept])
    return np.concatenate(rows), np.concatenate(tickets)
