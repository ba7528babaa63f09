"""The rows of every scatter plot: drawn off the GUI thread when they are many."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from kmeans_gui.analysis.panel import Panel
from kmeans_gui.analysis.picture import MOST_MARKS, Marks, Picture, Role, draw
from kmeans_gui.core.pool import map_blocks
from kmeans_gui.progress import Token
from kmeans_gui.ui.points.cast import Cast
from kmeans_gui.ui.points.errands import Errands
from kmeans_gui.ui.points.stamps import stamp
from kmeans_gui.ui.points.strokes import kept, rectangle_in
from kmeans_gui.ui.points.symbols import symbol_shape

# In all panels together: what the GUI thread stamps in about 30 ms.
_MARKS_BUDGET = 48_000
_UNSELECTED_OPACITY = 0.3


class PointLayer:
    """Until a new picture arrives, the last one is moved and stretched: a pan or a zoom answers at once."""

    def __init__(self, errands: Errands, repaint: Callable[[], None]) -> None:
        self.pictures: list[Picture] = []
        self._errands, self._repaint = errands, repaint
        self._cast: Cast | None = None
        self._panels: Sequence[Panel] = ()

    def clear(self) -> None:
        self._errands.drop("pictures")
        self._take(None, [])

    def show(self, cast: Cast, panels: Sequence[Panel], ratio: float) -> None:
        self._panels = panels
        most = min(MOST_MARKS, _MARKS_BUDGET // max(len(panels), 1))

        is_quick = max(cast.coordinates.values.shape[1], cast.coordinates.new_values.shape[1]) <= most
        n_threads = 1 if is_quick else None

        earlier = dict(enumerate(self.pictures))

        def work(token: Token) -> list[Picture]:
            inks, layers = cast.inks(ratio), cast.layers

            def one(at: int, _: int) -> Picture:
                return draw(panels[at], layers, inks, most, earlier.get(at), token)

            return map_blocks(one, len(panels), 1, token, n_threads)

        self._errands.run("pictures", work, partial(self._take, cast), is_quick)

    def _take(self, cast: Cast | None, pictures: list[Picture]) -> None:
        self._cast, self.pictures = cast, pictures
        self._repaint()

    def paint(self, painter: QPainter) -> None:
        for picture, panel in zip(self.pictures, self._panels, strict=False):
            with kept(painter, clip=panel.viewport):
                self._paint_picture(painter, picture, panel)

    def _paint_picture(self, painter: QPainter, picture: Picture, panel: Panel) -> None:
        assert self._cast
        for part in picture.parts:
            is_faded = self._cast.selected is not None and part.role is not Role.SELECTED
            opacity = _UNSELECTED_OPACITY if is_faded else 1.0
            if isinstance(part, Marks):
                pixels, styles = panel.viewport.to_pixels(part.places), self._cast.styles(part.role)
                shape = symbol_shape(part.role, part.diameter)
                stamp(painter, shape, pixels, styles[part.codes + 1], opacity * _haze(part))
            else:
                target = rectangle_in(panel.viewport, picture.panel.viewport)
                paint_pixels(painter, part.image, target, opacity)


def paint_pixels(painter: QPainter, pixels: np.ndarray, target: QRectF, opacity: float = 1.0) -> None:
    """Fill `target` with an array of premultiplied ARGB."""
    height, width = pixels.shape
    with kept(painter):
        painter.setOpacity(opacity)
        painter.drawImage(
            target, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        )


def _haze(marks: Marks) -> np.ndarray | float:
    """Rows fade with their distance from the eye."""
    if marks.depth is None or marks.role is not Role.PLAIN:
        return 1.0
    return np.interp(marks.depth, (-1, 0.4), (0.5, 1))
