"""Where the curve of spread against k bends.

Cutting up a cloud without groups shrinks its spread by a power of k, a straight line on log-log axes.
The familiar elbow of the plain curve appears even then, so the bend is measured on those axes instead.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

_LOOK_AHEAD = 3
_LEAST_BEND = 1.3
_SHARP_BEND = 2.5


@dataclass(frozen=True)
class Elbow:
    k: int
    is_sharp: bool


def find_elbow(log_spreads: dict[int, float], n_columns: int) -> Elbow | None:
    """The k that most outdoes the next few in what it gains, given the log of the spread at ascending k."""
    ks = list(log_spreads)
    slopes = [(log_spreads[a] - log_spreads[b]) / math.log(b / a) for a, b in pairwise(ks)]
    # A tenth of a plain cloud's slope, so that fits which stall do not make a bend out of nothing.
    least_slope = 0.2 / n_columns
    bends = {
        k: slopes[step] / max(*slopes[step + 1 : step + 1 + _LOOK_AHEAD], least_slope)
        for step, k in enumerate(ks[1:-1])
    }
    best = max(bends, key=bends.__getitem__, default=None)
    if best is None or bends[best] < _LEAST_BEND:
        return None
    # With a single later point to go by, ask for more.
    return Elbow(best, bends[best] >= _SHARP_BEND * (1.5 if best == ks[-2] else 1))
