"""The stated limits, and the check that a job fits in memory."""

import psutil

from kmeans_gui.errors import LimitError

MAX_ROWS = 100_000_000
MAX_COLUMNS = 20_000
MAX_COVARIANCE_COLUMNS = 2_000  # for the distances other than Euclidean, whose time is cubic in columns
MAX_CLUSTERS = 10_000
MAX_UNPACKED_BYTES = 16 * 2**30

# Asking the system costs more than a small job does.
_ALWAYS_FITS = 32 * 2**20


def require_memory(n_bytes: float, doing: str) -> None:
    """Refuse at once a job that would run out of memory. `doing` starts the message: "Opening big.csv"."""
    if n_bytes > _ALWAYS_FITS and n_bytes > (available := available_memory()):
        raise LimitError(
            f"{doing} needs about {n_bytes / 2**30:.2f} GB of memory, and {available / 2**30:.2f} GB is free. "
            "Close other programs, or use fewer rows or columns."
        )


def available_memory() -> int:
    return psutil.virtual_memory().available
