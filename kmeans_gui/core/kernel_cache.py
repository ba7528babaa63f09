"""Compiled kernels on disk, one checksummed file each.

numba's own cache raises on a damaged index or a read-only folder, crashes on damaged machine code, and
takes a third of a second to prepare a compiler that a cached kernel does not need.
"""

import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from kmeans_gui.errors import FileError
from kmeans_gui.files import replacing

_SEAL_BYTES = hashlib.sha256().digest_size
# Every kernel is built from these as well as from its own file.
_SHARED_SOURCES = (Path(__file__).with_name("jit.py"), Path(__file__).with_name("lanes.py"))
_INSTALLATION = "bundle" if getattr(sys, "frozen", False) else sys.prefix  # a bundle may be moved
_text = cache(Path.read_bytes)


def cache_folder() -> Path:
    return Path(
        os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("kmeans-studio") / "kernels"
    )


class KernelCache(caching.NullCache):
    """A file that is missing, stale or damaged is compiled again, and one may go unwritten."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._source = Path(inspect.getfile(sys.modules[function.__module__]))

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        seal, code = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
        if seal != self._seal(code):
            return None
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        code = serialize.dumps(compiled._reduce())
        path = self._path(signature, compiled.codegen)
        with suppress(OSError, FileError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(self._seal(code) + code)

    def _path(self, signature: Any, codegen: Any) -> Path:
        """One file for each signature, processor and installation."""
        key = hashlib.sha256(repr((signature, codegen.magic_tuple(), _INSTALLATION)).encode())
        return cache_folder() / f"{self._name}-{key.hexdigest()[:16]}.bin"

    def _seal(self, code: bytes) -> bytes:
        versions = f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK}".encode()
        return hashlib.sha256(
            b"".join([versions, *map(_text, (self._source, *_SHARED_SOURCES)), code])
        ).digest()
