"""Reads the formats whose cells carry their own types: Parquet and NumPy arrays."""

import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_gui.errors import DataError
from kmeans_gui.progress import Token
from kmeans_gui.tables.bounds import check_memory, check_shape, check_unpacked
from kmeans_gui.tables.cells import Cells
from kmeans_gui.tables.grid import Declared, Grid
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.threads import abandonable


def read_parquet(
    name: str, source: Path | bytes, token: Token | None = None, max_rows: int | None = None
) -> Grid:
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        scan = pl.scan_parquet(file)
        schema = scan.collect_schema()
        n_rows = scan.select(pl.len()).collect().item()
        check_shape(name, n_rows, len(schema))
        n_bytes = min(n_rows, max_rows or n_rows) * sum(
            8 if dtype.is_numeric() else 16 for dtype in schema.dtypes()
        )
        check_unpacked(name, n_bytes)
        check_memory(name, 2 * n_bytes)
        frame = abandonable((scan.head(max_rows) if max_rows else scan).collect, token)
    return _grid(frame.columns, frame)


def read_npy(path: Path, max_rows: int | None = None) -> Grid:
    # Mapped, so that nothing is read before the size is known. Pickled objects are never loaded.
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    fields = array.dtype.names
    if array.ndim not in ((1,) if fields else (1, 2)) or not math.prod(array.shape):
        raise DataError(
            f"{path.name} holds an array of shape {array.shape}, not a table. Save it as rows × columns."
        )
    check_shape(path.name, len(array), len(fields) if fields else math.prod(array.shape[1:]))
    array = array[:max_rows]
    check_unpacked(path.name, array.nbytes)
    check_memory(path.name, array.nbytes + 8 * array.size)
    columns = [array[field] for field in fields] if fields else list(array.reshape(len(array), -1).T)
    if any(column.ndim > 1 or column.dtype.kind not in "biufUSM" for column in columns):
        raise DataError(f"{path.name} holds values of type {array.dtype}. Save it as real numbers or text.")
    frame = pl.DataFrame([_series(column).alias(str(index)) for index, column in enumerate(columns)])
    return _grid(list(fields or [""] * len(columns)), frame)


def grid_of_columns(columns: Mapping[str, np.ndarray | Sequence[str]]) -> Grid:
    series = [
        _series(cells) if isinstance(cells, np.ndarray) else pl.Series(cells) for cells in columns.values()
    ]
    return _grid(list(columns), pl.DataFrame([cells.alias(str(index)) for index, cells in enumerate(series)]))


def _series(values: np.ndarray) -> pl.Series:
    if values.dtype.kind in "SU":
        # By way of bytes, since polars would take an impossible character unchecked.
        encoded = values if values.dtype.kind == "S" else np.char.encode(values)
        return pl.Series([cell.decode(errors="replace") for cell in encoded.tolist()], dtype=pl.String)
    if values.dtype.kind == "M":
        values = values.astype("datetime64[us]")
    elif values.dtype.kind == "f" and values.itemsize not in (4, 8):
        values = values.astype(np.float64)
    return pl.Series(np.array(values, dtype=values.dtype.newbyteorder("=")), nan_to_null=True)


def _grid(names: list[str], frame: pl.DataFrame) -> Grid:
    declared: dict[int, Declared] = {
        index: "category" for index, dtype in enumerate(frame.dtypes) if dtype in (pl.Categorical, pl.Enum)
    }
    return Grid(names, Cells.of(frame), ReadOptions(header=any(names)), declared=declared, is_report=False)
