"""The options of a command become a table, a choice of columns and settings."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click

from kmeans_gui.cli.waiting import Progress
from kmeans_gui.tables.options import ReadOptions, Selection
from kmeans_gui.tables.roles import propose
from kmeans_gui.tables.table import Table
from kmeans_gui.workflow.sources import named_table

Given = dict[str, Any]
Record = TypeVar("Record")


def from_options(kind: type[Record], given: Given) -> Record:
    """A dataclass with the fields that were given, and its own defaults for the rest."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return kind(**{name: given[name] for name in names if given.get(name) is not None})


def open_table(given: Given, progress: Progress) -> Table:
    progress.begin(f"Reading {Path(given['file']).name}")
    return named_table(given["file"], from_options(ReadOptions, given), progress)


def choose_columns(table: Table, given: Given) -> Selection:
    """The proposal, except where an option overrules it. A column has one role, and the option's wins."""
    if given["no_reference"] and given["reference"] is not None:
        raise click.UsageError("Give only one of --reference and --no-reference.")
    named = split_columns(given["columns"], table)
    reference = None if given["reference"] is None else table.column(given["reference"]).name
    is_reference_open = reference is None and not given["no_reference"]
    proposed = propose(table).selection if is_reference_open or not named else Selection(named)
    if is_reference_open and proposed.reference not in named:
        reference = proposed.reference
    set_aside = (reference, given.get("start_labels"))
    features = named or tuple(name for name in proposed.features if name not in set_aside)
    return Selection(
        features, reference, given["scale"] or proposed.scale, given["missing"] or proposed.missing
    )


def split_columns(lists: Sequence[str], table: Table) -> tuple[str, ...]:
    """Split at commas, except inside the name of one of the table's columns."""
    known = {column.name for column in table.columns}
    longest = 1 + max(name.count(",") for name in known)
    names = []
    for text in lists:
        pieces = text.split(",")
        while pieces:
            sizes = range(min(longest, len(pieces)), 1, -1)
            size = next((size for size in sizes if ",".join(pieces[:size]).lstrip() in known), 1)
            name = ",".join(pieces[:size])
            names.append(table.column(name if name in known else name.strip()).name)
            del pieces[:size]
    return tuple(dict.fromkeys(names))
