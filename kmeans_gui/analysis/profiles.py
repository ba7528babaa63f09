"""What sets each group apart: its means against the overall mean, and a line that says so."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.blocks import block_rows, sum_blocks, typical_row
from kmeans_gui.analysis.grouping import group_sizes
from kmeans_gui.progress import Token

# Standard deviations from the overall mean.
_SLIGHT, _CLEAR, _EXTREME = 0.25, 0.5, 1.5
_MOST_TRAITS = 3
_ROOM = 70  # characters, past which no further trait is added
_ALL = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Profiles:
    """In the matrix's units, over the rows that have a group."""

    sizes: np.ndarray  # (k,)
    means: np.ndarray  # (k, d); NaN for an empty group
    overall_mean: np.ndarray  # (d,)
    overall_std: np.ndarray  # (d,), dividing by n
    z: np.ndarray  # (k, d) standard deviations from the overall mean; 0 for an empty group or constant column
    separation: np.ndarray  # (d,) eta squared: the share of a column's variance that lies between groups
    ranking: np.ndarray  # (d,) columns, best separating first
    example: np.ndarray  # (d,) a value from each column, which tells how a yes/no column is coded


def profiles(matrix: np.ndarray, groups: np.ndarray, k: int, token: Token | None = None) -> Profiles:
    """Profile `k` groups in one pass. Rows in group -1 are ignored."""
    sizes = group_sizes(groups, k, token)
    n = max(int(sizes.sum()), 1)
    example = _typical_of_grouped(matrix, groups)
    sums, squares = _moments(matrix, groups, k, example, token)
    shift = sums.sum(axis=0) / n
    std = np.sqrt(np.maximum(squares / n - shift**2, 0))
    offsets = _ratio(sums, sizes[:, None], np.nan)
    z = np.nan_to_num(_ratio(offsets - shift, std, 0))
    separation = np.minimum(sizes @ z**2 / n, 1)
    ranking = np.argsort(-separation.round(12), kind="stable")
    return Profiles(sizes, example + offsets, example + shift, std, z, separation, ranking, example)


