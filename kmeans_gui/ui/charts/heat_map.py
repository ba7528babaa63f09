"""The heat map of each group's means against the overall mean."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.ui import theme
from kmeans_gui.ui.charts.chart import tint
from kmeans_gui.ui.charts.sheet import Cell, Headings, Sheet

if TYPE_CHECKING:
    from kmeans_gui.workflow.groups import Groups
    from kmeans_gui.workflow.portrait import Portrait

CAPTION = (
    "Red is above the mean of all rows and blue below it; the colour is full at two standard deviations. "
    "Features are ranked by how well they separate the groups."
)
_FULL_COLOUR_AT = 2
_ABOVE, _BELOW = "#c93a2b", "#2166ac"
_SEPARATION, _OVERALL, _FIRST_GROUP = range(3)
_FEATURES_MEASURED = 100


def heat_map(portrait: Portrait, groups: Groups, features: list[int], has_values: bool) -> Sheet:
    """Without values the columns are narrow, so that many groups can be seen at once."""
    found, columns, names, styles = portrait.profiles, portrait.encoding.names, groups.names, groups.styles

    def cell(row: int, column: int) -> Cell:
        feature, group = features[row], column - _FIRST_GROUP
        if column == _SEPARATION:
            return Cell(f"{found.separation[feature]:.0%}", bar=found.separation[feature])
        if column == _OVERALL:
            return Cell(portrait.text(portrait.overall[feature], feature), is_muted=True)
        return Cell(portrait.text(portrait.means[group, feature], feature), _shade(found.z[group, feature]))

    def tip(row: int, column: int) -> str:
        feature, group, text = features[row], column - _FIRST_GROUP, cell(row, column).text
        if column == _SEPARATION:
            return (
                f"{text} of the variation in {columns[feature]} lies between the groups (eta squared). "
                "At 100% the group tells you the value; at 0% it tells you nothing."
            )
        if column == _OVERALL:
            return f"The mean of {columns[feature]} over all groups is {text}."
        z = found.z[group, feature]
        return (
            f"{names[group]}\n{columns[feature]}: {text}\n"
            f"{abs(z):.2f} standard deviations {'above' if z > 0 else 'below'} the mean of all rows"
        )

    rows = Headings([columns[feature] for feature in features])
    if not has_values:
        return Sheet(
            rows,
            Headings(names, styles),
            lambda row, group: Cell("", _shade(found.z[group, features[row]])),
            lambda row, group: tip(row, group + _FIRST_GROUP),
        )
    extremes = (
        portrait.text(extreme(portrait.means[:, feature], initial=0), feature)
        for feature in features[:_FEATURES_MEASURED]
        for extreme in (np.nanmin, np.nanmax)
    )
    return Sheet(
        rows=rows,
        columns=Headings(("Separation", "All rows", *names), (None, None, *styles)),
        cell=cell,
        tip=tip,
        widest_text=max(["100% ", *extremes], key=len),
    )


def _shade(z: float) -> str:
    strength = round(min(abs(float(z)) / _FULL_COLOUR_AT, 1), 2)
    if strength < 0.04:
        return tint(theme.current().muted, 0.06)
    return tint(_ABOVE if z > 0 else _BELOW, 0.04 + 0.96 * strength)
