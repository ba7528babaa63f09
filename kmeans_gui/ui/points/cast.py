"""Which rows play which role in a plot, and in what colour."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Self

import numpy as np
from PySide6.QtGui import QColor

from kmeans_gui.analysis.coordinates import Coordinates
from kmeans_gui.analysis.picture import Inks, Layer, Role
from kmeans_gui.ui import theme
from kmeans_gui.workflow import palette

if TYPE_CHECKING:
    from kmeans_gui.analysis.agreement import Agreement
    from kmeans_gui.tables.prepare import Prepared
    from kmeans_gui.ui.session import Session
    from kmeans_gui.workflow.groups import Groups
    from kmeans_gui.workflow.prediction import Prediction
    from kmeans_gui.workflow.replay import Frame

# In shading a row has no outline, so it stands out by turning this far towards the text colour.
_EMPHASIS = {Role.MOVED: 0.55, Role.DISAGREEING: 1.0, Role.NEW: 0.35, Role.FAR: 1.0}
_NEW_ROLES = Role.NEW, Role.FAR


def shown_agreement(session: Session) -> Agreement | None:
    """How the labels on screen match the reference. Only the result's have been compared."""
    result, frame = session.result, session.frame
    return result.scores.agreement if result and result.scores and frame and frame.is_result else None


@dataclass(frozen=True, eq=False)
class Cast:
    """A moment of the session, safe to read on another thread."""

    coordinates: Coordinates
    prepared: Prepared
    groups: Groups
    frame: Frame | None
    selected: np.ndarray | None
    agreement: Agreement | None
    prediction: Prediction | None
    colours: theme.Theme
    _layers: list[Layer] = field(default_factory=list)

    @classmethod
    def of(cls, session: Session, coordinates: Coordinates, marks_disagreeing: bool) -> Self:
        assert session.shown
        return cls(
            coordinates,
            session.shown.prepared,
            session.groups,
            session.frame,
            session.selected,
            shown_agreement(session) if marks_disagreeing else None,
            session.prediction if coordinates.new_values.size else None,
            theme.current(),
        )

    @property
    def codes(self) -> np.ndarray:
        codes = self.groups.codes
        return np.full(len(self.prepared.matrix), -1, np.int32) if codes is None else codes

    @property
    def roles(self) -> list[Role]:
        """The roles that some rows have, besides the plain one."""
        return list(self._masks)

    @property
    def layers(self) -> list[Layer]:
        """Worked out on first use, and kept for every pan and zoom."""
        if not self._layers:
            self._layers[:] = (
                Layer(Role.PLAIN, self.coordinates.values, self.codes),
                *map(self._layer, self.roles),
            )
        return self._layers

    def styles(self, role: Role) -> np.ndarray:
        """The style of each code + 1. New rows have a cluster, but no class."""
        if role in _NEW_ROLES and self.frame:
            return np.arange(-1, len(self.frame.centers))
        return np.array([-1, *self.groups.styles])

    def inks(self, pixel_ratio: float) -> Inks:
        text = rgb(self.colours.text)

        def colours(role: Role) -> np.ndarray:
            own = np.array([rgb(palette.colour(style)) for style in self.styles(role).tolist()])
            return own + (text - own) * _EMPHASIS.get(role, 0.0)

        return Inks(colours, text, pixel_ratio)

    def _layer(self, role: Role) -> Layer:
        values, codes = self.coordinates.values, self.codes
        if role in _NEW_ROLES and self.prediction:
            values, codes = self.coordinates.new_values, self.prediction.labels
        rows = np.flatnonzero(self._masks[role]())
        return Layer(role, values.take(rows, axis=1), codes.take(rows))

    @property
    def _masks(self) -> dict[Role, Callable[[], np.ndarray]]:
        """How to find the rows of each role. The finding is left to whoever needs them."""
        masks: dict[Role, Callable[[], np.ndarray]] = {}
        frame, reference, prediction = self.frame, self.prepared.reference, self.prediction
        if frame and frame.earlier_labels is not None:
            masks[Role.MOVED] = partial(np.not_equal, frame.labels, frame.earlier_labels)
        if self.selected is not None:
            masks[Role.SELECTED] = partial(self.selected.take, self.prepared.rows)
        if frame and frame.labels is not None and self.agreement and reference:
            masks[Role.DISAGREEING] = partial(self.agreement.disagreeing, frame.labels, reference.codes)
        if frame and prediction and not prediction.is_far.all():
            masks[Role.NEW] = partial(np.invert, prediction.is_far)
        if frame and prediction and prediction.is_far.any():
            masks[Role.FAR] = prediction.is_far.view
        return masks


@lru_cache(maxsize=64)
def rgb(name: str) -> tuple[int, int, int]:
    colour = QColor(name)
    return colour.red(), colour.green(), colour.blue()
