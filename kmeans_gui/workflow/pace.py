"""How long each step of a playback stays on the screen."""

from typing import NamedTuple

import numpy as np


class Pace(NamedTuple):
    step_seconds: float
    most_seconds: float

    def schedule(self, n_steps: int) -> np.ndarray:
        """The second at which each step is shown, and last the one at which the playback is over.

        A long history speeds up as it goes: the centres travel in the first steps, and then only creep.
        """
        seconds = np.full(n_steps, self.step_seconds)
        if seconds.sum() > self.most_seconds:
            half = self.most_seconds / 2
            fading = seconds * (1 - self.step_seconds / half) ** np.arange(n_steps)  # These add up to half.
            seconds = np.minimum(seconds, fading + half / n_steps)
        return np.concatenate(([0], seconds.cumsum()))


PACES = {"Slow": Pace(1.4, 60), "Normal": Pace(0.55, 10), "Fast": Pace(0.2, 3), "Instant": Pace(0, 0)}
