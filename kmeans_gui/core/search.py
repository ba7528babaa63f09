"""The refinement: swaps of whole centres, and Hartigan's moves of single rows.

Each swap is tried on a copy, and made in earnest only if it ends lower, so the record holds no failures.
"""

import numpy as np

from kmeans_gui.core.effort import Effort
from kmeans_gui.core.history import Stop
from kmeans_gui.core.iteration import Change, Changes, descend
from kmeans_gui.core.lloyd import Lloyd
from kmeans_gui.core.seeding import Service
from kmeans_gui.core.settings import Settings

_HOPE = 6  # a trial is given up once so many more passes like its last would not be enough
_CANDIDATES = 3  # rows drawn for a centre to jump to, of which the most useful is taken
_FIRST_SHARE = 8  # one centre in so many jumps at once, and half as many after each failure


class Search:
    def __init__(self, lloyd: Lloyd, settings: Settings, effort: Effort, rng: np.random.Generator) -> None:
        self._lloyd, self._settings, self._effort, self._rng = lloyd, settings, effort, rng
        self._service = Service(lloyd.points, lloyd.crew)
        self._by_use = np.empty(0, np.int64)

    def changes(self, stop: Stop) -> Changes:
        """Improve a partition whose descent has ended with `stop`."""
        lloyd, effort, k = self._lloyd, self._effort, len(self._lloyd.centers)
        last_pass = lloyd.points.passes + effort.search_passes
        stop = yield from self._polish(lloyd, stop)
        count, failures, is_surveyed = max(k // _FIRST_SHARE, 1), 0, False
        while (
            k > 1 and lloyd.objective > 0 and failures < effort.patience and lloyd.points.passes < last_pass
        ):
            if not is_surveyed:
                self._survey()
            slots, rows = self._propose(count, failures)
            if is_surveyed := not self._pays(slots, rows):
                failures += count == 1
                count = max(count // 2, 1)
                continue
            before = lloyd.objective
            stop = yield from self._swap(lloyd, slots, rows)
            # On a sample, a small gain may be no more than chance.
            if not lloyd.points.is_sample or before - lloyd.objective > 0.01 * before / k:
                failures = 0
        return stop

    def _swap(self, lloyd: Lloyd, slots: np.ndarray, rows: np.ndarray) -> Changes:
        lloyd.jump(slots, rows)
        stop = yield from descend(lloyd, self._settings, tuple(slots.tolist()))
        return (yield from self._polish(lloyd, stop))

    def _polish(self, lloyd: Lloyd, stop: Stop) -> Changes:
        """Move single rows, and converge again, for as long as that helps."""
        for _ in range(self._effort.sweeps):
            if stop != "converged" or not len(rows := lloyd.move_single_rows()):
                break
            yield Change("move", len(rows), rows=rows)
            stop = yield from descend(lloyd, self._settings)
        return stop

    def _survey(self) -> None:
        """Find which rows are badly served, and which centres would be missed least."""
        lloyd, points = self._lloyd, self._lloyd.points
        squares, leads = lloyd.own_squares(), lloyd.leads()
        self._service.set_squares(squares)
        losses = leads * (leads + 2 * np.sqrt(squares)) * (points.weights if points.is_sample else 1)
        self._by_use = np.bincount(lloyd.labels, losses).argsort(kind="stable")

    def _propose(self, count: int, failures: int) -> tuple[np.ndarray, np.ndarray]:
        """Centres to move, and rows to put them on. The choice widens as failures mount."""
        service, rng, k = self._service.copy(), self._rng, len(self._by_use)
        if count == 1:
            rank = int(rng.exponential(failures / 2)) % k
            row = service.add_best(service.draw(rng.random(1 if failures % 2 else _CANDIDATES)))
            return self._by_use[rank : rank + 1], np.array([row])
        slots = self._least_missed(count)
        return slots, np.array(service.spread(len(slots), rng, k))

    def _least_missed(self, count: int) -> np.ndarray:
        """Of two centres that share one group each looks spare, so a chosen centre's neighbour stays."""
        centers, staying = self._lloyd.centers, set()
        chosen: list[int] = []
        for slot in self._by_use.tolist():
            if slot not in staying and len(chosen) < count:
                chosen.append(slot)
                gaps = ((centers - centers[slot]) ** 2).sum(axis=1)
                gaps[slot] = np.inf
                staying.add(gaps.argmin())
        return np.array(chosen)

    def _pays(self, slots: np.ndarray, rows: np.ndarray) -> bool:
        trial, incumbent = self._lloyd.copy(), self._lloyd.objective
        target = incumbent * (1 - self._effort.least_gain)
        # Single rows can still close a gap of about half a row's share a cluster.
        leeway = incumbent * len(trial.centers) / len(trial.labels) / 2 if self._effort.sweeps else 0
        previous = np.inf
        for change in self._swap(trial, slots, rows):
            if trial.objective < target:
                return True
            if change.kind in ("assign", "swap"):
                if _HOPE * (previous - trial.objective) < trial.objective - target - leeway:
                    break
                previous = trial.objective
        return False
