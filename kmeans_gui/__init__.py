"""K-Means Studio: k-means clustering with a window, a command line and a Python API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmeans_gui.core.estimator import KMeans

__all__ = ["KMeans"]
__version__ = "1.0.0"
APP_NAME = "K-Means Studio"


def __getattr__(name: str) -> object:
    # Imported on first use, so that the window and --help do not wait for numba.
    if name == "KMeans":
        from kmeans_gui.core.estimator import KMeans

        return KMeans
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
