"""How hard a fit tries. It follows from the size of the data, never from the clock."""

import os
from dataclasses import dataclass

from kmeans_gui.core.nearest import assign_cost
from kmeans_gui.core.settings import Settings

P = lambda n, v: float(os.environ.get(n, v))


@dataclass(frozen=True)
class Effort:
    starts: int
    sample_rows: int | None  # each start searches a sample of about this many rows
    patience: int  # a start's search ends after this many failed swaps in a row,
    passes: int  # or once its trials have made this many passes
    least_gain: float  # the share of the objective that a swap must save
    moves_rows: bool  # whether Hartigan's moves are made

    @classmethod
    def of(cls, n: int, d: int, settings: Settings) -> "Effort":
        k = settings.n_clusters
        sample = max(4000, 80 * k)
        is_sampled = settings.refines and settings.start_name == "k-means++" and n > 3 * sample
        rows = sample if is_sampled else n
        work = rows * assign_cost(k, d) + 200_000
        starts = min(max(int(P("W", 3e7)) // work, 1), 10)
        if is_sampled:
            starts = min(max(int(P("WS", 4e7)) // work, 1), 10)
        return cls(
            starts if settings.n_init == "auto" else settings.n_init,
            sample if is_sampled else None,
            int(P("PS", 4) + k // 4) if is_sampled else int(P("PA", 4) + P("PK", 2) * k),
            max(int(1e10 // work), 100),
            P("LG", 2e-2) / k if is_sampled else 1e-9,
            n <= 3 * sample,
        )
