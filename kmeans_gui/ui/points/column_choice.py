"""Choosing the columns of the Pairs tab."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal, Slot
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QWidget,
    QWidgetAction,
)

from kmeans_gui.progress import Token
from kmeans_gui.ui.points.errands import Errands
from kmeans_gui.ui.session import Session
from kmeans_gui.ui.widgets import Line, described

if TYPE_CHECKING:
    from kmeans_gui.workflow.dataset import Dataset

MOST_COLUMNS = 8
_ALL_UP_TO = 5
_TELLING = 4


class ColumnChoice(QWidget):
    """Until the user ticks others, a wide table shows the columns that best set its groups apart."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.chosen: tuple[str, ...] = ()
        self._session, self._errands = session, Errands(session.jobs)
        self._names: tuple[str, ...] = ()
        self._shown: tuple[str, ...] = ()
        self._ranking: tuple[np.ndarray, str] | None = None
        self.list = described(QListWidget(), "Columns to plot", f"Tick up to {MOST_COLUMNS} columns.")
        self.list.setUniformItemSizes(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._tick)
        self.button = described(
            QPushButton("Columns"), "Columns", "Choose the columns to plot against each other."
        )
        self.button.setMenu(self._make_menu())
        self.summary = Line(muted=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.button)
        row.addWidget(self.summary, 1)

    def forget(self) -> None:
        """The data has changed."""
        self._errands.drop()
        self._ranking = None

    def names_for(self, dataset: Dataset) -> tuple[str, ...]:
        """The columns to draw; none while they are being ranked."""
        self._names = names = dataset.prepared.encoding.names
        self._shown, summary = (
            tuple(name for name in self.chosen if name in names)[:MOST_COLUMNS],
            "your choice",
        )
        if not self._shown and len(names) <= _ALL_UP_TO:
            self._shown = names
        elif not self._shown and (ranked := self._rank(dataset)):
            self._shown, summary = tuple(names[column] for column in sorted(ranked[0][:_TELLING])), ranked[1]
        is_part = 0 < len(self._shown) < len(names)
        self.summary.setText(f"{len(self._shown)} of {len(names):,}: {summary}" if is_part else "")
        return self._shown

    def _rank(self, dataset: Dataset) -> tuple[np.ndarray, str] | None:
        """The last ranking stays through a run, so that the plots do not change back and forth."""
        result, reference = self._session.result, dataset.prepared.reference
        if result and result.scores and result.dataset is dataset and result.n_clusters > 1:
            self._ranking = result.scores.profiles.ranking, "those that best separate the clusters"
        if not self._ranking and not reference:
            projection = dataset.projection
            shares = projection.explained @ projection.axes**2
            self._ranking = np.argsort(-shares, kind="stable"), "those that weigh most in the components"
        if not self._ranking and not self._errands.is_running("ranking"):
            self._errands.run("ranking", partial(_by_class, dataset), self._take_ranking)
        return self._ranking

    def _take_ranking(self, ranking: np.ndarray) -> None:
        self._ranking = self._ranking or (ranking, "those that best separate the classes")
        self.changed.emit()

    def _make_menu(self) -> QMenu:
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.list)
        menu.addAction(holder)
        menu.addAction("Choose for me", self._choose_for_me)
        menu.aboutToShow.connect(self._fill)
        return menu

    @Slot()
    def _fill(self) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            for name in self._names:
                item = QListWidgetItem(name, self.list)
                item.setCheckState(Qt.CheckState.Checked if name in self._shown else Qt.CheckState.Unchecked)
        self.list.setFixedSize(280, min(len(self._names), 14) * self.list.sizeHintForRow(0) + 6)
        self.list.setFocus()

    @Slot(QListWidgetItem)
    def _tick(self, item: QListWidgetItem) -> None:
        ticked = set(self._shown) ^ {item.text()}
        if 1 <= len(ticked) <= MOST_COLUMNS:
            self.chosen = self._shown = tuple(name for name in self._names if name in ticked)
            self.changed.emit()
            return
        with QSignalBlocker(self.list):
            item.setCheckState(Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)
        self._session.said.emit(f"Pairs shows from 1 to {MOST_COLUMNS} columns.")

    @Slot()
    def _choose_for_me(self) -> None:
        self.chosen = ()
        self.changed.emit()


def _by_class(dataset: Dataset, token: Token) -> np.ndarray:
    from kmeans_gui.analysis.profiles import profiles

    matrix, reference = dataset.prepared.matrix, dataset.prepared.reference
    assert reference
    return profiles(matrix, reference.codes, len(reference.classes), token).ranking
