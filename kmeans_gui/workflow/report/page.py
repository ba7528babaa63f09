"""A result as one self-contained HTML page."""

from collections.abc import Iterator
from datetime import date
from importlib.resources import files
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from kmeans_gui import APP_NAME, __version__
from kmeans_gui.files import refuse_overwriting, replacing
from kmeans_gui.plurals import count, series
from kmeans_gui.progress import Token
from kmeans_gui.tables.wording import quoted
from kmeans_gui.workflow.clustering import measure
from kmeans_gui.workflow.palette import colour
from kmeans_gui.workflow.report import figures
from kmeans_gui.workflow.report.data import data
from kmeans_gui.workflow.report.figures import MOST_CLUSTERS
from kmeans_gui.workflow.report.markup import Child, bullets, document, note, table, tag
from kmeans_gui.workflow.report.methods import methods
from kmeans_gui.workflow.report.procedure import settings_used
from kmeans_gui.workflow.report.profiles import profiles
from kmeans_gui.workflow.report.svg import numbered, swatch, symbol_definitions
from kmeans_gui.workflow.result import Result, Scores
from kmeans_gui.workflow.silhouette_reading import provenance, reading
from kmeans_gui.workflow.wording import ending, number, objective_name, outcome

_MOST_CLASSES = 30
_SIDE_BY_SIDE = 10
_MOST_TELLING = 3
_TELLING = 0.05  # the least share of a column's variance that must lie between the clusters
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def write_report(result: Result, path: Path, token: Token | None = None) -> None:
    refuse_overwriting(path, result.prepared.table.source)
    page = document(_page(result, result.scores or measure(result, token), token))
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _page(result: Result, scores: Scores, token: Token | None) -> Element:
    title = f"{count(result.n_clusters, 'cluster')} in {result.prepared.table.name}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("style", files("kmeans_gui.resources").joinpath("report.css").read_text(encoding="utf-8")),
    )
    sections = {
        "The clusters": _clusters(result, scores, token),
        "What sets them apart": profiles(result, token),
        f"Against {result.prepared.selection.reference}": _agreement(result, scores),
        "How good the result is": _quality(result, scores),
        "The data": data(result.prepared),
        "Settings": [_facts(settings_used(result), "settings")],
        "Methods": _methods(result, scores),
    }
    filled = {heading: list(parts) for heading, parts in sections.items()}
    body = tag(
        "body",
        symbol_definitions(),
        tag("header", note(f"{APP_NAME} {__version__} · {date.today()}"), tag("h1", title)),
        *_summary(result, scores),
        _facts(_headlines(result, scores), "headlines"),
        *(tag("section", tag("h2", heading), *parts) for heading, parts in filled.items() if parts),
    )
    return tag("html", head, body, lang="en")


def _summary(result: Result, scores: Scores) -> Iterator[Element]:
    """What a reader needs who reads no further."""
    fit, prepared, found = result.fit, result.prepared, scores.profiles
    if fit.stop not in ("converged", "tolerance"):
        yield tag("p", f"{outcome(fit.stop, fit.n_iter)}. These clusters are provisional.", class_="warning")
    if result.n_clusters == 1:
        return
    shares = dict.fromkeys(f"{size / fit.sizes.sum():.1%}" for size in (fit.sizes.min(), fit.sizes.max()))
    sentences = [f"The clusters each hold {' to '.join(shares)} of the rows."]
    telling = dict.fromkeys(
        prepared.encoding.sources[column] for column in found.ranking if found.separation[column] >= _TELLING
    )
    if telling and len(prepared.selection.features) > _MOST_TELLING:
        sentences.append(f"They differ most in {series(map(quoted, islice(telling, _MOST_TELLING)))}.")
    # A silhouette does not know the clusters' own shapes, so it is no verdict on such a fit.
    if scores.silhouette and not fit.model.shapes:
        sentences.append(reading(scores.silhouette.mean))
    yield tag("p", " ".join(sentences), class_="summary")


