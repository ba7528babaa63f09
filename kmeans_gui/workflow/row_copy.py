"""Some of the table's rows as text for the clipboard."""

import numpy as np

from kmeans_gui.progress import Token
from kmeans_gui.tables.export import clipboard_text
from kmeans_gui.tables.table import Table
from kmeans_gui.workflow.outputs import cluster_columns
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.row_selection import LEFT_OUT, table_labels


def rows_text(table: Table, rows: np.ndarray, result: Result | None, token: Token | None = None) -> str:
    """`rows` in their given order, under the header, each with its cluster if there is a result."""
    if result is None:
        return clipboard_text(table.take(rows), np.arange(len(rows)), (), token=token)
    labels = table_labels(result.prepared, result.fit.labels)[rows]
    used = np.flatnonzero(labels != LEFT_OUT)
    return clipboard_text(table.take(rows), used, cluster_columns(result, labels[used]), token=token)
