"""Outputs are checked before the work starts, so that a long fit is never lost to a mistyped name."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from kmeans_gui.errors import Cancelled, FileError
from kmeans_gui.files import refuse_overwriting, replacing
from kmeans_gui.tables.export import check_table_name
from kmeans_gui.workflow.project import SUFFIX

# The outputs that are not tables.
_DOCUMENTS = {"--save": ("project", (SUFFIX,)), "--report": ("report", (".html", ".htm"))}


def check_targets(targets: Mapping[str, Path | None], *inputs: str | Path | None) -> None:
    """`targets` maps each output option to its file, if it was given."""
    named = {option: path for option, path in targets.items() if path}
    for path in named.values():
        with suppress(Cancelled), replacing(path):  # Begin to write, and call it off.
            raise Cancelled
        refuse_overwriting(path, *inputs)
    for (first, one), (second, other) in combinations(named.items(), 2):
        # Many file systems ignore letter case.
        if os.path.realpath(one).casefold() == os.path.realpath(other).casefold():
            raise FileError(f"{first} and {second} both name {other.name}. Give each its own file.")
    for option, path in named.items():
        _check_name(option, path)


def _check_name(option: str, path: Path) -> None:
    if option not in _DOCUMENTS:
        check_table_name(path)
        return
    noun, suffixes = _DOCUMENTS[option]
    if path.suffix.lower() not in suffixes:
        raise FileError(f"A {noun}'s name ends in {suffixes[0]}. Use {option} {path.stem}{suffixes[0]}.")
