"""Writes a project file. docs/projects.md describes the format, and reading.py is the way back."""

from pathlib import Path
from typing import Any

from kmeans_gui import __version__
from kmeans_gui.files import refuse_overwriting
from kmeans_gui.progress import Token
from kmeans_gui.tables.options import Selection
from kmeans_gui.tables.storage import dump_table
from kmeans_gui.tables.table import Table
from kmeans_gui.workflow.project import FORMAT, SUFFIX, VERSION, Project
from kmeans_gui.workflow.project.archive import Writer, writing
from kmeans_gui.workflow.project.fit import FitWriter
from kmeans_gui.workflow.recipe import Recipe
from kmeans_gui.workflow.result import Result


def write_project(project: Project, path: Path, token: Token | None) -> None:
    result, prediction = project.result, project.prediction
    for table in (project.table, prediction and prediction.table):
        if table and table.source and table.source.suffix.lower() != SUFFIX:
            refuse_overwriting(path, table.source)
    with writing(path, token) as archive:
        contents = {
            "format": FORMAT,
            "version": VERSION,
            "written_by": __version__,
            "table": _table(archive, "table.parquet", project.table),
            "selection": _selection(project.selection),
            "recipe": _recipe(project.recipe),
            "result": result and _result(archive, result),
            "new_rows": result and prediction and _table(archive, "new_rows.parquet", prediction.table),
            "view": project.view,
        }
        archive.put_json("project.json", contents)


def _table(archive: Writer, name: str, table: Table) -> dict[str, Any]:
    with archive.entry(name) as file:
        return dump_table(table, file, archive.token)


def _selection(selection: Selection) -> dict[str, Any]:
    return {
        "features": selection.features,
        "reference": selection.reference,
        "scale": selection.scale,
        "missing": selection.missing,
    }


def _recipe(recipe: Recipe) -> dict[str, Any]:
    settings = recipe.settings
    return {
        "clusters": settings.n_clusters,
        "metric": settings.metric,
        "init": settings.init,
        "starts": None if settings.n_init == "auto" else settings.n_init,
        "max_iter": settings.max_iter,
        "tol": settings.tol,
        "refine": None if settings.refine == "auto" else settings.refine,
        "seed": settings.seed,
        "threads": settings.n_threads,
        "start_centers": recipe.start_centers,
        "start_labels": recipe.start_labels,
    }


def _result(archive: Writer, result: Result) -> dict[str, Any]:
    prepared = result.prepared
    return {
        "selection": _selection(prepared.selection),
        "recipe": _recipe(result.recipe),
        "encoding": prepared.encoding.to_json(),
        "scale_reason": prepared.scale_reason,
        "names": result.given_names,
        "fit": FitWriter(result.fit).write(archive),
    }
