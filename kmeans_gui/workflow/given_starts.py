"""A start of the user's own, in the file's terms, becomes the engine's `init`."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import SettingsError
from kmeans_gui.plurals import count
from kmeans_gui.tables.prepare import Prepared
from kmeans_gui.tables.reading import read_table
from kmeans_gui.tables.table import Table
from kmeans_gui.tables.wording import listed, quoted
from kmeans_gui.workflow.recipe import Centers, Recipe
from kmeans_gui.workflow.typed_centers import parse_centers


def engine_settings(recipe: Recipe, prepared: Prepared) -> Settings:
    settings, k = recipe.settings, recipe.settings.n_clusters
    if recipe.start_centers is not None:
        return replace(settings, init=_matrix_centers(recipe.start_centers, prepared, k))
    if recipe.start_labels is not None:
        labels = start_labels(recipe.start_labels, prepared)
        if (groups := int(labels.max()) + 1) > k:
            raise SettingsError(
                f"The starting labels make {groups} groups, but the number of clusters is {k}. "
                f"Set it to {groups}, or choose another start."
            )
        return replace(settings, init=labels)
    return settings


def start_labels(source: str, prepared: Prepared) -> np.ndarray:
    """The starting cluster of each used row, from 0. `source` is a column of the table, or else a file."""
    table, rows = prepared.table, prepared.rows
    if source in _names(table):
        return np.unique(_labels_in(table, source, rows), return_inverse=True)[1].astype(np.int32)
    if not os.path.isfile(source):  # noqa: PTH113
        raise SettingsError(
            f"{quoted(source)} is neither a column of {table.name} nor a file. Check the name."
        )
    return _file_labels(read_table(Path(source)), table, rows)


def _file_labels(other: Table, table: Table, rows: np.ndarray) -> np.ndarray:
    names = _names(other)
    if len(names) > 1 and "cluster" not in names:
        raise SettingsError(
            f"{other.name} has {len(names)} columns. Give a file with one label a line, "
            "or with a column named “cluster”."
        )
    if other.n_rows != table.n_rows:
        raise SettingsError(
            f"{other.name} has {count(other.n_rows, 'label')}, but {table.name} has "
            f"{count(table.n_rows, 'row')}. Give one label a row."
        )
    labels = _labels_in(other, names[0] if len(names) == 1 else "cluster", rows)
    if (odd := np.flatnonzero((labels < 1) | (labels > len(rows)) | (labels != np.floor(labels)))).size:
        raise SettingsError(
            f"Row {rows[odd[0]] + 1} of {other.name} holds {labels[odd[0]]:g}. "
            "Starting labels are cluster numbers, counted from 1."
        )
    return labels.astype(np.int32) - 1


def read_centers(source: str, features: tuple[str, ...]) -> Centers:
    """Centres from a file, or written out as "1,2;6,5"."""
    # Not Path.exists, which raises over text that is too long for a file's name.
    if not os.path.exists(source) and (";" in source or re.fullmatch(r"[-+\d\s.,()eE]*", source)):  # noqa: PTH110
        if centers := parse_centers(source):
            return centers
        raise SettingsError('There are no starting centres. Name a file, or write them like "1,2;6,5".')
    table = read_table(Path(source))
    names = _names(table)
    by_name = table.options.header is not False and any(name in names for name in features)
    columns = features if by_name else [column.name for column in table.columns if column.is_numeric]
    return tuple(zip(*(table.numbers(name).tolist() for name in columns), strict=True))


def _names(table: Table) -> list[str]:
    return [column.name for column in table.columns]


def _matrix_centers(centers: Centers, prepared: Prepared, k: int) -> np.ndarray:
    names = prepared.encoding.names
    if len(centers) != k:
        raise SettingsError(
            f"The start has {count(len(centers), 'centre')}, but the number of clusters is {k}. "
            "Give one starting centre a cluster."
        )
    for number, center in enumerate(centers, 1):
        if len(center) != len(names) or not np.isfinite(center).all():
            raise SettingsError(
                f"Starting centre {number} needs one number for each column that is clustered: "
                f"{listed(names)}"
            )
    return prepared.encoding.from_units(np.array(centers, dtype=np.float64))


def _labels_in(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    """A column's numbers, or its words numbered from 1 in their natural order."""
    if table.column(name).is_numeric:
        labels = table.numbers(name)[rows]
    else:
        codes = table.categories(name)[1][rows]
        labels = np.where(codes < 0, np.nan, codes + 1)
    if (absent := np.flatnonzero(np.isnan(labels))).size:
        raise SettingsError(
            f"Row {rows[absent[0]] + 1} has no starting label in {quoted(name)}. Give every row one."
        )
    return labels
