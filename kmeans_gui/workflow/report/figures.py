"""The pictures of a report. Each has a bounded size, however many rows there are."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from kmeans_gui.analysis.coordinates import locate
from kmeans_gui.analysis.distributions import Boxes, quantiles
from kmeans_gui.analysis.sampling import Quota, sample_clusters
from kmeans_gui.analysis.silhouette import Silhouette
from kmeans_gui.analysis.viewport import ticks
from kmeans_gui.core.history import Start
from kmeans_gui.progress import Token
from kmeans_gui.workflow.axes import axis_names, axis_of
from kmeans_gui.workflow.curves import curve
from kmeans_gui.workflow.palette import colour
from kmeans_gui.workflow.report.markup import tag
from kmeans_gui.workflow.report.svg import Chart
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.scales import span_around
from kmeans_gui.workflow.silhouette_reading import sorted_by_cluster
from kmeans_gui.workflow.wording import objective_name, sample_rows

MOST_CLUSTERS = 60
_MOST_MARKS = 4000
_MOST_STARTS = 30
_CURVE_POINTS = 200
_WIDE, _HALF = 760, 372


def scatter(result: Result, token: Token | None) -> Element:
    dataset, matrix, fit = result.dataset, result.prepared.matrix, result.fit
    axes = [axis_of(dataset, key) for key in list(axis_names(dataset, 2))[:2]]
    quota = Quota(_MOST_MARKS, min(20, _MOST_MARKS // result.n_clusters))
    samples = sample_clusters(fit.labels, fit.sizes, quota, 0, token)
    rows = np.concatenate(samples)
    places = locate(matrix[rows], axes, fit.model.centers, token)
    x_span, y_span = map(span_around, places.low, places.high)
    is_strip = axes[1].is_strip
    chart = Chart(
        (_WIDE, 240 if is_strip else 470), x_span, y_span, axes[0].title, axes[1].title, y_ticks=not is_strip
    )
    radius = 4 if len(rows) < 500 else 2.8 if len(rows) < 2000 else 2
    groups = np.split(places.values, np.cumsum([len(sample) for sample in samples])[:-1], axis=1)
    marks = [
        chart.marks(x, y, group, radius)
        for group, (x, y) in zip(np.flatnonzero(fit.sizes).tolist(), groups, strict=True)
    ]
    picture = chart.drawn(
        "Scatter plot of the clusters", [*marks, *_center_marks(chart, places.of(fit.model.centers))]
    )
    caption = (
        "Every clustered row"
        if len(rows) == len(matrix)
        else f"A random {len(rows):,} of {len(matrix):,} rows"
    )
    if matrix.shape[1] > 2:
        caption += (
            f", on the two directions in which the {matrix.shape[1]:,} clustered columns vary most. "
            "Clusters that overlap here may lie apart in another direction"
        )
    return _figure(picture, f"{caption}. Numbers mark the centres.")


def box_plot(name: str, found: Boxes) -> Element:
    k = min(len(found.median), MOST_CLUSTERS)
    span = span_around(np.nanmin(found.low[:k]), np.nanmax(found.high[:k]))
    width = _HALF if k <= 15 else _WIDE
    chart = Chart((width, 190), (0.4, k + 0.6), span)
    parts = [_box(chart, found, group) for group in range(k) if np.isfinite(found.median[group])]
    numbers = {float(number): str(number) for number in range(1, k + 1, 1 if k <= 35 else 2)}
    picture = chart.drawn(f"Box plots of {name}", parts, numbers)
    return tag("figure", tag("h4", name), picture, class_="half" if width == _HALF else "")


def silhouette_plot(result: Result, silhouette: Silhouette) -> Element:
    """Each cluster takes its share of the width, with its rows from best to worst."""
    sizes = result.fit.sizes[:MOST_CLUSTERS]
    values, cuts = sorted_by_cluster(silhouette, result.fit.labels)
    edges = np.append(0, np.cumsum(sizes)) / sizes.sum()
    chart = Chart(
        (_HALF, 250), (0, 1), (min(silhouette.values.min(), 0) - 0.03, 1.0), "Cluster", "Silhouette"
    )
    parts, numbers = [], dict[float, str]()
    for group in np.flatnonzero(np.diff(cuts)[: len(sizes)]).tolist():
        left, right = edges[group : group + 2]
        shares = np.linspace(0, 1, 4 + int((right - left) * 2 * _CURVE_POINTS))
        heights = quantiles(values[cuts[group] : cuts[group + 1]], *shares)
        outline = chart.points([left, *np.linspace(left, right, len(shares)), right], [0, *heights, 0])
        parts.append(tag("polygon", points=outline, fill=colour(group)))
        if (middle := (left + right) / 2) - max(numbers, default=-1) > 0.06:
            numbers[middle] = str(group + 1)
    parts.append(tag("polyline", points=chart.points([0, 1], [silhouette.mean] * 2), class_="mean"))
    return _figure(
        chart.drawn("Silhouette plot", parts, numbers),
        "Near 1, a row lies well inside its cluster; below 0, it is nearer another. Dashes mark the mean.",
        "half",
    )


def convergence(result: Result) -> Element:
    fit = result.fit
    others = [start for index, start in enumerate(fit.starts) if index != fit.best][:_MOST_STARTS]
    *rest, kept = map(_descent, (*others, fit.starts[fit.best]))
    x_span, y_span = (span_around(values.min(), values.max()) for values in np.hstack([*rest, kept]))
    chart = Chart((_HALF, 250), x_span, y_span, "Iteration", objective_name(fit.model.metric))
    [(left, top)] = chart.places(*kept[:, -1:])
    parts = [
        *(tag("polyline", points=chart.points(*line), class_="start") for line in rest),
        tag("polyline", points=chart.points(*kept), class_="start best"),
        tag("circle", cx=left, cy=top, r=3.5),
    ]
    caption = "The objective at each step."
    if sample_rows(fit.starts[fit.best]):
        caption = "The objective at each step, at first estimated from a sample."
    elif result.n_refinements:
        caption = "The objective at each step, refinements included."
    if others:
        caption += " The dark line is the start that was kept."
    if any(step.kind == "swap" for start in (*others, fit.starts[fit.best]) for step in start.steps):
        caption += " At a spike, a centre jumps to a better place."
    whole = [x for x in ticks(x_span, 7) if x % 1 == 0]
    return _figure(
        chart.drawn("Convergence chart", parts, {x: f"{x:,.0f}" for x in whole}),
        caption,
        "half",
    )


def _figure(picture: Element, caption: str, kind: str = "") -> Element:
    return tag("figure", picture, tag("figcaption", caption), class_=kind)


def _center_marks(chart: Chart, centers: np.ndarray) -> Iterator[Element]:
    for group, (left, top) in enumerate(chart.places(*centers[:, :MOST_CLUSTERS])):
        disc = tag("circle", cx=left, cy=top, r=11, stroke=colour(group))
        yield tag("g", disc, tag("text", str(group + 1), x=left, y=top + 4), class_="center")


def _box(chart: Chart, found: Boxes, group: int) -> Element:
    middle = chart.x.place(group + 1)
    half = min(middle - chart.x.place(group + 0.7), 22)
    levels = (found.low, found.q1, found.median, found.q3, found.high)
    low, q1, median, q3, high = (chart.y.place(level[group]) for level in levels)
    return tag(
        "g",
        tag("path", d=f"M{middle:.1f},{low:.1f}V{q1:.1f}M{middle:.1f},{q3:.1f}V{high:.1f}"),
        tag("rect", x=middle - half, y=q3, width=2 * half, height=q1 - q3, fill=colour(group)),
        tag("line", x1=middle - half, x2=middle + half, y1=median, y2=median),
        stroke=colour(group),
        class_="box",
    )


def _descent(start: Start) -> np.ndarray:
    """(2, m): iterations and objectives, thinned out where there are very many."""
    whole = curve(start.steps)
    known = np.flatnonzero(np.isfinite(whole.y))
    shown = known[np.linspace(0, len(known) - 1, min(len(known), _CURVE_POINTS)).round().astype(int)]
    return np.stack([whole.x[shown], whole.y[shown]])
