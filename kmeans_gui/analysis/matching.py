"""The assignment problem, solved exactly by shortest augmenting paths (the Hungarian method)."""

import numpy as np

from kmeans_gui.progress import Token


def best_matching(gains: np.ndarray, token: Token | None = None) -> np.ndarray:
    """The column for each row, none used twice, with the largest total gain; -1 for rows left over."""
    n_rows, n_columns = gains.shape
    if n_rows <= n_columns:
        return _inverse(_owners(gains, token), n_rows)
    return _owners(gains.T, token)


def _owners(gains: np.ndarray, token: Token | None) -> np.ndarray:
    """The row that gets each column, given at least as many columns as rows."""
    owners = np.full(gains.shape[1], -1)
    prices = np.zeros(gains.shape[1])
    for row in range(len(gains)):
        _add_row(gains, row, owners, prices, token)
    return owners


def _add_row(
    gains: np.ndarray, row: int, owners: np.ndarray, prices: np.ndarray, token: Token | None
) -> None:
    """Give `row` a column by the cheapest chain of displacements.

    Prices keep every placed row at its best column by gain less price, so Dijkstra's search applies.
    """
    cost = prices - gains[row]
    came_from = np.full(len(owners), -1)
    settled = np.zeros(len(owners), bool)
    while True:
        if token:
            token.check()
        waiting = np.where(settled, np.inf, cost)
        cheapest = np.flatnonzero(waiting == waiting.min())
        # Count tables are full of ties; a free column among them ends the search.
        column = cheapest[owners[cheapest].argmin()]
        if owners[column] < 0:
            break
        settled[column] = True
        onward = prices - gains[owners[column]]
        onward += cost[column] - onward[column]
        came_from[onward < cost] = column
        np.minimum(cost, onward, out=cost)
    prices[settled] += cost[column] - cost[settled]
    while came_from[column] >= 0:
        owners[column] = owners[came_from[column]]
        column = came_from[column]
    owners[column] = row


def _inverse(owners: np.ndarray, n_rows: int) -> np.ndarray:
    taken = np.flatnonzero(owners >= 0)
    columns = np.full(n_rows, -1)
    columns[owners[taken]] = taken
    return columns
