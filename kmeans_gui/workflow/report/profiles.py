"""The part of a report that shows what sets the clusters apart."""

from collections.abc import Iterator
from itertools import starmap
from xml.etree.ElementTree import Element

from kmeans_gui.progress import Token
from kmeans_gui.workflow.portrait import Portrait, feature_boxes, portray
from kmeans_gui.workflow.report.figures import MOST_CLUSTERS, box_plot
from kmeans_gui.workflow.report.markup import note, table, tag
from kmeans_gui.workflow.report.svg import numbered
from kmeans_gui.workflow.result import Result

_ACROSS = 7  # long numbers that fit across a page
_MOST_LINES = 60
_BOX_PLOTS = 6
_STRONGEST_TINT = 2.0  # standard deviations from the overall mean


def profiles(result: Result, token: Token | None) -> Iterator[Element]:
    prepared, labels, k = result.prepared, result.fit.labels, result.n_clusters
    portrait, names = portray(prepared, labels, k, token), prepared.encoding.names
    yield tag(
        "p",
        "The mean of each cluster, in the file's units. Orange is above the mean of all rows, "
        "and blue below. The most telling columns come first: “Between” is the share of a column's variance "
        "that lies between the clusters.",
    )
    if k < _ACROSS:
        shown = portrait.features(most=_MOST_LINES)
        rows = ([names[column], *_cells(portrait, column)] for column in shown)
        yield table(["Column", *_headings(result)], rows)
    else:
        shown = portrait.features(most=_ACROSS * max(_MOST_LINES // k, 1))
        for first in range(0, len(shown), _ACROSS):
            batch = shown[first : first + _ACROSS]
            rows_by_cluster = zip(
                _headings(result), *(_cells(portrait, column) for column in batch), strict=True
            )
            yield table(["Cluster", *(tag("div", names[column]) for column in batch)], rows_by_cluster)
    if len(shown) < len(names):
        yield note(f"These are the most telling {len(shown)} of {len(names):,} columns.")
    if plotted := [column for column in shown if not prepared.encoding.is_share[column]][:_BOX_PLOTS]:
        boxes = feature_boxes(prepared, labels, k, plotted, token)
        yield tag("div", *(box_plot(names[column], found) for column, found in boxes), class_="figures")
        yield note(
            "A box holds the middle half of a cluster's rows, with a line at the median. "
            "Whiskers reach the last row within 1.5 box lengths."
        )


def _headings(result: Result) -> list[Element | str]:
    names = result.given_names[:MOST_CLUSTERS]
    return [*starmap(numbered, enumerate(names)), "All", "Between"]


def _cells(portrait: Portrait, column: int) -> list[Element | str]:
    """One for each of `_headings`."""
    means, z = portrait.means[:MOST_CLUSTERS, column], portrait.profiles.z[:, column]
    return [
        *(_tinted(portrait.text(mean, column), z[group]) for group, mean in enumerate(means)),
        portrait.text(portrait.overall[column], column),
        f"{portrait.profiles.separation[column]:.0%}",
    ]


def _tinted(text: str, z: float) -> Element:
    strength = 0.55 * min(abs(z) / _STRONGEST_TINT, 1)
    return tag("td", text, style=f"background:rgb({'235 130 30' if z > 0 else '50 130 200'}/{strength:.2f})")