def _typical_of_grouped(matrix: np.ndarray, groups: np.ndarray) -> np.ndarray:
    spaced = np.arange(0, len(groups), max(len(groups) // 31, 1))
    return typical_row(matrix[np.append(spaced[groups[spaced] >= 0], np.argmax(groups >= 0))])


def _moments(
    matrix: np.ndarray, groups: np.ndarray, k: int, origin: np.ndarray, token: Token | None
) -> tuple[np.ndarray, np.ndarray]:
    """About `origin`: each group's (k, d) sums, and the (d,) sums of squares of all of them."""
    d = matrix.shape[1]
    cells = np.arange((k + 1) * d).reshape(k + 1, d)

    def part(rows: slice) -> np.ndarray:
        block = matrix[rows] - origin
        block[groups[rows] < 0] = 0
        sums = np.bincount(cells.take(groups[rows], axis=0).ravel(), block.ravel(), cells.size)
        sums[k * d :] = np.einsum("ij,ij->j", block, block)
        return sums

    sums = sum_blocks(part, len(matrix), max(block_rows(d), k), token).reshape(k + 1, d)
    return sums[:k], sums[k]


def _ratio(above: np.ndarray, below: np.ndarray, otherwise: float) -> np.ndarray:
    return np.divide(above, below, out=np.full(above.shape, otherwise, float), where=below > 0)


def describe(
    profiles: Profiles, names: Sequence[str], is_share: np.ndarray, token: Token | None = None
) -> tuple[str, ...]:
    """Each group's strongest traits, strongest first: "high petal length, high petal width".

    A column that `is_share` is yes/no, and is named like "island = Dream".
    """
    wording = _Wording(profiles, names, is_share)
    traits = []
    for group in range(len(profiles.sizes)):
        if token:
            token.check()
        traits.append(wording.traits(group))
    for twins in _twins(traits, profiles.sizes):
        wording.tell_apart(twins, traits)
    return tuple(
        ", ".join(found.values()) or wording.featureless(group) for group, found in enumerate(traits)
    )


def _twins(traits: list[dict[int, str]], sizes: np.ndarray) -> list[list[int]]:
    """The sets of groups that would get the same words."""
    alike = defaultdict(list)
    for group in np.flatnonzero(sizes).tolist():
        alike[frozenset(traits[group].values())].append(group)
    return [groups for groups in alike.values() if len(groups) > 1]


class _Wording:
    def __init__(self, profiles: Profiles, names: Sequence[str], is_share: np.ndarray) -> None:
        self._profiles = profiles
        self._names = names
        self._is_share = np.asarray(is_share, bool)
        self._sources = np.unique([name.partition(" = ")[0] for name in names], return_inverse=True)[1]

    def traits(self, group: int) -> dict[int, str]:
        """A phrase for each of the few columns in which the group stands out most."""
        z = self._profiles.z[group]
        strength = np.abs(z).round(9)
        least = _CLEAR if strength.max() >= _CLEAR else _SLIGHT
        found: dict[int, str] = {}
        for column in np.argsort(-strength, kind="stable").tolist():
            if strength[column] < least or len(found) == _MOST_TRAITS:
                break
            if self._is_share[column]:
                column = self._telling_category(group, column, least)
            phrase = self._phrase(group, column)
            if found and len(", ".join([*found.values(), phrase])) > _ROOM:
                break
            found[column] = phrase
        return found

    def tell_apart(self, twins: list[int], traits: list[dict[int, str]]) -> None:
        """Give each twin its exact standing in the column where they differ most."""
        z = self._profiles.z
        gaps = np.ptp(z[twins], axis=0)
        column = int(gaps.argmax())
        if gaps[column] < 1e-9:
            return
        others = np.sort(z[self._profiles.sizes > 0, column])
        for group in twins:
            if self._is_share[column]:
                traits[group][column] = f"{self._share(group, column):.0%} {self._names[column]}"
            else:
                traits[group][column] = f"{_standing(z[group, column], others)} {self._names[column]}"

    def featureless(self, group: int) -> str:
        if not self._profiles.sizes[group]:
            return "no rows"
        if np.count_nonzero(self._profiles.sizes) == 1:
            return "all the rows"
        if len(self._names) == 1 and not self._is_share[0]:
            return f"average {self._names[0]}"
        return "close to the average in every column"

    def _telling_category(self, group: int, column: int, least: float) -> int:
        """Of a text column's categories, the one that says what the group is rather than what it is not."""
        siblings = self._is_share & (self._sources == self._sources[column])
        common = np.flatnonzero(siblings & (self._profiles.z[group] >= least)).tolist()
        return max(common, key=lambda other: self._share(group, other), default=column)

    def _phrase(self, group: int, column: int) -> str:
        z, name = self._profiles.z[group, column], self._names[column]
        if self._is_share[column]:
            return _frequency(self._share(group, column), z > 0) + name
        degree = "very " if abs(z) >= _EXTREME else "" if abs(z) >= _CLEAR else "slightly "
        return f"{degree}{'high' if z > 0 else 'low'} {name}"

    def _share(self, group: int, column: int) -> float:
        """The group's share of yes, however the column was scaled.

        With an overall share p, yes lies sqrt((1-p)/p) deviations above the mean and no sqrt(p/(1-p)) below,
        so any one row gives p.
        """
        profiles = self._profiles
        seen = (profiles.example[column] - profiles.overall_mean[column]) / profiles.overall_std[column]
        overall = (1 if seen > 0 else seen**2) / (1 + seen**2)
        return float(np.clip(overall + profiles.z[group, column] * np.sqrt(overall * (1 - overall)), 0, 1))


def _frequency(share: float, above_average: bool) -> str:
    if above_average:
        return "" if share >= _ALL else "mostly " if share > 0.5 else "more often "
    return "never " if share <= 1 - _ALL else "rarely " if share < 0.2 else "less often "


def _standing(value: float, ordered: np.ndarray) -> str:
    """ "highest", "2nd lowest" and so on, counted from the nearer end."""
    below = int(ordered.searchsorted(value))
    above = len(ordered) - int(ordered.searchsorted(value, side="right"))
    place, end = (above + 1, "highest") if above <= below else (below + 1, "lowest")
    if place == 1:
        return end
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{suffix} {end}"
