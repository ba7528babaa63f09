"""A still pyqtgraph plot, in the theme's colours."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from kmeans_gui.analysis.viewport import ticks
from kmeans_gui.ui import theme
from kmeans_gui.workflow.scales import span_around

_MOST_TICKS = 5


class Canvas(pg.GraphicsLayoutWidget):
    """Without pyqtgraph's own menus, buttons and zooming."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(60, 110)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ci.setContentsMargins(4, 10, 12, 2)
        self.plot = self.addPlot(enableMenu=False)
        self.plot.hideButtons()
        self.plot.setMouseEnabled(False, False)

    def frame(self, x: np.ndarray, y: np.ndarray, x_title: str, y_title: str) -> None:
        """Fit the axes to these points. `x` counts from 1, and `y` has some that are finite."""
        colours = theme.current()
        across, upward = (span_around(np.nanmin(values), np.nanmax(values), 0.06) for values in (x, y))
        whole = [tick for tick in ticks(across, _MOST_TICKS).items() if tick[0].is_integer() and tick[0] > 0]
        self.setBackground(colours.background)
        self.plot.setRange(xRange=across, yRange=upward, padding=0)
        for side, title, labels in (
            ("bottom", x_title, [(value, f"{value:,.0f}") for value, _ in whole]),
            ("left", y_title, list(ticks(upward, _MOST_TICKS).items())),
        ):
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=4, tickAlpha=255)
            axis.setTicks([labels])
            axis.setLabel(title)
            axis.setPen(colours.line)
            axis.setTextPen(colours.muted)
