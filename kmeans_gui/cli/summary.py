"""A result as text, as JSON, and as a log of its steps."""

from collections.abc import Sequence
from textwrap import shorten

from kmeans_gui.cli.printing import aligned, as_json, paragraphs
from kmeans_gui.plurals import count
from kmeans_gui.tables.prepare import Prepared
from kmeans_gui.workflow.narration import sentence
from kmeans_gui.workflow.result import Result, Scores
from kmeans_gui.workflow.wording import METRIC_NAMES, ending, number, objective_name, start_outcome

_LONGEST_LIST = 240  # characters
_MOST_FEATURES = 20
_MOST_SIDE_BY_SIDE = 12


def fit_json(result: Result, scores: Scores, written: Sequence[str]) -> str:
    fit, agreement, silhouette = result.fit, scores.agreement, scores.silhouette
    return as_json(
        {
            **data_facts(result.prepared),
            "metric": fit.model.metric,
            "sizes": fit.sizes.tolist(),
            "centers": result.centers.tolist(),
            "names": result.names,
            "descriptions": scores.descriptions,
            "objective": float(fit.objective),
            "iterations": int(fit.n_iter),
            "refinements": result.n_refinements,
            "stop": fit.stop,
            "seed": result.recipe.settings.seed,
            "starts": len(fit.starts),
            "starts_reaching_result": int(fit.n_reached),
            "silhouette": silhouette and float(silhouette.mean),
            "silhouette_rows": silhouette and len(silhouette.rows),
            "ari": agreement and float(agreement.ari),
            "nmi": agreement and float(agreement.nmi),
            "accuracy": agreement and float(agreement.accuracy),
            "notes": _notes(result),
            "written": written,
        }
    )


def data_facts(prepared: Prepared) -> dict[str, object]:
    return {
        "rows": prepared.table.n_rows,
        "rows_used": len(prepared.rows),
        "features": prepared.encoding.names,
        "reference": prepared.selection.reference,
        "scale": prepared.encoding.scale,
    }


def data_lines(prepared: Prepared) -> list[str]:
    table, features = prepared.table, prepared.selection.features
    rows = count(table.n_rows, "row")
    used = rows if len(prepared.rows) == table.n_rows else f"{len(prepared.rows):,} of {rows}"
    listed = shorten(", ".join(features), _LONGEST_LIST, placeholder=" ...")
    return [
        f"{table.name}: {used}, clustered on {count(len(features), 'column')}: {listed}",
        prepared.scale_reason,
        *table.notes,
        *prepared.notes,
    ]


def fit_text(result: Result, scores: Scores, written: Sequence[str]) -> str:
    return paragraphs(
        data_lines(result.prepared),
        _outcome_lines(result, scores),
        _cluster_lines(result, scores),
        _center_lines(result, scores),
        _agreement_lines(result, scores),
        written,
    )


def step_log(result: Result) -> str:
    """Every step of every start. It follows the fit, because only then do the clusters have their numbers."""
    fit, blocks = result.fit, []
    for index, start in enumerate(fit.starts):
        rows = [
            (
                f"{step.iteration:6}",
                "" if step.objective is None else number(step.objective, 7),
                sentence(step, before, start.numbers.tolist()),
            )
            for before, step in zip((None, *start.steps), start.steps, strict=False)
        ]
        title = f"Start {index + 1} of {len(fit.starts)}{' (the best)' if index == fit.best else ''}"
        header = ("Iteration", objective_name(fit.model.metric), "Step")
        end = start_outcome(start, result.recipe.settings)
        blocks.append([title, *aligned([header, *rows], (2,)), f"{end}."])
    return paragraphs(*blocks) + "\n"


def _notes(result: Result) -> tuple[str, ...]:
    return (*result.prepared.table.notes, *result.prepared.notes, *result.fit.notes)


def _outcome_lines(result: Result, scores: Scores) -> list[str]:
    fit, silhouette = result.fit, scores.silhouette
    width = "not applicable" if silhouette is None else f"{silhouette.mean:.3f}"
    if silhouette and silhouette.is_sample:
        width += f" (on a sample of {len(silhouette.rows):,})"
    return [
        ending(result),
        f"Distance: {METRIC_NAMES[fit.model.metric]}. "
        f"{objective_name(fit.model.metric)}: {number(fit.objective, 7)}. Silhouette: {width}.",
        *fit.notes,
    ]


def _cluster_lines(result: Result, scores: Scores) -> list[str]:
    sizes = result.fit.sizes
    rows = [
        (f"{index + 1} {name}".strip(), f"{size:,}", f"{size / sizes.sum():.1%}", description)
        for index, (name, size, description) in enumerate(
            zip(result.given_names, sizes.tolist(), scores.descriptions, strict=True)
        )
    ]
    return aligned([("Cluster", "Rows", "Share", "Description"), *rows], (0, 3))


def _center_lines(result: Result, scores: Scores) -> list[str]:
    names, centers = result.prepared.encoding.names, result.centers
    if result.n_clusters > _MOST_SIDE_BY_SIDE:
        return ["For the centres, use --centers-out or --json."]
    shown = sorted(scores.profiles.ranking[:_MOST_FEATURES].tolist())
    rows = [(names[column], *map(number, centers[:, column].tolist())) for column in shown]
    lines = aligned([("Centres", *_numbers(result)), *rows])
    if len(shown) < len(names):
        lines.append(
            f"These are the most telling {len(shown)} of {len(names):,} columns; --centers-out has all."
        )
    return lines


def _agreement_lines(result: Result, scores: Scores) -> list[str]:
    reference, agreement = result.prepared.reference, scores.agreement
    if not (reference and agreement):
        return []
    verdict = (
        f"Against {reference.name}: adjusted Rand index {agreement.ari:.3f}, "
        f"NMI {agreement.nmi:.3f}, {agreement.accuracy:.1%} matched."
    )
    if result.n_clusters > _MOST_SIDE_BY_SIDE or len(reference.classes) > _MOST_FEATURES:
        return [verdict]
    rows = [
        (name, *(f"{rows:,}" for rows in counts))
        for name, counts in zip(reference.classes, agreement.counts.T.tolist(), strict=True)
    ]
    return [verdict, *aligned([("Class \\ cluster", *_numbers(result)), *rows])]


def _numbers(result: Result) -> list[str]:
    return [f"{index + 1:7}" for index in range(result.n_clusters)]
