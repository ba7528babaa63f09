"""The pictures of a report. Each has a bounded size, however many rows there are."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from kmeans_gui.analysis.coordinates import Axis, column_axis, component_axis, locate, strip_axis
from kmeans_gui.analysis.distributions import Boxes, boxes, quantiles
from kmeans_gui.analysis.sampling import Quota, sample_clusters
from kmeans_gui.analysis.silhouette import Silhouette
from kmeans_gui.core.history import Start
from kmeans_gui.progress import Token
from kmeans_gui.workflow.markup import tag
from kmeans_gui.workflow.palette import colour
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.svg import Chart, padded, ticks
from kmeans_gui.workflow.wording import objective_name

MOST_CLUSTERS = 60
_MOST_MARKS = 4000
_MOST_STARTS = 30
_CURVE_POINTS = 200
_WIDE, _HALF = 760, 372


def scatter(result: Result, token: Token | None) -> Element:
    matrix, fit, axes = result.prepared.matrix, result.fit, _plane(result)
    quota = Quota(_MOST_MARKS, min(20, _MOST_MARKS // result.n_clusters))
    [samples] = sample_clusters(fit.labels, fit.sizes, (quota,), 0, token)
    rows = np.concatenate(samples)
    places = locate(matrix[rows], axes, token)
    centers = places.of(fit.model.centers)
    spans = map(
        padded, np.minimum(places.low, centers.min(axis=1)), np.maximum(places.high, centers.max(axis=1))
    )
    is_strip = axes[1].is_strip
    chart = Chart(
        (_WIDE, 240 if is_strip else 470), *spans, axes[0].title, axes[1].title, y_ticks=not is_strip
    )
    radius = 4 if len(rows) < 500 else 2.8 if len(rows) < 2000 else 2
    groups = np.split(places.values, np.cumsum([len(sample) for sample in samples])[:-1], axis=1)
    marks = [chart.marks(x, y, group, radius) for group, (x, y) in enumerate(groups)]
    picture = chart.drawn("Scatter plot of the clusters", [*marks, *_center_marks(chart, centers)])
    caption = "Every row" if len(rows) == len(matrix) else f"A random {len(rows):,} of {len(matrix):,} rows"
    if matrix.shape[1] > 2:
        caption += f", on the first two principal components of the {matrix.shape[1]:,} clustered columns"
    return _figure(picture, f"{caption}. Numbers mark the centres.")


def box_plot(result: Result, column: int, token: Token | None) -> Element:
    encoding, k = result.prepared.encoding, min(result.n_clusters, MOST_CLUSTERS)
    values = result.prepared.matrix[:, column] * encoding.spread[column] + encoding.offset[column]
    found = boxes(values, result.fit.labels, result.n_clusters, token)
    span = padded(np.nanmin(found.low[:k]), np.nanmax(found.high[:k]))
    width = _HALF if k <= 15 else _WIDE
    chart = Chart((width, 190), (0.4, k + 0.6), span)
    parts = [_box(chart, found, group) for group in range(k) if result.fit.sizes[group]]
    numbers = {float(number): str(number) for number in range(1, k + 1, 1 if k <= 35 else 2)}
    picture = chart.drawn(f"Box plots of {encoding.names[column]}", parts, numbers)
    return tag("figure", tag("h4", encoding.names[column]), picture, class_="half" if width == _HALF else "")


def silhouette_plot(result: Result, silhouette: Silhouette) -> Element:
    """Each cluster takes its share of the width, with its rows from best to worst."""
    sizes, labels = result.fit.sizes[:MOST_CLUSTERS], result.fit.labels[silhouette.rows]
    edges = np.append(0, np.cumsum(sizes)) / sizes.sum()
    chart = Chart(
        (_HALF, 250), (0, 1), (min(silhouette.values.min(), 0) - 0.03, 1.0), "Cluster", "Silhouette"
    )
    parts, numbers = [], {}
    for group in np.unique(labels[labels < len(sizes)]).tolist():
        left, right = edges[group : group + 2]
        shares = np.linspace(1, 0, 4 + int((right - left) * 2 * _CURVE_POINTS))
        heights = quantiles(np.sort(silhouette.values[labels == group]), *shares)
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
    curves = [curve for curve in map(_curve, (*others, fit.starts[fit.best])) if curve.size]
    iterations, objectives = np.concatenate([*curves, [[fit.n_iter], [fit.objective]]], axis=1)
    x_span, name = padded(iterations.min(), iterations.max(), 0.03), objective_name(fit.model.metric)
    chart = Chart((_HALF, 250), x_span, padded(objectives.min(), objectives.max()), "Iteration", name)
    parts = [tag("polyline", points=chart.points(*curve), class_="start") for curve in curves]
    if parts:
        parts[-1].set("class", "start best")
        parts.append(tag("circle", cx=chart.x(curves[-1][0])[-1], cy=chart.y(curves[-1][1])[-1], r=3.5))
    return _figure(
        chart.drawn("Convergence chart", parts, ticks(x_span, 6, least_step=1)),
        "The objective at each iteration." + (" The dark line is the start that was kept." if others else ""),
        "half",
    )


def _figure(picture: Element, caption: str, kind: str = "") -> Element:
    return tag("figure", picture, tag("figcaption", caption), class_=kind)


def _plane(result: Result) -> list[Axis]:
    encoding, projection = result.prepared.encoding, result.dataset.projection
    if len(encoding.names) > 2:
        return [
            component_axis(i, projection.axes[i], projection.mean, projection.explained[i]) for i in (0, 1)
        ]
    axes = [column_axis(name, i, encoding.offset, encoding.spread) for i, name in enumerate(encoding.names)]
    return axes if len(axes) == 2 else [*axes, strip_axis(1)]


def _center_marks(chart: Chart, centers: np.ndarray) -> Iterator[Element]:
    x, y = centers[:, :MOST_CLUSTERS]
    for group, (left, top) in enumerate(zip(chart.x(x), chart.y(y), strict=True)):
        disc = tag("circle", cx=left, cy=top, r=11, stroke=colour(group))
        yield tag("g", disc, tag("text", str(group + 1), x=left, y=top + 4), class_="center")


def _box(chart: Chart, found: Boxes, group: int) -> Element:
    edge, middle = chart.x([group + 0.7, group + 1])
    half = min(middle - edge, 22)
    low, q1, median, q3, high = chart.y(
        [part[group] for part in (found.low, found.q1, found.median, found.q3, found.high)]
    )
    return tag(
        "g",
        tag("path", d=f"M{middle:.1f},{low:.1f}V{q1:.1f}M{middle:.1f},{q3:.1f}V{high:.1f}"),
        tag("rect", x=middle - half, y=q3, width=2 * half, height=q1 - q3, fill=colour(group)),
        tag("line", x1=middle - half, x2=middle + half, y1=median, y2=median),
        stroke=colour(group),
        class_="box",
    )


def _curve(start: Start) -> np.ndarray:
    """(2, m): iterations, and the objective at the end of each."""
    ends = {step.iteration: step.objective for step in start.steps if step.objective is not None}
    curve = np.array([list(ends), list(ends.values())], float)
    curve = curve[:, np.isfinite(curve[1])]
    length = curve.shape[1]
    return curve[:, np.linspace(0, length - 1, min(length, _CURVE_POINTS)).round().astype(int)]
