"""`kmeans-cli sweep`: fit and score a range of k, and suggest one."""

from dataclasses import asdict

from kmeans_gui.analysis.sweep import Sweep, sweep
from kmeans_gui.cli.inputs import Given, choose_columns, from_options, open_table
from kmeans_gui.cli.printing import aligned, as_json, paragraphs
from kmeans_gui.cli.summary import data_facts, data_lines
from kmeans_gui.cli.waiting import Answer, Progress
from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import DataError
from kmeans_gui.tables.prepare import Prepared, prepare
from kmeans_gui.workflow.wording import number, objective_name


def sweep_file(given: Given, progress: Progress) -> Answer:
    settings, ks = from_options(Settings, given), given["ks"]
    table = open_table(given, progress)
    progress.begin("Preparing the columns")
    prepared = prepare(table, choose_columns(table, given), progress)
    progress.begin(f"Trying k = {ks[0]} to {ks[-1]}")
    found = sweep(prepared.matrix, ks, settings, progress)
    if all(point.problem for point in found.points):
        progress.check()
        raise DataError(found.points[0].problem if found.points else found.ended)
    return Answer((_json if given["as_json"] else _text)(prepared, settings.metric, found))


def _json(prepared: Prepared, metric: str, found: Sweep) -> str:
    return as_json(
        {
            **data_facts(prepared),
            "metric": metric,
            "results": [asdict(point) for point in found.points],
            "silhouette_is_sample": found.is_sample,
            "ended": found.ended,
            "suggested_k": found.suggestion.k,
            "reason": found.suggestion.reason,
            "caution": found.suggestion.caution,
        }
    )


def _text(prepared: Prepared, metric: str, found: Sweep) -> str:
    suggestion = found.suggestion
    silhouette = "Silhouette (sample)" if found.is_sample else "Silhouette"
    header = ("k", objective_name(metric), silhouette, "Calinski-Harabasz", "Davies-Bouldin", "")
    rows = [
        (
            str(point.k),
            "-" if point.objective is None or point.problem else number(point.objective, 6),
            _score(point.silhouette, ".3f"),
            _score(point.calinski_harabasz, ",.1f"),
            _score(point.davies_bouldin, ".3f"),
            point.problem or ("<- suggested" if point.k == suggestion.k else ""),
        )
        for point in found.points
    ]
    return paragraphs(
        data_lines(prepared),
        [*aligned([header, *rows], text_columns=(5,)), found.ended or ""],
        [suggestion.reason, suggestion.caution or ""],
    )


def _score(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
