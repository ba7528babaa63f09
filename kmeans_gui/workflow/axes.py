"""The axes that a data set's rows can be plotted on: its columns in the file's units, and its components."""

import numpy as np

from kmeans_gui.analysis.coordinates import Axis
from kmeans_gui.workflow.dataset import Dataset

# An axis is known by a key that keeps its meaning when other columns come and go.
_COLUMN, _COMPONENT, _STRIP = "column ", "component ", "strip"


def column_key(name: str) -> str:
    return _COLUMN + name


def axis_names(dataset: Dataset, n_axes: int) -> dict[str, str]:
    """Every axis on offer, by key. The first `n_axes` are the default for a plot with so many."""
    columns = {column_key(name): name for name in dataset.prepared.encoding.names}
    numbers = range(1, len(dataset.projection.axes) + 1)
    components = {f"{_COMPONENT}{number}": f"Component {number}" for number in numbers}
    if len(columns) == 1:
        return columns | {_STRIP: "Spread at random"}
    return components | columns if len(columns) > n_axes else columns | components


def axis_of(dataset: Dataset, key: str) -> Axis:
    encoding, projection = dataset.prepared.encoding, dataset.projection
    weights = np.zeros(len(encoding.names))
    if key.startswith(_COLUMN):
        column = encoding.names.index(key.removeprefix(_COLUMN))
        weights[column] = encoding.spread[column]
        return Axis(encoding.names[column], weights, encoding.offset[column])
    if key.startswith(_COMPONENT):
        index = int(key.removeprefix(_COMPONENT)) - 1
        title = f"Component {index + 1} ({projection.explained[index]:.0%} of variance)"
        return Axis(title, projection.axes[index], -projection.axes[index] @ projection.mean)
    return Axis("", weights)
