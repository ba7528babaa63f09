"""What hovering tells of a row: which it is, and how far from every centre."""

from __future__ import annotations

import html
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from kmeans_gui.analysis.coordinates import Coordinates
from kmeans_gui.analysis.panel import Panel
from kmeans_gui.analysis.viewport import Pixel
from kmeans_gui.progress import Token
from kmeans_gui.ui.widgets import elide
from kmeans_gui.workflow import palette
from kmeans_gui.workflow.result import default_name
from kmeans_gui.workflow.scales import rounded

if TYPE_CHECKING:
    from kmeans_gui.tables.table import Table
    from kmeans_gui.ui.points.cast import Cast
    from kmeans_gui.ui.session import Session

REACH = 7
# With more columns than this, a card gives only the plotted values.
_MOST_COLUMNS = 8
_LINES = 15
_MOST_CENTRES = 4 * _LINES


@dataclass(frozen=True, eq=False)
class Subject:
    """What a card is written from, safe to read on another thread."""

    cast: Cast
    given_names: tuple[str, ...]
    row_name: str | None

    @classmethod
    def of(cls, session: Session, cast: Cast) -> Self:
        names = session.result.given_names if session.result and not session.is_running else ()
        return cls(cast, names, session.proposal.row_name if session.proposal else None)


@dataclass(frozen=True, eq=False)
class Card:
    values: np.ndarray  # (axes, 1): where the row is
    markup: str


def card_at(subject: Subject, panel: Panel, pixel: Pixel, _: Token | None = None) -> Card | None:
    """New rows are drawn on top, so they are found first."""
    cast, coordinates = subject.cast, subject.cast.coordinates
    new, prepared = cast.prediction, cast.prepared
    if new and (row := panel.row_near(coordinates.new_values, pixel, REACH)) is not None:
        values, point, cluster = coordinates.new_values[:, [row]], new.matrix[row], new.labels[row]
        noun, table, table_row = "New row", new.table, new.rows[row]
        remarks = ["Far from every cluster"] if new.is_far[row] else []
    elif (row := panel.row_near(coordinates.values, pixel, REACH)) is not None:
        values, point = coordinates.values[:, [row]], prepared.matrix[row]
        cluster = cast.frame.labels[row] if cast.frame and cast.frame.labels is not None else -1
        noun, table, table_row = "Row", prepared.table, prepared.rows[row]
        remarks = [_cell(table, prepared.reference.name, table_row)] if prepared.reference else []
    else:
        return None
    features = prepared.selection.features
    if len(features) <= _MOST_COLUMNS:
        remarks += [_cell(table, name, table_row) for name in features]
    else:
        remarks += [_place(coordinates, axis, values[axis, 0]) for axis in panel.plane.used_axes]
    lines = "<br>".join([_title(noun, table, table_row, subject.row_name), *remarks])
    distances = _distances(subject, point, cluster)
    return Card(values, f"<qt><p style='white-space: pre; margin: 0'>{lines}</p>{distances}</qt>")


def _cell(table: Table, name: str, row: int) -> str:
    return f"{_text(name)}: {_text(table.text_at(name, np.array([row]))[0]) or 'missing'}"


def _place(coordinates: Coordinates, axis: int, value: float) -> str:
    precision = (coordinates.high[axis] - coordinates.low[axis]) / 1000
    return f"{_text(coordinates.axes[axis].title)}: {rounded(value, precision)}"


def _title(noun: str, table: Table, row: int, row_name: str | None) -> str:
    has_name = any(column.name == row_name for column in table.columns)
    name = table.text_at(row_name, np.array([row]))[0] if row_name and has_name else ""
    return f"<b>{noun} {row + 1:,}{': ' if name else ''}{_text(name)}</b>"


def _distances(subject: Subject, point: np.ndarray, own: int) -> str:
    """Nearest first, with the row's own cluster in bold."""
    frame = subject.cast.frame
    if frame is None:
        return ""
    distances = frame.model.transform(point[None])[0]
    nearest = distances.argsort(kind="stable")[:_MOST_CENTRES].tolist()
    precision = distances[nearest[-1]] / 100
    cells = [_cells(subject, each, rounded(distances[each], precision), each == own) for each in nearest]
    n_lines = math.ceil(len(cells) / math.ceil(len(cells) / _LINES))
    lines = "".join(f"<tr>{''.join(cells[line::n_lines])}</tr>" for line in range(n_lines))
    which = "each centre" if len(cells) == len(distances) else f"the nearest {len(cells)} centres"
    units = (
        ""
        if subject.cast.prepared.encoding.scale == "none" or frame.covariances is not None
        else ", after scaling"
    )
    heading = f"<p style='white-space: pre; margin: 6px 0 0 0'>Distance to {which}{units}</p>"
    return f"{heading}<table style='white-space: pre' cellspacing='0'>{lines}</table>"


def _cells(subject: Subject, cluster: int, distance: str, is_own: bool) -> str:
    given = subject.given_names[cluster] if subject.given_names else ""
    weight = f"font-weight: {'bold' if is_own else 'normal'}"
    return (
        f"<td style='color: {palette.colour(cluster)}'>● </td>"
        f"<td style='{weight}'>{_text(given or default_name(cluster), 24)}</td>"
        f"<td style='{weight}' align='right'>  {distance}   </td>"
    )


def _text(text: str, length: int = 48) -> str:
    return html.escape(elide(" ".join(text.split()), length))
