"""Checks on the data and the start, made before any work."""

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui import limits
from kmeans_gui.core.pool import Crew, rows_per_block
from kmeans_gui.core.settings import PER_CLUSTER_METRICS, Settings
from kmeans_gui.errors import DataError, LimitError, SettingsError

LARGEST_VALUE = 1e140  # sums of squares of larger numbers can overflow


class TooFewRows(DataError):
    """There are more clusters than different rows."""

    def __init__(self, distinct: int, n_clusters: int, by_rounding: bool = False) -> None:
        super().__init__(distinct, n_clusters, by_rounding)
        self.distinct, self._n_clusters, self._by_rounding = distinct, n_clusters, by_rounding

    def __str__(self) -> str:
        rows = "row" if self.distinct == 1 else "rows"
        if self._by_rounding:
            return (
                "Beside the most extreme values, the other rows look too alike to this distance for "
                f"{self._n_clusters:,} clusters. Remove those values, or ask for fewer clusters."
            )
        return (
            f"The data has only {self.distinct:,} distinct {rows}, too few for {self._n_clusters:,} "
            f"clusters. Ask for at most {self.distinct:,}, or add columns that tell the rows apart."
        )


def as_finite_matrix(data: ArrayLike, crew: Crew) -> np.ndarray:
    matrix = as_matrix(data, crew)
    n, d = matrix.shape
    crew.map(lambda start, stop: require_finite(matrix[start:stop], start), n, rows_per_block(n, 128 * d))
    return matrix


def as_matrix(data: ArrayLike, crew: Crew) -> np.ndarray:
    """`data` as a C-contiguous float64 matrix; copied only if it is not one already."""
    array = _as_array(data)
    if array.ndim != 2:
        raise DataError(
            f"The data must be a table of rows and columns, not an array of shape {array.shape}. "
            "Reshape your data: X.reshape(-1, 1) makes one column."
        )
    n, d = array.shape
    if n == 0 or d == 0:
        raise DataError(f"The data has {n} rows and {d} columns. Give it at least one of each.")
    _require_at_most(n, limits.MAX_ROWS, "rows")
    _require_at_most(d, limits.MAX_COLUMNS, "columns")
    if array.dtype != np.float64 or not (array.flags.c_contiguous and array.flags.aligned):
        return _converted(array, crew)
    return array


def _as_array(data: ArrayLike) -> np.ndarray:
    if hasattr(data, "toarray"):
        raise DataError("Sparse data is not supported. Make it dense with X.toarray().")
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(np.ma.asarray(data, np.float64), np.nan)
    try:
        return np.asarray(data)
    except ValueError:
        raise DataError(
            "The rows are not all of one length. Give every row a value in every column."
        ) from None


def _converted(array: np.ndarray, crew: Crew) -> np.ndarray:
    if array.dtype.kind in "cmM":
        raise DataError(f"The data holds {array.dtype} values. Turn them into real numbers first.")
    n, d = array.shape
    limits.require_memory(8 * n * d, "Converting the data")
    matrix = np.empty((n, d))

    def convert(start: int, stop: int) -> None:
        matrix[start:stop] = array[start:stop]

    try:
        crew.map(convert, n, rows_per_block(n, 128 * d))
    except (TypeError, ValueError) as error:
        raise DataError(f"The data must hold only numbers ({error}). Leave out or encode the rest.") from None
    return matrix


def require_finite(block: np.ndarray, first_row: int) -> None:
    if block.min(initial=0) >= -LARGEST_VALUE and block.max(initial=0) <= LARGEST_VALUE:
        return
    row, column = np.argwhere(~(np.abs(block) <= LARGEST_VALUE))[0]
    value = block[row, column]
    place = f"Row {first_row + row}, column {column} (counting from 0)"
    if np.isfinite(value):
        raise DataError(f"{place} holds {value:g}, too large to square. Scale the data, or remove that row.")
    raise DataError(
        f"{place} holds {'NaN' if np.isnan(value) else 'infinity'}. Remove that row, or fill it in."
    )


def _require_at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise LimitError(f"{count:,} {things} are past the limit of {limit:,}. Use fewer {things}.")


def require_feasible(X: np.ndarray, settings: Settings, crew: Crew) -> None:
    """Refuse a fit that is past a limit, would not fit in memory, or has too few distinct rows."""
    (n, d), k = X.shape, settings.n_clusters
    _require_at_most(k, limits.MAX_CLUSTERS, "clusters")
    if settings.metric != "euclidean":
        _require_at_most(d, limits.MAX_COVARIANCE_COLUMNS, "columns with a covariance")
    if k <= n:
        matrices = 8 * k if settings.metric in PER_CLUSTER_METRICS else 6 * (settings.metric != "euclidean")
        copy = 4 if settings.metric == "euclidean" else 12
        limits.require_memory(
            n * (copy * d + 40) + 8 * d * (16 * k + matrices * d),
            f"Finding {k:,} clusters in {d:,} columns with the {settings.metric} distance",
        )
    if (distinct := count_distinct(X, k, crew)) < k:
        raise TooFewRows(distinct, k)


def count_distinct(X: np.ndarray, enough: int, crew: Crew) -> int:
    """The number of distinct rows, or any number from `enough` up."""
    n, d = X.shape
    seen: set[bytes] = set()
    size = max(2**17 // d, 1)
    # Evenly spread rows nearly always settle it, even in a sorted table.
    for block in (
        X[:: max(n // (2 * enough + 8), 1)],
        *(X[first : first + size] for first in range(0, n, size)),
    ):
        crew.token.check()
        seen.update((block + 0.0).view(f"V{8 * d}").ravel().tolist())  # adding zero turns -0.0 into 0.0
        if len(seen) >= enough:
            break
    return len(seen)


def given_start(init: ArrayLike, X: np.ndarray, k: int) -> np.ndarray:
    """A checked copy of starting centres (k, d) or labels (n,)."""
    n, d = X.shape
    try:
        start = np.array(init, np.float64, order="C")
    except (TypeError, ValueError):
        raise SettingsError("The start must be a name, a table of centres or a list of labels.") from None
    if start.ndim == 2:
        if start.shape != (k, d):
            raise SettingsError(
                f"The starting centres have {start.shape[0]} rows and {start.shape[1]} columns. "
                f"Give {k} rows, one a cluster, and {d} columns."
            )
        if not (np.abs(start) <= LARGEST_VALUE).all():
            raise SettingsError("A starting centre has a missing or enormous value. Give ordinary numbers.")
        return start
    if start.shape != (n,):
        raise SettingsError(f"There are {start.size:,} starting labels for {n:,} rows. Give one a row.")
    if (wrong := np.flatnonzero(~((start >= 0) & (start < k) & (start == np.floor(start))))).size:
        raise SettingsError(
            f"Starting label {start[wrong[0]]:g} is not one of the {k} clusters. "
            f"Use whole numbers from 0 to {k - 1}."
        )
    return start.astype(np.min_scalar_type(k))  # the history keeps them