def _headlines(result: Result, scores: Scores) -> dict[str, str]:
    prepared = result.prepared
    of_all = f" of {prepared.table.n_rows:,}" if len(prepared.rows) < prepared.table.n_rows else ""
    n_columns = len(prepared.selection.features)
    facts = {
        f"Rows used{of_all}": f"{len(prepared.rows):,}",
        "Column used" if n_columns == 1 else "Columns used": f"{n_columns:,}",
    }
    if scores.silhouette:
        facts["Mean silhouette"] = f"{scores.silhouette.mean:z.2f}"
    if scores.agreement and prepared.reference:
        facts[f"Adjusted Rand index with {quoted(prepared.reference.name, 30)}"] = (
            f"{scores.agreement.ari:z.2f}"
        )
    return facts


def _clusters(result: Result, scores: Scores, token: Token | None) -> Iterator[Element]:
    fit, names, silhouette = result.fit, result.names, scores.silhouette

    def row(group: int) -> list[Child]:
        size, name = int(fit.sizes[group]), names[group]
        bar = tag("i", style=f"width:{size / fit.sizes.max():.0%};background:{colour(group)}")
        return [
            tag("b", swatch(group), f"{group + 1} {name}" if result.given_names[group] else name),
            f"{size:,}",
            f"{size / fit.sizes.sum():.1%}",
            tag("span", bar, class_="bar"),
            scores.descriptions[group],
            f"{silhouette.by_cluster[group]:.2f}" if silhouette and size else "",
        ]

    header = ["Cluster", "Rows", "Share", "", "Description", "Silhouette" if silhouette else ""]
    yield table(header, map(row, range(min(len(names), MOST_CLUSTERS))), (0, 4))
    if len(names) > MOST_CLUSTERS:
        yield note(f"Tables and charts show the first {MOST_CLUSTERS} of the {len(names):,} clusters.")
    yield figures.scatter(result, token)


def _agreement(result: Result, scores: Scores) -> Iterator[Element]:
    reference, agreement = result.prepared.reference, scores.agreement
    if not (reference and agreement):
        return

    def row(code: int, groups: list[int]) -> list[Child]:
        cells = (
            tag(
                "td",
                f"{rows:,}",
                class_="match" if agreement.matched[group] == code else "" if rows else "zero",
            )
            for group, rows in zip(groups, agreement.counts[groups, code].tolist(), strict=True)
        )
        return [reference.classes[code], *cells]

    yield tag(
        "p",
        f"This column took no part in the clustering. With each cluster matched to one class, "
        f"{agreement.accuracy:.1%} of the rows agree. The adjusted Rand index is {agreement.ari:.3f}, "
        "where 0 is chance and 1 full agreement, "
        f"and the normalised mutual information is {agreement.nmi:.3f}.",
    )
    if len(reference.classes) <= _MOST_CLASSES:
        for groups in _batches(result):
            rows = (row(code, groups) for code in range(len(reference.classes)))
            yield table(
                [reference.name, *(numbered(group, result.given_names[group]) for group in groups)], rows
            )


def _quality(result: Result, scores: Scores) -> Iterator[Element]:
    fit, silhouette = result.fit, scores.silhouette
    objective = f"{objective_name(fit.model.metric)}: {number(fit.objective, 7)}."
    yield tag("p", f"{ending(result)} {objective}")
    yield from bullets(fit.notes)
    if silhouette:
        mean = f"The mean silhouette is {silhouette.mean:.3f}."
        yield tag("p", f"{mean} {reading(silhouette.mean)} {provenance(silhouette, len(fit.labels))}")
    plots = figures.convergence(result), figures.silhouette_plot(result, silhouette) if silhouette else None
    yield tag("div", *plots, class_="figures")


def _methods(result: Result, scores: Scores) -> Iterator[Element]:
    paragraph, references = methods(result, scores)
    yield tag("p", paragraph, class_="methods")
    yield tag("ul", *(tag("li", reference) for reference in references), class_="references")


def _batches(result: Result) -> list[list[int]]:
    """The clusters, in even runs that fit across a page."""
    k = min(result.n_clusters, MOST_CLUSTERS)
    return [batch.tolist() for batch in np.array_split(np.arange(k), -(-k // _SIDE_BY_SIDE))]


def _facts(facts: dict[str, str], kind: str) -> Element:
    return tag(
        "dl", *(tag("div", tag("dt", name), tag("dd", value)) for name, value in facts.items()), class_=kind
    )
