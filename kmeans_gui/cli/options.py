"""The options that several commands share, and the kinds of value that they take."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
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


class Listed(click.Option):
    """An option that --help lists under a heading."""

    def __init__(self, *arguments: Any, heading: str, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.heading = heading


class SectionedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = defaultdict(list)
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections[getattr(option, "heading", "Options")].append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)


def _option(*names: str, **keywords: Any) -> Callable[..., Decorator]:
    return partial(click.option, *names, cls=Listed, **keywords)


def _section(heading: str, *options: Callable[..., Decorator]) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(heading=heading)(command)
        return command

    return decorate


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")

fit_outputs = _section(
    "Files to write",
    _option(
        "-o", "--output", type=Output(), help="Write every row with its cluster (.csv, .xlsx, .parquet)."
    ),
    _option(
        "--with",
        "extras",
        type=Extras(),
        default="",
        help="Add each row's distance to its centre, its silhouette, or both, to the output.",
    ),
    _option("--labels-only", is_flag=True, help="Leave the table's own columns out of the output."),
    _option(
        "--name",
        "names",
        type=(click.IntRange(1), str),
        multiple=True,
        metavar="N NAME",
        help="Give cluster N a name. May be repeated.",
    ),
    _option("--centers-out", type=Output(), help="Write the table of centres."),
    _option(
        "--save", type=Output(), metavar="FILE.kmeans", help="Save a project, to reopen or predict with."
    ),
    _option("--report", type=Output(), metavar="FILE.html", help="Write a report with figures."),
)

given_start = _section(
    "A start of your own",
    _option(
        "--start-labels",
        metavar="FILE_OR_COLUMN",
        help="Start from these groups: one label a row, counted from 1, or a class column.",
    ),
    _option(
        "--start-centers",
        metavar="FILE_OR_NUMBERS",
        help='Start from these centres, in the units of FILE: a table, or numbers such as "1,2;6,5".',
    ),
)

# These are named after the fields of Settings, Selection and ReadOptions. None leaves a field at its default.
engine = _section(
    "Clustering",
    _option("--metric", type=click.Choice(METRICS), help="The distance. Default: euclidean."),
    _option("--init", type=click.Choice(STARTS), help="How to start. Default: k-means++."),
    _option(
        "--starts", "n_init", type=Starts(), help="Starts to try. Default: auto, by the size of the data."
    ),
    _option("--max-iter", type=int, metavar="N", help="Iterations of one descent. Default: 1000."),
    _option(
        "--tol",
        type=float,
        metavar="X",
        help="Stop when the centres shift less than this. Default: 0, until no row moves.",
    ),
    _option("--seed", type=int, metavar="N", help="The same seed gives the same result. Default: 0."),
    _option(
        "--refine/--no-refine",
        default=None,
        help="Search on from where a descent ends. Default: after k-means++ only.",
    ),
    _option("--threads", "n_threads", type=int, metavar="N", help="Default: one a core."),
)

selection = _section(
    "Columns",
    _option(
        "--columns",
        multiple=True,
        metavar="A,B",
        help="The columns to cluster. May be repeated. Default: those that inspect proposes.",
    ),
    _option("--reference", metavar="COLUMN", help="Known classes, to compare the clusters with."),
    _option("--no-reference", is_flag=True, help="Compare with no column."),
    _option("--scale", type=click.Choice(SCALES), help="Default: auto, which standardises unlike units."),
    _option(
        "--missing",
        type=click.Choice(MISSING),
        help="Leave out a row with a missing cell (the default), or fill the cell.",
    ),
)

reading = _section(
    "Import options",
    _option("--sheet", metavar="NAME", help="A workbook's sheet. Default: the first with a table."),
    _option(
        "--separator",
        metavar="CHARACTER",
        callback=lambda _context, _option, value: _SEPARATORS.get(value, value),
        help='Between cells: a character, "tab" or "space". Default: found out, as are the next four.',
    ),
    _option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    _option("--encoding", metavar="NAME", help="Such as utf-8 or cp1252."),
    _option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    _option("--skip-rows", type=click.IntRange(0), metavar="N", help="Rows above the table."),
)
