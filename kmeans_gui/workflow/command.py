"""The `kmeans-cli` line that gives a result again."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import DataError, FileError, StudioError
from kmeans_gui.progress import Token
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.prepare import Prepared
from kmeans_gui.tables.roles import propose
from kmeans_gui.tables.table import Table
from kmeans_gui.workflow.given_starts import start_labels
from kmeans_gui.workflow.recipe import Recipe
from kmeans_gui.workflow.result import Result
from kmeans_gui.workflow.sources import named_table, sample_name

_MOST_LISTED = 100
_SETTING_OPTIONS = {"metric": "--metric", "n_init": "--starts", "max_iter": "--max-iter", "tol": "--tol"}


def command_line(result: Result, project: Path | None = None, token: Token | None = None) -> str:
    """`project` is the saved project that holds the result's table, if there is one."""
    return shell_line(["kmeans-cli", *_arguments(result, project, token)])


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(windows_quoted if sys.platform == "win32" else shlex.quote, words))


def _arguments(result: Result, project: Path | None, token: Token | None) -> list[str]:
    if result.fit.stop == "stopped":
        raise StudioError(
            "This run was stopped by hand, which no command can repeat. Run it to its end first."
        )
    _check_start_labels(result)
    names = (("--name", str(index + 1), name) for index, name in enumerate(result.given_names) if name)
    return [
        "fit",
        *_source(result.prepared, project, token),
        *_recipe(result.recipe),
        *_selection(result),
        *(word for words in names for word in words),
    ]


def windows_quoted(word: str) -> str:
    """For PowerShell. Where it can be done, in a way that the Command Prompt reads too."""
    if re.fullmatch(r"--[a-z-]+|-k|[A-Za-z][\w:\\/.-]*|0|[1-9]\d*", word, re.ASCII):
        return word
    if not re.search(r'[$`%"“”„]|\\$', word):
        return f'"{word}"'
    return "'" + re.sub("['‘’‚‛]", lambda mark: 2 * mark[0], word) + "'"


def _source(prepared: Prepared, project: Path | None, token: Token | None) -> list[str]:
    """The first way of naming the table that, read again, proves to give the same rows."""
    table = prepared.table
    sample, file = sample_name(table), table.source and str(table.source)
    for source, options in (
        (sample or file, ReadOptions()),
        (file, table.options),
        (project and str(project.absolute()), ReadOptions()),
    ):
        with suppress(DataError, FileError):
            if source and _is_same(prepared, named_table(source, options, token)):
                return [source, *import_options(options)]
    cause = f"{table.source.name} has changed or gone" if table.source else "This table is in no file"
    raise StudioError(f"{cause}, so no command can read it. Save the project, then copy the command again.")


def _is_same(prepared: Prepared, other: Table) -> bool:
    table = prepared.table

    def values(of: Table, name: str) -> np.ndarray:
        return of.numbers(name) if of.column(name).is_numeric else of.categories(name)[1]

    return [column.name for column in table.columns] == [column.name for column in other.columns] and all(
        np.array_equal(values(table, name), values(other, name), equal_nan=True)
        for name in (*prepared.selection.features, *filter(None, [prepared.selection.reference]))
    )


def _check_start_labels(result: Result) -> None:
    """They may be in a file of their own."""
    if (source := result.recipe.start_labels) is None:
        return
    used = result.fit.starts[0].steps[0].labels(result.prepared.matrix)
    with suppress(StudioError):
        if used is not None and np.array_equal(start_labels(source, result.prepared), used):
            return
    raise StudioError(
        f"The starting labels in {source} have changed or gone. Put that file back, or run again."
    )


def import_options(options: ReadOptions) -> Iterator[str]:
    values = {
        "--sheet": options.sheet,
        "--separator": {"\t": "tab", " ": "space"}.get(options.separator or "", options.separator),
        "--decimal": options.decimal,
        "--encoding": options.encoding,
        "--skip-rows": options.skip_rows,
    }
    for option, value in values.items():
        if value is not None:
            yield from (option, str(value))
    if options.header is not None:
        yield "--header" if options.header else "--no-header"


def _recipe(recipe: Recipe) -> Iterator[str]:
    settings, defaults = recipe.settings, Settings()
    yield from ("-k", str(settings.n_clusters), "--seed", str(settings.seed))
    if recipe.start_centers is not None:
        centers = (",".join(repr(float(value)) for value in center) for center in recipe.start_centers)
        yield from ("--start-centers", ";".join(centers))
    elif recipe.start_labels is not None:
        yield from ("--start-labels", recipe.start_labels)
    elif settings.init != defaults.init:
        yield from ("--init", str(settings.init))
    for name, option in _SETTING_OPTIONS.items():
        if getattr(settings, name) != getattr(defaults, name):
            yield from (option, str(getattr(settings, name)))
    if settings.refine != defaults.refine:
        yield "--refine" if settings.refine else "--no-refine"


def _selection(result: Result) -> Iterator[str]:
    """All is spelt out, except a very long list of just the proposed columns: shells limit a line."""
    prepared = result.prepared
    table, features, reference = prepared.table, prepared.selection.features, prepared.selection.reference
    is_implied = len(features) > _MOST_LISTED and propose(table).selection.features == features
    if not is_implied or result.recipe.start_labels in features:
        has_commas = any("," in column.name for column in table.columns)
        for columns in features if has_commas else [",".join(features)]:
            yield from ("--columns", columns)
    yield from ("--no-reference",) if reference is None else ("--reference", reference)
    yield from ("--scale", prepared.encoding.scale, "--missing", prepared.selection.missing)
