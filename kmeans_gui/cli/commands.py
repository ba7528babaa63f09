"""The commands and their options. The work is imported only once a command runs, so --help is instant."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from kmeans_gui import __version__
from kmeans_gui.cli import options
from kmeans_gui.cli.waiting import carry_out


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="kmeans-cli %(version)s")
def kmeans_cli() -> None:
    """K-Means Studio without a window.

    FILE is a table (delimited text, a workbook, ARFF, Parquet, .npy), a .kmeans project, or a built-in
    sample such as sample:iris.

    Exit status: 0 done, 1 a problem with the data or the settings, 2 wrong usage.
    """


@kmeans_cli.command()
@click.argument("file")
@click.option("-k", "--clusters", "n_clusters", type=int, metavar="N", help="The number of clusters.")
@click.option(
    "-o", "--output", type=options.Output(), help="Write every row with its cluster (.csv, .xlsx, .parquet)."
)
@options.as_json
@click.option("-v", "--verbose", is_flag=True, help="Tell every step of the fit, on stderr.")
@options.engine
@click.option(
    "--start-labels",
    metavar="FILE_OR_COLUMN",
    help="Start from these groups: one label a row, counted from 1, or a class column.",
)
@click.option(
    "--start-centers",
    metavar="FILE_OR_NUMBERS",
    help='Start from these centres, in the units of FILE: a table, or numbers such as "1,2;6,5".',
)
@options.selection
@options.reading
@click.option(
    "--with",
    "extras",
    type=options.Extras(),
    default="",
    help="Add each row's distance to its centre, its silhouette, or both, to the output.",
)
@click.option("--labels-only", is_flag=True, help="Leave the table's own columns out of the output.")
@click.option(
    "--name",
    "names",
    type=(click.IntRange(1), str),
    multiple=True,
    metavar="N NAME",
    help="Give cluster N a name. May be repeated.",
)
@click.option("--centers-out", type=options.Output(), help="Write the table of centres.")
@click.option(
    "--save", type=options.Output(), metavar="FILE.kmeans", help="Save a project, to reopen or predict with."
)
@click.option("--report", type=options.Output(), metavar="FILE.html", help="Write a report with figures.")
def fit(**given: Any) -> None:
    """Cluster a table.

    \b
    kmeans-cli fit iris.csv -k 3 -o labels.csv
    """
    _check_fit_usage(given)
    from kmeans_gui.cli.fitting import fit_file

    carry_out(partial(fit_file, given))


@kmeans_cli.command()
@click.argument("file")
@options.as_json
@options.reading
def inspect(**given: Any) -> None:
    """Show how a table is read, and what each column would be used for."""
    from kmeans_gui.cli.inspecting import inspect_file

    carry_out(partial(inspect_file, given))


@kmeans_cli.command()
@click.argument("file")
@click.option(
    "-k",
    "--clusters",
    "ks",
    type=options.Span(),
    default="2..10",
    show_default=True,
    help="The values to try.",
)
@options.as_json
@options.engine
@options.selection
@options.reading
def sweep(**given: Any) -> None:
    """Try a range of k, and suggest one."""
    from kmeans_gui.cli.sweeping import sweep_file

    carry_out(partial(sweep_file, given))


@kmeans_cli.command()
@click.argument("project", type=click.Path(path_type=Path, readable=False), metavar="FILE.kmeans")
@click.argument("file", metavar="NEW_FILE")
@click.option(
    "-o", "--output", type=options.Output(), help="Write every new row with its cluster and distance."
)
@options.as_json
@options.reading
def predict(**given: Any) -> None:
    """Assign new rows to the clusters of a saved project."""
    from kmeans_gui.cli.predicting import predict_file

    carry_out(partial(predict_file, given))


def _check_fit_usage(given: dict[str, Any]) -> None:
    starts = [name for name in ("init", "start_labels", "start_centers") if given[name] is not None]
    if len(starts) > 1:
        raise click.UsageError("Give only one of --init, --start-labels and --start-centers.")
    if given["n_clusters"] is None and starts in ([], ["init"]):
        raise click.UsageError("Give the number of clusters, such as -k 3. The sweep command suggests one.")
    if (given["extras"] or given["labels_only"]) and not given["output"]:
        raise click.UsageError("--with and --labels-only shape the output file. Name it with -o.")
