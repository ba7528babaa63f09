"""A result's labels and centres, written to a file or made ready for the clipboard."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from kmeans_gui.analysis.silhouette import column_rows, silhouette_column
from kmeans_gui.plurals import count
from kmeans_gui.progress import Token
from kmeans_gui.tables.export import AddedColumn, clipboard_text, export_table
from kmeans_gui.tables.grid import unique_names
from kmeans_gui.tables.reading import table_from_columns
from kmeans_gui.tables.table import Table
from kmeans_gui.tables.wording import quoted
from kmeans_gui.workflow.extras import EXTRAS
from kmeans_gui.workflow.result import Result


def export_labels(
    result: Result,
    path: Path,
    extras: Collection[str] = (),
    labels_only: bool = False,
    token: Token | None = None,
) -> str:
    """Write every row of the table with its cluster, and say what was written."""
    prepared, fit = result.prepared, result.fit
    added = cluster_columns(result, fit.labels)
    added += [AddedColumn(name, _extra(name, result, token)) for name in EXTRAS if name in extras]
    names = export_table(prepared.table, prepared.rows, added, path, token, only_added=labels_only)
    sentence = rows_written(prepared.table, len(prepared.rows), path, names[0])
    if "silhouette" in extras and len(prepared.rows) > (most := column_rows(prepared.matrix.shape[1])):
        sentence += f" Past {most:,} rows, only a sample of the rows gets a silhouette."
    return sentence


def labels_text(result: Result, token: Token | None = None) -> str:
    """The table with its clusters, to paste into a spreadsheet."""
    prepared = result.prepared
    return clipboard_text(
        prepared.table, prepared.rows, cluster_columns(result, result.fit.labels), token=token
    )


def export_centers(result: Result, path: Path, token: Token | None = None) -> str:
    source, centers = result.prepared.table, _centers_table(result)
    export_table(centers, np.arange(centers.n_rows), (), path, token, like=source)
    return f"Wrote {count(result.n_clusters, 'centre')} to {path.name}."


def centers_text(result: Result) -> str:
    centers = _centers_table(result)
    return clipboard_text(centers, np.arange(centers.n_rows), (), like=result.prepared.table)


def cluster_columns(result: Result, labels: np.ndarray) -> list[AddedColumn]:
    """The columns that give a row's cluster: its number from 1, and its name once any has been given."""
    columns = [AddedColumn("cluster", labels + 1)]
    if any(result.given_names):
        columns.append(AddedColumn("cluster_name", labels, result.names))
    return columns


def rows_written(table: Table, n_labelled: int, path: Path, cluster_column: str) -> str:
    sentence = f"Wrote {count(table.n_rows, 'row')} to {path.name}"
    if cluster_column != "cluster":
        sentence += f", with the new clusters in {quoted(cluster_column)}"
    if n_labelled < table.n_rows:
        sentence += f"; the cluster is empty for {count(table.n_rows - n_labelled, 'row')} left out"
    return sentence + "."


def _extra(name: str, result: Result, token: Token | None) -> np.ndarray:
    matrix, labels, model = result.prepared.matrix, result.fit.labels, result.fit.model
    if name == "distance":
        return model.distances(matrix, labels, token)
    return silhouette_column(matrix, labels, model, token)


def _centers_table(result: Result) -> Table:
    features = dict(zip(result.prepared.encoding.names, result.centers.T, strict=True))
    leading: dict[str, np.ndarray | list[str]] = {"cluster": np.arange(1, result.n_clusters + 1)}
    if any(result.given_names):
        leading["cluster_name"] = list(result.names)
    leading["rows"] = result.fit.sizes
    # Features keep their names, so that the file can be read back as starting centres.
    names = unique_names([*features, *leading])[len(features) :]
    return table_from_columns("centres", {**dict(zip(names, leading.values(), strict=True)), **features})
