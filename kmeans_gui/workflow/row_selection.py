"""Between the table's rows and the rows that were clustered."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from kmeans_gui.tables.prepare import Prepared

LEFT_OUT = -1


def with_rows(
    prepared: Prepared, selected: np.ndarray | None, chosen: np.ndarray, toggles: bool = False
) -> np.ndarray | None:
    """A mask over the table's rows, with `chosen` of the used rows added; None if it is empty.

    With `toggles`, they are taken out instead if all of them are in it.
    """
    rows = prepared.rows[chosen]
    mask = np.zeros(prepared.table.n_rows, bool) if selected is None else selected.copy()
    mask[rows] = not (toggles and mask[rows].all())
    return mask if mask.any() else None


def table_labels(prepared: Prepared, labels: np.ndarray) -> np.ndarray:
    """The label of every row of the table, or LEFT_OUT."""
    spread = np.full(prepared.table.n_rows, LEFT_OUT, np.int32)
    spread[prepared.rows] = labels
    return spread


def used_row(prepared: Prepared, row: int) -> int:
    """Where a row of the table stands among the used rows, or LEFT_OUT."""
    place = int(prepared.rows.searchsorted(prepared.rows.dtype.type(row)))
    return place if place < len(prepared.rows) and prepared.rows[place] == row else LEFT_OUT


def cluster_order(prepared: Prepared, labels: np.ndarray, descending: bool) -> np.ndarray:
    """The table's rows by cluster number, in table order within a cluster; those left out come last."""
    last = int(labels.max())
    keys = np.full(
        prepared.table.n_rows, last + 1, np.min_scalar_type(last + 1)
    )  # Narrow keys sort by radix.
    keys[prepared.rows] = last - labels if descending else labels
    return keys.argsort(kind="stable")


def first_chosen(mask: np.ndarray, order: np.ndarray | None) -> int:
    """The place in `order` of the first row that is in `mask`."""
    return int((mask if order is None else mask[order]).argmax())


def chosen_in_order(mask: np.ndarray, order: np.ndarray | None) -> np.ndarray:
    """The rows in `mask`, as they come in `order`; None stands for the table's own."""
    return np.flatnonzero(mask) if order is None else order[mask[order]]
