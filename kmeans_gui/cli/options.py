"""The options that several commands share, and the kinds of value that they take."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from kmeans_gui.core.settings import METRICS, STARTS
from kmeans_gui.tables.options import MISSING, SCALES
from kmeans_gui.workflow.extras import EXTRAS

Decorator = Callable[[Any], Any]

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}


class Output(click.ParamType):
    name = "FILE"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if value in ("", "-"):
            self.fail("give the name of a file.", param, ctx)
        return Path(value)


class Span(click.ParamType):
    name = "FIRST..LAST"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> range:
        match = re.fullmatch(r"(\d{1,9})(?:\.\.|-|:)(\d{1,9})", value)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            self.fail("give the smallest and the largest number of clusters, such as 2..10.", param, ctx)
        return range(int(match[1]), int(match[2]) + 1)


class Extras(click.ParamType):
    name = "extras"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return ",".join(EXTRAS)

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> list[str]:
        choice = click.Choice(EXTRAS)
        return [choice.convert(name.strip(), param, ctx) for name in value.split(",") if name]


class Starts(click.ParamType):
    name = "N"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> int | str:
        if value != "auto" and not re.fullmatch(r"-?\d{1,9}", value):
            self.fail('give a whole number, or "auto".', param, ctx)
        return value if value == "auto" else int(value)


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")

# These are named after the fields of Settings, Selection and ReadOptions. None leaves a field at its default.
engine = _together(
    click.option("--metric", type=click.Choice(METRICS), help="The distance. Default: euclidean."),
    click.option("--init", type=click.Choice(STARTS), help="How to start. Default: k-means++."),
    click.option(
        "--starts", "n_init", type=Starts(), help="Starts to try. Default: auto, by the size of the data."
    ),
    click.option("--max-iter", type=int, metavar="N", help="Iterations of one descent. Default: 1000."),
    click.option(
        "--tol",
        type=float,
        metavar="X",
        help="Stop when the centres shift less than this. Default: 0, until no row moves.",
    ),
    click.option("--seed", type=int, metavar="N", help="The same seed gives the same result. Default: 0."),
    click.option(
        "--refine/--no-refine",
        default=None,
        help="Search on from where a descent ends. Default: after k-means++ only.",
    ),
    click.option("--threads", "n_threads", type=int, metavar="N", help="Default: one a core."),
)

selection = _together(
    click.option(
        "--columns",
        multiple=True,
        metavar="A,B",
        help="The columns to cluster. May be repeated. Default: those that inspect proposes.",
    ),
    click.option("--reference", metavar="COLUMN", help="Known classes, to compare the clusters with."),
    click.option("--no-reference", is_flag=True, help="Compare with no column."),
    click.option(
        "--scale", type=click.Choice(SCALES), help="Default: auto, which standardises unlike units."
    ),
    click.option(
        "--missing",
        type=click.Choice(MISSING),
        help="Leave out a row with a missing cell (the default), or fill the cell.",
    ),
)

reading = _together(
    click.option("--sheet", metavar="NAME", help="A workbook's sheet. Default: the first with a table."),
    click.option(
        "--separator",
        metavar="CHARACTER",
        callback=lambda _context, _option, value: _SEPARATORS.get(value, value),
        help='Between cells: a character, "tab" or "space". Default: found out, as are the next four.',
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--encoding", metavar="NAME", help="Such as utf-8 or cp1252."),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option("--skip-rows", type=click.IntRange(0), metavar="N", help="Rows above the table."),
)
