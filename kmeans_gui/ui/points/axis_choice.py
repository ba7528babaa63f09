"""Choosing what a plot's axes measure."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from kmeans_gui.ui.widgets import Choice, elide
from kmeans_gui.workflow.axes import axis_names

if TYPE_CHECKING:
    from kmeans_gui.workflow.dataset import Dataset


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
            self._dataset, self._names = dataset, axis_names(dataset, len(self.choices))
            short_names = {key: elide(name, 70) for key, name in self._names.items()}
            for choice in self.choices:
                choice.offer(short_names)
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
