"""How kernels are compiled: on first use, without the GIL, and cached in a folder of the user's."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from kmeans_gui.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_PART = _OPTIONS | {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True}
_REORDER = {"reassoc", "contract"}


def kernel(function: Function) -> Function:
    """Compile `function`. Kernels that call each other must share a file, or the cache goes stale."""
    return _cached(function)


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing. Without reference counting it compiles and runs faster."""
    return _cached(function, _nrt=False)


def summing_kernel(function: Function) -> Function:
    """A bare kernel whose sums may be reordered, to vectorise. The order is fixed on one machine."""
    return _cached(function, _nrt=False, fastmath=_REORDER)


def inlined(function: Function) -> Function:
    """Part of a bare kernel, which Python cannot call."""
    return cast(Function, numba.njit(**_PART)(function))


def inlined_sum(function: Function) -> Function:
    """The same, with sums that may be reordered."""
    return cast(Function, numba.njit(**_PART, fastmath=_REORDER)(function))


def _cached(function: Function, **options: Any) -> Function:
    compiled = numba.njit(**_OPTIONS, **options)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)
