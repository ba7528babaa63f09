"""A result as one self-contained HTML page."""

from collections.abc import Iterable, Iterator
from datetime import date
from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from kmeans_gui import APP_NAME, __version__
from kmeans_gui.files import refuse_overwriting, replacing
from kmeans_gui.progress import Token
from kmeans_gui.tables.roles import propose
from kmeans_gui.tables.table import Column
from kmeans_gui.workflow.clustering import measure
from kmeans_gui.workflow.column_roles import roles_of
from kmeans_gui.workflow.palette import colour
from kmeans_gui.workflow.report import figures
from kmeans_gui.workflow.report.figures import MOST_CLUSTERS
from kmeans_gui.workflow.report.markup import Child, document, note, table, tag
from kmeans_gui.workflow.report.methods import ending, methods, settings_used
from kmeans_gui.workflow.report.profiles import profiles
from kmeans_gui.workflow.report.svg import numbered, swatch, symbol_definitions
from kmeans_gui.workflow.result import Result, Scores
from kmeans_gui.workflow.silhouette_reading import provenance, reading
from kmeans_gui.workflow.wording import count, number, objective_name, outcome

_MOST_COLUMNS = 60
_MOST_CLASSES = 30
_SIDE_BY_SIDE = 10
_ROLES = {"feature": "Clustered", "reference": "Reference", "unused": "Left out"}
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
        "The data": _data(result),
        "Settings": [_facts(settings_used(result), "settings")],
        "Methods": _methods(result, scores),
    }
    filled = {heading: list(parts) for heading, parts in sections.items()}
    body = tag(
        "body",
        symbol_definitions(),
        tag("header", note(f"{APP_NAME} {__version__} · {date.today()}"), tag("h1", title)),
        _facts(_headlines(result, scores), "headlines"),
        *(tag("section", tag("h2", heading), *parts) for heading, parts in filled.items() if parts),
    )
    return tag("html", head, body, lang="en")


def _headlines(result: Result, scores: Scores) -> dict[str, str]:
    prepared = result.prepared
    is_whole = len(prepared.rows) == prepared.table.n_rows
    facts = {
        "Rows clustered"
        if is_whole
        else f"Rows clustered, of {prepared.table.n_rows:,}": f"{len(prepared.rows):,}",
        "Columns used": f"{len(prepared.selection.features):,}",
    }
    if scores.silhouette:
        facts["Mean silhouette"] = f"{scores.silhouette.mean:.2f}"
    if scores.agreement:
        facts["Adjusted Rand index"] = f"{scores.agreement.ari:.2f}"
    return facts


def _clusters(result: Result, scores: Scores, token: Token | None) -> Iterator[Element]:
    fit, names, silhouette = result.fit, result.names, scores.silhouette
    if fit.stop not in ("converged", "tolerance"):
        yield tag("p", f"{outcome(fit.stop, fit.n_iter)}. These clusters are provisional.", class_="warning")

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
            yield table([reference.name, *map(numbered, groups)], rows)


def _quality(result: Result, scores: Scores) -> Iterator[Element]:
    fit, silhouette = result.fit, scores.silhouette
    objective = f"{objective_name(fit.model.metric)}: {number(fit.objective, 7)}."
    yield tag("p", f"{ending(result)} {objective}")
    yield from _listed(fit.notes)
    if silhouette:
        mean = f"The mean silhouette is {silhouette.mean:.3f}."
        yield tag("p", f"{mean} {reading(silhouette.mean)} {provenance(silhouette, len(fit.labels))}")
    plots = figures.convergence(result), figures.silhouette_plot(result, silhouette) if silhouette else None
    yield tag("div", *plots, class_="figures")


def _data(result: Result) -> Iterator[Element]:
    prepared, source = result.prepared, result.prepared.table
    sheet = f", sheet {source.options.sheet}," if source.options.sheet else ""
    size = f"{count(source.n_rows, 'row')} and {count(len(source.columns), 'column')}"
    yield tag("p", f"{source.name}{sheet} has {size}.")
    yield from _listed([*source.notes, *prepared.notes, prepared.scale_reason])
    proposal = propose(source)
    roles, proposed = roles_of(prepared.selection), roles_of(proposal.selection)

    def row(column: Column) -> list[Child]:
        name, missing = column.name, f"{column.missing:,}" if column.missing else ""
        reason = proposal.reasons[name] if roles[name] == proposed[name] else "by choice"
        return [name, _ROLES[roles[name]], reason, missing]

    # A wide table is cut short, but not at the cost of what was left out.
    is_wide = len(source.columns) > _MOST_COLUMNS
    columns = sorted(source.columns, key=lambda column: is_wide and roles[column.name] == "feature")
    yield table(["Column", "Role", "Why", "Missing"], map(row, columns[:_MOST_COLUMNS]), (0, 1, 2))
    if is_wide:
        yield note(f"And {count(len(columns) - _MOST_COLUMNS, 'more column')}.")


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


def _listed(sentences: Iterable[str]) -> Iterator[Element]:
    if items := [tag("li", sentence) for sentence in sentences if sentence]:
        yield tag("ul", *items)
