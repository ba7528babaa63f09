"""A table made ready to cluster and to plot."""

from dataclasses import dataclass

from kmeans_gui.analysis.projection import Projection, principal_components
from kmeans_gui.progress import Token
from kmeans_gui.tables.options import Selection
from kmeans_gui.tables.prepare import Prepared, prepare
from kmeans_gui.tables.table import Table


@dataclass(frozen=True, eq=False)
class Dataset:
    prepared: Prepared
    projection: Projection


def make_dataset(table: Table, selection: Selection, token: Token | None = None) -> Dataset:
    return with_projection(prepare(table, selection, token), token)


def with_projection(prepared: Prepared, token: Token | None = None) -> Dataset:
    return Dataset(prepared, principal_components(prepared.matrix, token=token))
