"""Choosing what a plot's axes measure."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from kmeans_gui.analysis.coordinates import Axis
from kmeans_gui.ui.views.plotting import elide
from kmeans_gui.ui.widgets import Choice

if TYPE_CHECKING:
    from kmeans_gui.workflow.dataset import Dataset

# An axis is known by a key that keeps its meaning when other columns come and go.
_COLUMN, _COMPONENT, _STRIP = "column ", "component ", "strip"


def column_key(name: str) -> str:
    return _COLUMN + name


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


def _names(dataset: Dataset, n_axes: int) -> dict[str, str]:
    """Every axis on offer. The first `n_axes` are the default."""
    columns = {column_key(name): elide(name, 70) for name in dataset.prepared.encoding.names}
    numbers = range(1, len(dataset.projection.axes) + 1)
    components = {f"{_COMPONENT}{number}": f"Component {number}" for number in numbers}
    if len(columns) == 1:
        return columns | {_STRIP: "Spread at random"}
    return components | columns if len(columns) > n_axes else columns | components


class AxisChoices(QWidget):
    """A drop-down list an axis. The user's choice stands for as long as the data has those columns."""

    changed = Signal()

    def __init__(self, letters: str) -> None:
        super().__init__()
        self.chosen: tuple[str, ...] = ()
        self.choices: list[Choice] = []
        self._names: dict[str, str] = {}
        self._dataset: Dataset | None = None
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for letter in letters:
            choice = Choice(
                f"{letter} axis",
                "A column, or a principal component: one of the directions in which the rows spread most. "
                "This changes only the picture; the clustering uses all the ticked columns.",
            )
            choice.setMinimumContentsLength(4)
            choice.setMaximumWidth(190)
            choice.activated.connect(self._choose)
            label = QLabel(letter)
            label.setBuddy(choice)
            row.addWidget(label)
            row.addWidget(choice, 1)
            self.choices.append(choice)

    def keys_for(self, dataset: Dataset) -> tuple[str, ...]:
        """Offer a data set's axes, and say which to draw."""
        if dataset is not self._dataset:
            self._dataset, self._names = dataset, _names(dataset, len(self.choices))
            for choice in self.choices:
                choice.offer(self._names)
        stands = len(self.chosen) == len(self.choices) and all(key in self._names for key in self.chosen)
        keys = self.chosen if stands else tuple(self._names)[: len(self.choices)]
        for choice, key in zip(self.choices, keys, strict=False):
            choice.show_value(key)
        return keys

    def restore(self, keys: object) -> None:
        self.chosen = tuple(map(str, keys)) if isinstance(keys, list) else ()

    @Slot()
    def _choose(self) -> None:
        self.chosen = tuple(str(choice.value) for choice in self.choices)
        self.changed.emit()
