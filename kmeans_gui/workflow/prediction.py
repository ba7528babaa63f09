"""New rows are assigned to the clusters of a result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kmeans_gui.analysis.novelty import far_limits, far_rows
from kmeans_gui.errors import DataError
from kmeans_gui.files import refuse_overwriting
from kmeans_gui.plurals import count
from kmeans_gui.progress import Token
from kmeans_gui.tables.encoding import Encoding
from kmeans_gui.tables.export import AddedColumn, export_table
from kmeans_gui.tables.parsing import LARGEST
from kmeans_gui.tables.reading import table_from_columns
from kmeans_gui.tables.table import Table
from kmeans_gui.tables.wording import listed, quoted
from kmeans_gui.workflow.outputs import cluster_columns, rows_written
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.wording import number


@dataclass(frozen=True, eq=False)
class Prediction:
    """`rows` are the table's rows that could be assigned; the arrays have one entry for each of them."""

    table: Table
    rows: np.ndarray
    matrix: np.ndarray  # in the space of the result's matrix
    labels: np.ndarray
    distances: np.ndarray
    is_far: np.ndarray
    sizes: np.ndarray  # (k,) new rows in each cluster
    notes: tuple[str, ...]  # what had to be made up or ignored


def predict(result: Result, table: Table, token: Token | None = None) -> Prediction:
    """Columns match by name, and the result's own scaling and covariances apply."""
    fit, model, k = result.fit, result.fit.model, result.n_clusters
    matrix, rows = result.prepared.encoding.encode(table, token)
    labels = model.predict(matrix, token)
    known_distances = model.distances(result.prepared.matrix, fit.labels, token)
    limits = far_limits(known_distances, fit.labels, k, model, token)
    distances = model.distances(matrix, labels, token)
    is_far = far_rows(matrix, labels, distances, model, limits, token)
    notes = (*table.notes, *_notes(result.prepared.encoding, table, matrix))
    return Prediction(table, rows, matrix, labels, distances, is_far, np.bincount(labels, minlength=k), notes)


def typed_fields(result: Result) -> dict[str, str | tuple[str, ...]]:
    """What to ask of each clustered column: a number like this example, or one of these categories."""
    table, encoding = result.prepared.table, result.prepared.encoding
    fields: dict[str, str | tuple[str, ...]] = {}
    for name, category in zip(encoding.sources, encoding.categories, strict=True):
        if category is None:
            fields[name] = number(table.column(name).mean or 0).replace(",", "").replace(".", _mark(table))
        else:
            fields[name] = (*fields.get(name, ()), category)
    return fields


def typed_table(result: Result, cells: Mapping[str, str]) -> Table:
    """One row from what the user typed or chose for each of `typed_fields`."""
    mark = _mark(result.prepared.table)
    columns: dict[str, np.ndarray | list[str]] = {
        name: np.array([_typed_number(name, cells[name], mark)]) if isinstance(hint, str) else [cells[name]]
        for name, hint in typed_fields(result).items()
    }
    return table_from_columns("Typed row", columns)


def findings(result: Result, prediction: Prediction) -> list[str]:
    """What became of the new rows, in a sentence or three."""
    table, far = prediction.table, prediction.rows[prediction.is_far]
    if table.n_rows == 1:
        name, distance = result.names[prediction.labels[0]], number(prediction.distances[0], 3)
        return [
            f"Nearest: {name}, at a distance of {distance} from its centre.",
            *(["The row is far from every cluster, so it may belong to none."] if len(far) else []),
            *prediction.notes,
        ]
    sentences = [f"Assigned {count(len(prediction.rows), 'row')} of {table.name}."]
    if left_out := table.n_rows - len(prediction.rows):
        sentences.append(f"Left out {count(left_out, 'row')} with a missing or unreadable cell.")
    if len(far) == 1:
        sentences.append(f"Row {far[0] + 1} is far from every cluster.")
    elif len(far):
        sentences.append(f"{len(far):,} rows are far from every cluster: {listed(far + 1)}")
    return [*sentences, *prediction.notes]


def export_prediction(result: Result, prediction: Prediction, path: Path, token: Token | None = None) -> str:
    refuse_overwriting(path, result.prepared.table.source)
    added = [
        *cluster_columns(result, prediction.labels),
        AddedColumn("distance", prediction.distances),
        AddedColumn("far", prediction.is_far.astype(np.int32), ("no", "yes")),
    ]
    names = export_table(prediction.table, prediction.rows, added, path, token)
    return rows_written(prediction.table, len(prediction.rows), path, names[0])


def _notes(encoding: Encoding, table: Table, matrix: np.ndarray) -> Iterator[str]:
    sources = np.array(encoding.sources)
    if encoding.fill is not None and (filled := table.count_filled(encoding.sources, len(matrix))):
        yield f"Filled {count(filled, 'missing cell')} with what is typical of the clustered rows."
    for name in dict.fromkeys(sources[encoding.is_share].tolist()):
        if unseen := int(np.count_nonzero(matrix @ (sources == name) == 0)):
            yield f"{quoted(name)} has a category that the clusters have not seen, in {count(unseen, 'row')}."


def _mark(table: Table) -> str:
    return table.options.decimal or "."


def _typed_number(name: str, text: str, mark: str) -> float:
    """A comma counts only where the table had decimal commas: elsewhere 1,200 could mean two things."""
    try:
        value = float(text.replace(mark, "."))
    except ValueError:
        value = np.nan
    if not abs(value) < LARGEST:
        raise DataError(f"{quoted(name)} needs a number, written like 1234{mark}5.")
    return value
