"""Outputs are checked before the work starts, so that a long fit is never lost to a mistyped name."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from kmeans_gui.errors import Cancelled, FileError
from kmeans_gui.files import refuse_overwriting, replacing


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
    """Begin to write, and call it off."""
    try:
        if not path.parent.is_dir():
            raise FileError(
                f"Cannot write {path}: there is no folder {path.parent}. Create it, or choose another."
            )
        with suppress(Cancelled), replacing(path):
            raise Cancelled
    except (OSError, RuntimeError) as error:
        raise FileError(
            f"Cannot write {path}: the system does not accept the name. Choose another."
        ) from error
