"""`kmeans-cli fit`, from the fit on: cluster, write the files, and sum up."""

from dataclasses import replace

from kmeans_gui.cli.inputs import Given
from kmeans_gui.cli.summary import fit_json, fit_text, step_log
from kmeans_gui.cli.waiting import Answer, Progress
from kmeans_gui.workflow.clustering import cluster, measure
from kmeans_gui.workflow.dataset import Dataset
from kmeans_gui.workflow.outputs import export_centers, export_labels
from kmeans_gui.workflow.project import Project, save_project
from kmeans_gui.workflow.recipe import Recipe
from kmeans_gui.workflow.result import Result


def fit_and_write(dataset: Dataset, recipe: Recipe, given: Given, progress: Progress) -> Answer:
    progress.begin("Clustering")
    result = cluster(dataset, recipe, progress)
    for number, name in given["names"]:
        result = result.renamed(number - 1, name.encode(errors="replace").decode())
    if progress.cancelled:
        scores, written = measure(result), ["No file was written."]
    else:
        written = _write_tables(result, given, progress)
        progress.begin("Measuring the clusters")
        scores = measure(result, progress)
        written += _write_documents(replace(result, scores=scores), given, progress)
    text = fit_json(result, scores, written) if given["as_json"] else fit_text(result, scores, written)
    return Answer(text, step_log(result) if given["verbose"] else "")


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
        from kmeans_gui.workflow.report.page import write_report

        progress.begin(f"Writing {path.name}")
        write_report(result, path, progress)
        written.append(f"Wrote the report to {path.name}.")
    return written
