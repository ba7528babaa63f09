"""The silhouette: how much nearer each row is to its own cluster than to the next, from -1 to 1."""

import math
from dataclasses import dataclass

import numpy as np

from kmeans_gui.analysis.blocks import one_blas_thread
from kmeans_gui.analysis.grouping import group_sizes
from kmeans_gui.analysis.mean_distances import Clusters
from kmeans_gui.analysis.sampling import Quota, sample_clusters
from kmeans_gui.analysis.score_space import ScoreSpace, space_of
from kmeans_gui.core.model import Model
from kmeans_gui.core.pool import map_blocks
from kmeans_gui.progress import Token

# These hold up to _NARROW columns. Wider tables get fewer rows, for about the same work.
EXACT_ROWS = 20_000
SAMPLE_ROWS = 10_000
COLUMN_ROWS = 500_000
_NARROW = 50

_LEAST_MEASURED = 50
_LEAST_MEASURED_AGAINST = 500


@dataclass(frozen=True, eq=False)
class Silhouette:
    mean: float  # of the whole table: in a sample, each cluster counts by its full size
    by_cluster: np.ndarray  # (k,); NaN for an empty cluster
    values: np.ndarray  # one for each of `rows`
    rows: np.ndarray  # the matrix rows measured, ascending
    is_sample: bool
    space: str  # completes "Measured by ..."


def silhouette(
    matrix: np.ndarray, labels: np.ndarray, model: Model, token: Token | None = None, seed: int = 0
) -> Silhouette | None:
    """Exact up to `exact_rows`, estimated above. None with one cluster, or with a cluster for every row."""
    n, d = matrix.shape
    sizes = group_sizes(labels, len(model.centers), token)
    if not _applies(sizes):
        return None
    if n <= exact_rows(d):
        measured = against = Quota(n, 0)
    else:
        measured = _sample_quota(_scaled(SAMPLE_ROWS, d), sizes)
        against = Quota(exact_rows(d), _scaled(_LEAST_MEASURED_AGAINST, d))
    space = space_of(model)
    samples = [sample_clusters(labels, sizes, quota, seed, token) for quota in (measured, against)]
    rows, values = _measure(matrix, samples, space, token)
    present = sizes > 0
    by_cluster = np.full(len(sizes), np.nan)
    by_cluster[present] = [part.mean() for part in values]
    mean = float(by_cluster[present] @ sizes[present] / n)
    order = rows.argsort()
    return Silhouette(
        mean, by_cluster, np.concatenate(values)[order], rows[order], n > exact_rows(d), space.phrase
    )


def silhouette_column(
    matrix: np.ndarray, labels: np.ndarray, model: Model, token: Token | None = None
) -> np.ndarray:
    """Every row's true silhouette, up to `column_rows`; past that, a sample's true values and NaN elsewhere.

    All are NaN where the silhouette does not apply.
    """
    n, d = matrix.shape
    sizes = group_sizes(labels, len(model.centers), token)
    column = np.full(n, np.nan)
    if _applies(sizes):
        affordable = min(_scaled(SAMPLE_ROWS, d), column_rows(d) ** 2 // n)
        measured = Quota(n, 0) if n <= column_rows(d) else _sample_quota(affordable, sizes)
        samples = [sample_clusters(labels, sizes, quota, 0, token) for quota in (measured, Quota(n, 0))]
        rows, values = _measure(matrix, samples, space_of(model), token)
        column[rows] = np.concatenate(values)
    return column


def exact_rows(n_columns: int) -> int:
    """The most rows for which `silhouette` is exact."""
    return _scaled(EXACT_ROWS, n_columns)


def column_rows(n_columns: int) -> int:
    """The most rows for which `silhouette_column` leaves no gaps."""
    return _scaled(COLUMN_ROWS, n_columns)


def _scaled(rows: int, n_columns: int) -> int:
    return round(rows * min(math.sqrt(_NARROW / n_columns), 1))


def _applies(sizes: np.ndarray) -> bool:
    return bool(1 < np.count_nonzero(sizes) < sizes.sum())


def _sample_quota(total: int, sizes: np.ndarray) -> Quota:
    return Quota(total, min(math.ceil(total / np.count_nonzero(sizes) / 2), _LEAST_MEASURED))


@one_blas_thread()
def _measure(
    matrix: np.ndarray, samples: list[list[np.ndarray]], space: ScoreSpace, token: Token | None
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Measure the first sample against the second: its rows, and the values of each cluster that has any."""
    measured, against = samples
    clusters = Clusters(matrix, against, space, token)
    counts = [len(rows) for rows in measured]
    rows, own = np.concatenate(measured), np.repeat(np.arange(len(counts)), counts)
    is_alone = np.array([len(members) == 1 for members in against])
    values = np.zeros(len(rows))

    def batch(start: int, stop: int) -> None:
        inside, nearest = clusters.own_and_nearest(rows[start:stop], own[start:stop])
        larger = np.maximum(inside, nearest)
        np.divide(nearest - inside, larger, out=values[start:stop], where=larger > 0)
        if token:
            token.advance(stop / len(rows))

    map_blocks(batch, len(rows), clusters.batch_rows, token)
    values[is_alone[own]] = 0
    return rows, np.split(values, np.cumsum(counts)[:-1])
