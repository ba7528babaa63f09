"""Which k the scores of a sweep point to, why, and how far to trust it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kmeans_gui.analysis.elbow import Elbow
from kmeans_gui.core.settings import Settings
from kmeans_gui.plurals import series

_ELBOW, _SILHOUETTE = "elbow", "silhouette"
# Mean silhouettes.
_WEAK, _FAIR, _STRONG = 0.25, 0.5, 0.7
_OUTLIER_ROWS = 3


@dataclass(frozen=True, eq=False)
class SweepPoint:
    """One k of a sweep. If it failed, `problem` says why and there are no scores."""

    k: int
    objective: float | None = None
    silhouette: float | None = None
    calinski_harabasz: float | None = None
    davies_bouldin: float | None = None
    problem: str | None = None
    settings: Settings | None = None  # a fit with these gives exactly this point
    repaired: bool = False  # the usual start did worse than a smaller k, so this began from that k's centres
    smallest: int = 0  # rows in the smallest cluster


@dataclass(frozen=True)
class Suggestion:
    k: int | None
    reason: str
    caution: str | None = None
    picks: tuple[tuple[str, int], ...] = ()  # each criterion's name and its own choice


def suggest(
    points: Sequence[SweepPoint],
    elbow: Elbow | None,
    n_rows: int,
    by_chance: Callable[[int], float],
    could_go_on: bool = False,
) -> Suggestion:
    """Choose among `points`. `by_chance(k)` is the silhouette that rows without any groups would get."""
    scored = {point.k: point for point in points if point.silhouette is not None}
    if len(scored) < 2:
        return Suggestion(None, "To suggest a number of clusters, at least two must have a silhouette.")
    elbow = elbow if elbow and elbow.k in scored else None
    picks = _picks(list(scored.values()), elbow)
    is_sharp = bool(elbow and elbow.is_sharp)
    candidates = [scored[k] for k in _preferred(picks, is_sharp)]
    real = (point for point in candidates if is_sharp or _beats_chance(point, by_chance(point.k), n_rows))
    if point := next(real, None):
        reason = _reason(point, picks, is_sharp)
        cautions = [_weakness(point, picks), _outliers(point, n_rows), _disagreement(picks, point.k)]
    else:
        point = scored[picks[_SILHOUETTE]]
        reason = f"No number of clusters stands out. If you need groups anyway, {point.k} scores best."
        cautions = [_no_groups(point, by_chance(point.k))]
    if not is_sharp:
        cautions.append(_edge(point.k, points, could_go_on))
    return Suggestion(point.k, reason, " ".join(filter(None, cautions)) or None, tuple(picks.items()))


def _preferred(picks: dict[str, int], is_sharp: bool) -> list[int]:
    """The silhouette merges neighbouring groups when others lie far off, so a trusted elbow comes first."""
    if _ELBOW not in picks:
        return [picks[_SILHOUETTE]]
    is_trusted = is_sharp or list(picks.values()).count(picks[_ELBOW]) > 1
    return [picks[_ELBOW], picks[_SILHOUETTE]] if is_trusted else [picks[_SILHOUETTE], picks[_ELBOW]]


def _picks(points: list[SweepPoint], elbow: Elbow | None) -> dict[str, int]:
    """On a tie each criterion takes the smaller k."""
    picks = {_ELBOW: elbow.k} if elbow else {}
    for name, best, scores in (
        (_SILHOUETTE, max, [point.silhouette for point in points]),
        ("Calinski-Harabasz", max, [point.calinski_harabasz for point in points]),
        ("Davies-Bouldin", min, [point.davies_bouldin for point in points]),
    ):
        if known := [score for score in scores if score is not None]:
            picks[name] = points[scores.index(best(known))].k
    return picks


def _reason(point: SweepPoint, picks: dict[str, int], is_sharp: bool) -> str:
    backers = [name for name, k in picks.items() if k == point.k]
    if backers[0] == _ELBOW:
        gain = "much less" if is_sharp else "less"
        lead = f"The curve bends at {point.k} clusters: each further cluster helps {gain}."
    else:
        lead = f"With {point.k} clusters, rows sit most clearly in their own cluster rather than the next."
    others = backers[1:]
    support = f" {_capital(_listed(others))} {'agree' if len(others) > 1 else 'agrees'}." if others else ""
    return f"{lead}{support} {_strength(point.silhouette or 0)}"


def _strength(silhouette: float) -> str:
    if silhouette >= _FAIR:
        words = "are well apart" if silhouette >= _STRONG else "are fairly distinct"
    else:
        words = "overlap somewhat" if silhouette >= _WEAK else "overlap heavily"
    return f"The clusters {words} (silhouette {silhouette:.2f})."


def _beats_chance(point: SweepPoint, chance: float, n_rows: int) -> bool:
    # Small tables beat the chance level by more, by luck alone.
    return (point.silhouette or 0) >= chance + min(0.02 + 0.5 / math.sqrt(n_rows), 0.15)


def _no_groups(point: SweepPoint, chance: float) -> str:
    return (
        f"The structure is weak: the silhouette is {point.silhouette:.2f}, and rows scattered at random get "
        f"about {chance:.2f}. These clusters may be only slices of one cloud."
    )


def _weakness(point: SweepPoint, picks: dict[str, int]) -> str | None:
    if (point.silhouette or 0) < _WEAK:
        return "The structure is weak: many rows would fit another cluster almost as well."
    if (point.silhouette or 0) < _FAIR and picks.get(_ELBOW) != point.k:
        return "The structure is rather weak: the curve has no clear bend here."
    return None


def _outliers(point: SweepPoint, n_rows: int) -> str | None:
    if point.smallest > _OUTLIER_ROWS or point.smallest * point.k * 10 > n_rows:
        return None
    rows = "a single row" if point.smallest == 1 else f"only {point.smallest} rows"
    return f"One cluster has {rows}: check for outliers or typing errors."


def _disagreement(picks: dict[str, int], chosen: int) -> str | None:
    parts = []
    for k in sorted(set(picks.values()) - {chosen}):
        names = [name for name, pick in picks.items() if pick == k]
        parts.append(f"{_listed(names)} {'prefer' if len(names) > 1 else 'prefers'} {k}")
    return f"The criteria disagree: {'; '.join(parts)}." if parts else None


def _edge(k: int, points: Sequence[SweepPoint], could_go_on: bool) -> str | None:
    if k == points[-1].k and could_go_on:
        return f"{k} is the most that was tried, so try more clusters too."
    if k == points[0].k > 2:
        return f"{k} is the fewest that was tried, so try fewer clusters too."
    return None


def _listed(names: list[str]) -> str:
    return series(f"the {name}" if name in (_ELBOW, _SILHOUETTE) else name for name in names)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
