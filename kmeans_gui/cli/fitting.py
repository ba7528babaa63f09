"""`kmeans-cli fit`: read, cluster, write."""

from dataclasses import replace
from pathlib import Path

from kmeans_gui.cli.inputs import Given, choose_columns, from_options, open_table
from kmeans_gui.cli.summary import fit_json, fit_text, step_log
from kmeans_gui.cli.targets import check_targets
from kmeans_gui.cli.waiting import Answer, Progress
from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import FileError, SettingsError
from kmeans_gui.tables.prepare import Prepared
from kmeans_gui.workflow.clustering import cluster, measure
from kmeans_gui.workflow.dataset import make_dataset
from kmeans_gui.workflow.given_starts import read_centers, start_labels
from kmeans_gui.workflow.outputs import export_centers, export_labels
from kmeans_gui.workflow.project import SUFFIX, Project, save_project
from kmeans_gui.workflow.recipe import Recipe
from kmeans_gui.workflow.result import Result


def fit_file(given: Given, progress: Progress) -> Answer:
    settings = from_options(Settings, given)
    _check_outputs(given)
    table = open_table(given, progress)
    progress.begin("Preparing the columns")
    dataset = make_dataset(table, choose_columns(table, given), progress)
    recipe = _recipe(settings, given, dataset.prepared)
    progress.begin("Clustering")
    result = cluster(dataset, recipe, progress)
    for number, name in given["names"]:
        result = result.renamed(number - 1, name)
    if progress.cancelled:
        scores, written = measure(result), ["No file was written."]
    else:
        written = _write_tables(result, given, progress)
        progress.begin("Measuring the clusters")
        scores = measure(result, progress)
        written += _write_documents(replace(result, scores=scores), given, progress)
    text = fit_json(result, scores) if given["as_json"] else fit_text(result, scores, written)
    return Answer(text, step_log(result) if given["verbose"] else "")


def _check_outputs(given: Given) -> None:
    if given["save"] and given["save"].suffix.lower() != SUFFIX:
        raise FileError(f"A project's name ends in {SUFFIX}. Use --save {given['save'].stem}{SUFFIX}.")
    targets = {"-o": "output", "--centers-out": "centers_out", "--save": "save", "--report": "report"}
    check_targets(
        {option: given[key] for option, key in targets.items()},
        given["file"],
        given["start_labels"],
        given["start_centers"],
    )


def _recipe(settings: Settings, given: Given, prepared: Prepared) -> Recipe:
    """Without -k, a start of the user's own sets the number of clusters."""
    centers, labels, k = given["start_centers"], given["start_labels"], given["n_clusters"]
    if centers is not None:
        centers = read_centers(centers, prepared.encoding.names)
        k = k or len(centers)
    elif labels is not None:
        if all(column.name != labels for column in prepared.table.columns) and Path(labels).is_file():
            labels = str(Path(labels).resolve())  # A saved project may be opened from another folder.
        k = k or int(start_labels(labels, prepared).max()) + 1
    for number, _name in given["names"]:
        if number > k:
            raise SettingsError(f"There is no cluster {number} to name. The clusters are 1 to {k}.")
    return Recipe(replace(settings, n_clusters=k), centers, labels)


def _write_tables(result: Result, given: Given, progress: Progress) -> list[str]:
    written = []
    if path := given["output"]:
        progress.begin(f"Writing {path.name}")
        written.append(export_labels(result, path, given["extras"], given["labels_only"], progress))
    if path := given["centers_out"]:
        written.append(export_centers(result, path, progress))
    return written


def _write_documents(result: Result, given: Given, progress: Progress) -> list[str]:
    written, prepared = [], result.prepared
    if path := given["save"]:
        progress.begin(f"Saving {path.name}")
        save_project(
            Project(prepared.table, prepared.selection, result.recipe, result, view={}), path, progress
        )
        written.append(f"Saved the project to {path.name}.")
    if path := given["report"]:
        from kmeans_gui.workflow.report import write_report

        progress.begin(f"Writing {path.name}")
        write_report(result, path, progress)
        written.append(f"Wrote the report to {path.name}.")
    return written
