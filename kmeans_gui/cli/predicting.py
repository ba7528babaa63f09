"""`kmeans-cli predict`: assign new rows to the clusters of a saved project."""

from kmeans_gui.cli.inputs import Given, open_table
from kmeans_gui.cli.printing import aligned, as_json, paragraphs
from kmeans_gui.cli.targets import check_targets
from kmeans_gui.cli.waiting import Answer, Progress
from kmeans_gui.errors import DataError
from kmeans_gui.workflow.prediction import Prediction, export_prediction, findings, predict
from kmeans_gui.workflow.project.reading import opened
from kmeans_gui.workflow.result import Result


def predict_file(given: Given, progress: Progress) -> Answer:
    project, output = given["project"], given["output"]
    check_targets({"-o": output}, project, given["file"])
    progress.begin(f"Opening {project.name}")
    with opened(project, progress) as stored:
        result = stored.result(stored.table())
    if result is None:
        raise DataError(f"{project.name} holds no clusters yet. Open it, run, and save it again.")
    table = open_table(given, progress)
    progress.begin("Assigning the rows")
    prediction = predict(result, table, progress)
    written = ""
    if output:
        progress.begin(f"Writing {output.name}")
        written = export_prediction(result, prediction, output, progress)
    return Answer(_json(result, prediction) if given["as_json"] else _text(result, prediction, written))


def _json(result: Result, prediction: Prediction) -> str:
    return as_json(
        {
            "rows": prediction.table.n_rows,
            "rows_used": len(prediction.rows),
            "sizes": prediction.sizes.tolist(),
            "names": result.names,
            "far": int(prediction.is_far.sum()),
            "notes": prediction.notes,
        }
    )


def _text(result: Result, prediction: Prediction, written: str) -> str:
    rows = [
        (f"{index + 1} {name}".strip(), f"{size:,}")
        for index, (name, size) in enumerate(zip(result.given_names, prediction.sizes.tolist(), strict=True))
    ]
    return paragraphs(
        findings(result, prediction),
        aligned([("Cluster", "New rows"), *rows]) if prediction.table.n_rows > 1 else [],
        [written],
    )
