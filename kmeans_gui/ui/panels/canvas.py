"""The pyqtgraph surface that plots are drawn on, in the theme's colours."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui import theme
from kmeans_gui.ui.widgets import elide

AXIS_CHARACTERS = 48
_SIDES = ("left", "bottom", "right", "top")


class Canvas(pg.GraphicsLayoutWidget):
    """Plots without pyqtgraph's own menus and buttons. Call `apply_theme` when the theme changes."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setMinimumSize(60, 40)
        self.ci.setContentsMargins(6, 8, 12, 4)
        self.apply_theme()

    def add_plot(self, row: int = 0, col: int = 0, **options: Any) -> pg.PlotItem:
        plot = self.addPlot(row=row, col=col, enableMenu=False, **options)
        plot.hideButtons()
        for side in _SIDES:
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=4, maxTickLevel=0, maxTextLevel=0, tickAlpha=255)
        _colour_axes(plot)
        return plot

    def apply_theme(self) -> None:
        self.setBackground(theme.current().background)
        for item in self.ci.items:
            if isinstance(item, pg.PlotItem):
                _colour_axes(item)


def _colour_axes(plot: pg.PlotItem) -> None:
    colours = theme.current()
    for axis in map(plot.getAxis, _SIDES):
        if axis.isVisible():
            axis.setPen(colours.line)
            axis.setTextPen(colours.muted)


def label_axis(plot: pg.PlotItem, side: str, text: str) -> None:
    """Name an axis. pyqtgraph reads labels as HTML, and a column's name must stay text."""
    plot.setLabel(side, html.escape(elide(text, AXIS_CHARACTERS)))
    _colour_axes(plot)
