"""Outputs are checked before the work starts, so that a long fit is never lost to a mistyped name."""

import os
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path

from kmeans_gui.errors import FileError
from kmeans_gui.files import refuse_overwriting


def check_targets(targets: Mapping[str, Path | None], *inputs: str | Path | None) -> None:
    """`targets` maps each output option to its file, if it was given."""
    named = {option: path for option, path in targets.items() if path}
    for path in named.values():
        _check_writable(path)
        refuse_overwriting(path, *(Path(source) for source in inputs if source and os.path.exists(source)))  # noqa: PTH110
    for (first, one), (second, other) in combinations(named.items(), 2):
        # Many file systems ignore letter case.
        if str(one.resolve()).casefold() == str(other.resolve()).casefold():
            raise FileError(f"{first} and {second} both name {other.name}. Give each its own file.")


def _check_writable(path: Path) -> None:
    folder = path.resolve().parent
    if not folder.is_dir():
        raise FileError(f"Cannot write {path}: there is no folder {folder}. Create it, or choose another.")
    if not os.access(folder, os.W_OK):
        raise FileError(f"Cannot write {path}: its folder is read-only. Choose another folder.")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise FileError(f"Cannot write {path}: it is read-only or not an ordinary file. Choose another name.")
