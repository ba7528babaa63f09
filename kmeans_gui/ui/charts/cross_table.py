"""The count table of one grouping of the rows against another, with the scores of their agreement."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.plurals import count
from kmeans_gui.ui import theme
from kmeans_gui.ui.charts.chart import tint
from kmeans_gui.ui.charts.sheet import Cell, Headings, Sheet
from kmeans_gui.ui.jobs import Task
from kmeans_gui.workflow.row_selection import with_rows

if TYPE_CHECKING:
    from kmeans_gui.analysis.agreement import Agreement
    from kmeans_gui.tables.prepare import Prepared
    from kmeans_gui.ui.session import Session

ARI_TIP = (
    "How often two rows are together in both groupings, or apart in both, beyond what chance gives. "
    "1 is the same grouping, 0 is no better than chance. Names and numbers of groups play no part."
)
NMI_TIP = (
    "Normalised mutual information: how much knowing a row's group in one grouping tells about its group "
    "in the other, from 0 (nothing) to 1 (everything). It tends to rise with more clusters."
)
ACCURACY_TIP = (
    "Each cluster is paired with a different class, so that as many rows as possible agree. "
    "This is the share of rows that then do."
)
TABLE_TIP = (
    "How many rows each pair of groups has in common. Blue cells are the best one-to-one match, and orange "
    "ones disagree with it. Click a cell, or use the arrow keys and Enter, to select its rows everywhere."
)
_DISAGREEING = "#e69f00"


def cross_table(match: Agreement, rows: Headings, columns: Headings, corner: str = "") -> Sheet:
    counts, sizes = match.counts, match.counts.sum(axis=1)

    def cell(row: int, column: int) -> Cell:
        if not counts[row, column]:
            return Cell("0", tint(theme.current().muted, 0.06), is_muted=True)
        is_match = bool(match.matched[row] == column)
        strength = 0.2 + 0.4 * float(counts[row, column] / sizes[row])
        fill = tint(theme.current().accent if is_match else _DISAGREEING, strength)
        return Cell(f"{counts[row, column]:,}", fill, is_bold=is_match)

    def tip(row: int, column: int) -> str:
        shared, ours = int(counts[row, column]), rows.names[row]
        text = f"{count(shared, 'row')} in both {ours} and {columns.names[column]}"
        return (
            f"{text}: {shared / sizes[row]:.0%} of {ours}.\nClick to select them." if shared else f"{text}."
        )

    return Sheet(rows, columns, cell, tip, f"{np.max(counts):,}0", corner)


def select_rows(session: Session, prepared: Prepared, choose: Callable[[], np.ndarray]) -> None:
    """Select everywhere the rows that `choose` picks, as a mask over the used rows."""

    def select(mask: np.ndarray | None) -> None:
        if session.table is prepared.table:
            session.update(selected=mask)
            rows = count(0 if mask is None else int(np.count_nonzero(mask)), "row")
            session.said.emit(f"Selected {rows}. The plots and the Table tab show the selection.")

    session.jobs.submit("select", Task(lambda _: with_rows(prepared, None, choose()), select))
