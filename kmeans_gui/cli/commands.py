"""The commands and their options. The work is imported only once a command runs, so --help is instant."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from kmeans_gui import __version__
from kmeans_gui.cli import options
from kmeans_gui.cli.waiting import carry_out
from kmeans_gui.workflow.project import SUFFIX


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="kmeans-cli %(version)s")
def kmeans_cli() -> None:
    """K-Means Studio without a window.

    FILE is a table (delimited text, a workbook, ARFF, Parquet, .npy), a .kmeans project, or a built-in
    sample such as sample:iris.

    Exit status: 0 done, 1 a problem with the data or the settings, 2 wrong usage.
    """


@kmeans_cli.command(cls=options.SectionedCommand)
@click.argument("file")
@click.option("-k", "--clusters", "n_clusters", type=int, metavar="N", help="The number of clusters.")
@options.as_json
@click.option("-v", "--verbose", is_flag=True, help="Tell every step of the fit, on stderr.")
@options.fit_outputs
@options.selection
@options.engine
@options.given_start
@options.reading
def fit(**given: Any) -> None:
    """Cluster a table.

    \b
    kmeans-cli fit iris.csv -k 3 -o labels.csv
    """
    _check_fit_usage(given)
    from kmeans_gui.cli.fitting import fit_file

    carry_out(partial(fit_file, given))


@kmeans_cli.command(cls=options.SectionedCommand)
@click.argument("file")
@options.as_json
@options.reading
def inspect(**given: Any) -> None:
    """Show how a table is read, and what each column would be used for."""
    from kmeans_gui.cli.inspecting import inspect_file

    carry_out(partial(inspect_file, given))


@kmeans_cli.command(cls=options.SectionedCommand)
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
@options.selection
@options.engine
@options.reading
def sweep(**given: Any) -> None:
    """Try a range of k, and suggest one.

    \b
    kmeans-cli sweep iris.csv -k 2..8
    """
    from kmeans_gui.cli.sweeping import sweep_file

    carry_out(partial(sweep_file, given))


@kmeans_cli.command(cls=options.SectionedCommand)
@click.argument("project", type=click.Path(path_type=Path, readable=False), metavar="FILE.kmeans")
@click.argument("file", metavar="NEW_FILE")
@click.option(
    "-o", "--output", type=options.Output(), help="Write every new row with its cluster and distance."
)
@options.as_json
@options.reading
def predict(**given: Any) -> None:
    """Assign new rows to the clusters of a saved project.

    \b
    kmeans-cli predict iris.kmeans new.csv -o labels.csv
    """
    if given["project"].suffix.lower() != SUFFIX and given["file"].lower().endswith(SUFFIX):
        raise click.UsageError("Give the project first, and then the new rows.")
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
