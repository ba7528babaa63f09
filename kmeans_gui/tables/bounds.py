"""Refuses a table that is past a limit, before the work is spent on it."""

from kmeans_gui import limits
from kmeans_gui.errors import LimitError


def check_shape(name: str, n_rows: int = 0, n_columns: int = 0) -> None:
    if n_rows > limits.MAX_ROWS:
        raise LimitError(f"{name} has more than {limits.MAX_ROWS:,} rows, the limit. Open a part of it.")
    if n_columns > limits.MAX_COLUMNS:
        raise LimitError(
            f"{name} has more than {limits.MAX_COLUMNS:,} columns, the limit. Keep fewer columns."
        )


def check_unpacked(name: str, n_bytes: int) -> None:
    if n_bytes > limits.MAX_UNPACKED_BYTES:
        gigabytes = limits.MAX_UNPACKED_BYTES / 2**30
        raise LimitError(f"{name} unpacks to more than {gigabytes:g} GB, the limit. Open a part of it.")


def check_memory(name: str, n_bytes: float) -> None:
    limits.require_memory(n_bytes, f"Opening {name}")


def fits_memory(n_bytes: float) -> bool:
    try:
        check_memory("", n_bytes)
    except LimitError:
        return False
    return True


def forecast(so_far: int, fraction: float) -> int:
    """The least that a count will come to, going by a part of the file. Rows may grow longer further on."""
    return max(so_far, int(0.8 * so_far / fraction))
