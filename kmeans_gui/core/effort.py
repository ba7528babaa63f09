"""How hard a fit tries. It follows from the size of the data, never from the clock.

A small table is searched until its very optimum is all but certain. A middling one gets the same search with
less patience. A large one is searched on samples. `benchmarks/quality.py` checks the result.
"""

import math
from dataclasses import dataclass

from kmeans_gui.core.nearest import assign_cost
from kmeans_gui.core.settings import PER_CLUSTER_METRICS, Settings

_SMALL = 1_000  # rows


@dataclass(frozen=True)
class Effort:
    starts: int  # the most that "auto" makes,
    passes: float = math.inf  # and it begins none after so many passes over the rows,
    agreeing: float = math.inf  # or once so many have reached the best result
    search_passes: int = 0  # a start's search ends after so many passes,
    patience: int = 0  # or after so many swaps in a row that achieved little
    least_gain: float = 0.0  # the share of the objective that a swap must save
    sweeps: int = 0  # of Hartigan's moves, at most, in one polishing
    leaps: bool = False
    sample_rows: int | None = None  # each start searches a sample of about this many rows

    @classmethod
    def of(cls, n: int, d: int, settings: Settings) -> "Effort":
        k, is_default_start = settings.n_clusters, settings.start_name == "k-means++"
        cost = assign_cost(k, d)
        if not settings.refines or settings.metric in PER_CLUSTER_METRICS:
            return cls(starts=_clip(3e7 / (n * cost), 1, 10))
        sample = max(_clip(n / 16, 4_000, 16_000), 80 * k)
        if is_default_start and n > 3 * sample:
            return cls(
                starts=_clip(3e4 / cost, 1, 12),
                agreeing=3,
                search_passes=_clip(1e10 / (sample * cost), 100, 10_000),
                patience=7 + k // 3,
                least_gain=0.005 / k,
                leaps=True,
                sample_rows=sample,
            )
        passes = _clip(1e10 / (n * cost), 150, int((2_500 + 1.5e6 / n) * math.sqrt(max(k / 10, 1))))
        is_small = n <= _SMALL
        return cls(
            starts=10,
            passes=passes,
            agreeing=math.inf if is_small else 4,
            search_passes=passes // 3,
            patience=4 + (3 * k if is_small else k),
            least_gain=1e-9,
            sweeps=100 if is_small else 8,
            leaps=is_default_start and not is_small,
        )


def _clip(value: float, least: int, most: int) -> int:
    return min(max(int(value), least), most)
