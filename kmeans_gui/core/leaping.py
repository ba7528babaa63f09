"""Lloyd's algorithm with momentum, for tables of many rows.

With many rows the centres creep the same way for hundreds of passes. Leaping ahead (Nesterov's momentum,
dropped whenever the objective rises) ends in the same kind of fixed point several times sooner.
"""

import math

import numpy as np

from kmeans_gui.core.lloyd import Lloyd

_PLAIN_UPDATES = 3  # before the first leap: clear groups settle without any
_MOST_MOMENTUM = 0.9


class Leaping(Lloyd):
    gain = math.inf  # by how much the latest pass lowered the objective at the means
    _streak = 1 - _PLAIN_UPDATES  # passes in a row that gained
    _last_objective = math.inf

    def assign(self) -> float:
        moved = super().assign()
        self.gain = self._last_objective - self._objective_at_means
        self._last_objective = self._objective_at_means
        self._streak = self._streak + 1 if moved and self.gain > 0 else 0
        return moved

    def jump(self, slots: np.ndarray, rows: np.ndarray) -> None:
        super().jump(slots, rows)
        self._streak, self._last_objective = Leaping._streak, math.inf

    def update(self) -> None:
        means, before = self._means, self.centers
        self.has_leapt = self._streak > 1
        if self.has_leapt:
            leap = min((self._streak - 1) / (self._streak + 2), _MOST_MOMENTUM) * (means - self._last_means)
            self.centers = means + leap
            self.objective = self._objective_at_means + float(self.sizes @ np.vecdot(leap, leap))
            shifts = self.centers - before
            self._advance_clock(sum(map(math.sqrt, sorted(np.vecdot(shifts, shifts).tolist())[-2:])))
        else:
            super().update()
        self._last_means: np.ndarray = means
