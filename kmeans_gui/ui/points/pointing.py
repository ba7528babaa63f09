"""Hovering over rows, and selecting them, in any view of points."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QPoint, QPointF, QRectF, Qt, Slot
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QToolTip

from kmeans_gui.analysis.panel import Panel
from kmeans_gui.analysis.viewport import Pixel
from kmeans_gui.ui import theme
from kmeans_gui.ui.points.row_card import REACH, Card, Subject, card_at
from kmeans_gui.ui.points.stage import Drag
from kmeans_gui.ui.points.strokes import kept, pen, tinted
from kmeans_gui.ui.widgets import tooltip
from kmeans_gui.workflow.row_selection import with_rows

if TYPE_CHECKING:
    from collections.abc import Callable

    from kmeans_gui.ui.points.points_view import PointsView

_QUICK_ROWS = 200_000


class Pointing(QObject):
    def __init__(self, view: PointsView) -> None:
        super().__init__(view)
        self.card: Card | None = None
        self._view = view
        self._pixel: Pixel | None = None
        self._box: QRectF | None = None
        view.stage.hovered.connect(self._hover)

    def panel_at(self, pixel: Pixel) -> Panel | None:
        return next((panel for panel in self._view.panels if panel.viewport.holds(pixel)), None)

    def leave(self) -> None:
        self._hover(None)

    def look_again(self) -> None:
        """What lies under the pointer, or its distances, may have changed."""
        if self._pixel:
            self._hover(self._pixel)

    def click(self, click: Drag) -> None:
        """Select a row, or a group by its name in the legend. With Shift, add it or take it out."""
        cast, panel = self._view.cast, self.panel_at(click.now)
        group = self._view.legend.group_at(click.now)
        if cast and group is not None:
            self._select(lambda: np.flatnonzero(cast.codes == group), click.selects, toggles=True)
        elif cast and panel:
            self._select(partial(_rows_near, panel, click.now), click.selects, toggles=True)
        elif not click.selects:
            self._view.session.update(selected=None)

    def drag(self, drag: Drag) -> None:
        """Add the rows in a box to the selection."""
        if panel := self.panel_at(drag.start):
            corners = np.array([drag.start, drag.now]).clip(*panel.viewport.corners)
            self._box = (
                None if drag.is_done else QRectF(QPointF(*corners[0]), QPointF(*corners[1])).normalized()
            )
            if drag.is_done:
                self._select(partial(panel.rows_between, panel.plane.coordinates.values, corners), adds=True)
        else:
            self._box = None
        self._view.stage.update()

    def paint(self, painter: QPainter) -> None:
        accent = theme.current().accent
        if self._box:
            painter.setPen(pen(accent))
            painter.setBrush(tinted(accent, 0.12))
            painter.drawRect(self._box)
        for panel in self._view.panels if self.card else ():
            assert self.card
            with kept(painter, clip=panel.viewport):
                painter.setPen(pen(accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(*panel.pixels_at(self.card.values)[0]), REACH + 1, REACH + 1)

    def _select(self, find: Callable[[], np.ndarray], adds: bool, toggles: bool = False) -> None:
        """`find` gives rows of the matrix; the selection is a mask over the table's."""
        session = self._view.session
        assert session.shown
        prepared, kept_rows = session.shown.prepared, session.selected if adds else None

        def work(_: object) -> np.ndarray | None:
            return with_rows(prepared, kept_rows, find(), toggles)

        is_quick = len(prepared.rows) <= _QUICK_ROWS
        self._view.errands.run(
            "selection", work, lambda selected: session.update(selected=selected), is_quick
        )

    @Slot(object)
    def _hover(self, pixel: Pixel | None) -> None:
        view, was_inside, self._pixel = self._view, self._pixel is not None, pixel
        panel = self.panel_at(pixel) if pixel else None
        if pixel and panel and view.cast:
            view.errands.run(
                "hover", partial(card_at, Subject.of(view.session, view.cast), panel, pixel), self._show
            )
            return
        view.errands.drop("hover")
        if was_inside:
            self._show(None)
        if pixel and view.cast:
            self._say(tooltip(view.tip_at(pixel)))

    def _show(self, card: Card | None) -> None:
        if card or self.card:
            self._view.stage.update()
        self.card = card
        self._say(card.markup if card else "")

    def _say(self, markup: str) -> None:
        stage = self._view.stage
        if markup and self._pixel:
            QToolTip.showText(
                stage.mapToGlobal(QPoint(*map(round, self._pixel))) + QPoint(8, 0), markup, stage
            )
        else:
            QToolTip.hideText()


def _rows_near(panel: Panel, pixel: Pixel) -> np.ndarray:
    row = panel.row_near(panel.plane.coordinates.values, pixel, REACH)
    return np.array([] if row is None else [row], int)
