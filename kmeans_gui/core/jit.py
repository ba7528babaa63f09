"""How kernels are compiled: without the GIL, and cached in a folder of the user's."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

# The install folder may be read-only.
numba.config.CACHE_DIR = numba.config.CACHE_DIR or str(
    platformdirs.user_cache_path("kmeans-studio") / "kernels"
)


def kernel(function: Function) -> Function:
    """Compile `function` on first use. Kernels that call each other must share a file, or the cache goes stale."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets them vectorise. The order is fixed on one machine."""
    return cast(
        Function,
        numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract"})(function),
    )
