"""Runs first in the frozen app."""

import os

# The loader has already read the bundle's library path. Programs that the app starts must not inherit it.
os.environ.pop("LD_LIBRARY_PATH", None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]
