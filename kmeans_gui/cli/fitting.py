"""`kmeans-cli fit`, up to the fit: check the outputs, read the table, and settle the recipe."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kmeans_gui.cli.inputs import Given, choose_columns, from_options, open_table
from kmeans_gui.cli.targets import check_targets
from kmeans_gui.cli.waiting import Answer, Progress, in_background
from kmeans_gui.core.settings import Settings
from kmeans_gui.errors import SettingsError
from kmeans_gui.tables.export import check_fits
from kmeans_gui.tables.prepare import Prepared
from kmeans_gui.workflow.dataset import make_dataset
from kmeans_gui.workflow.given_starts import read_centers, start_labels
from kmeans_gui.workflow.project import SUFFIX
from kmeans_gui.workflow.recipe import Recipe

_SLOW_BYTES = 10 * 2**20


def fit_file(given: Given, progress: Progress) -> Answer:
    settings = from_options(Settings, given)
    _check_outputs(given)
    engine = in_background(_load_engine) if _is_slow_to_read(given["file"]) else None
    table = open_table(given, progress)
    if given["output"]:
        check_fits(table, given["output"])
    progress.begin("Preparing the columns")
    dataset = make_dataset(table, choose_columns(table, given), progress)
    recipe = _recipe(settings, given, dataset.prepared)
    if engine:
        engine.result()
    # Imported last, so that neither reading nor a refusal waits for numba.
    from kmeans_gui.cli.fit_outputs import fit_and_write

    return fit_and_write(dataset, recipe, given, progress)


def _is_slow_to_read(file: str) -> bool:
    """A project is left out because it imports the engine itself, which two threads must not do at once."""
    with suppress(OSError):
        return Path(file).stat().st_size > _SLOW_BYTES and Path(file).suffix.lower() != SUFFIX
    return False


def _load_engine() -> None:
    from kmeans_gui.core.engine import warm_up

    warm_up()


def _check_outputs(given: Given) -> None:
    targets = {"-o": "output", "--centers-out": "centers_out", "--save": "save", "--report": "report"}
    inputs = given["file"], given["start_labels"], given["start_centers"]
    check_targets({option: given[key] for option, key in targets.items()}, *inputs)


def _recipe(settings: Settings, given: Given, prepared: Prepared) -> Recipe:
    """Without -k, a start of the user's own sets the number of clusters."""
    centers, labels, k = given["start_centers"], given["start_labels"], given["n_clusters"]
    if centers is not None:
        centers = read_centers(centers, prepared.encoding.names)
        k = k or len(centers)
    elif labels is not None:
        if all(column.name != labels for column in prepared.table.columns) and os.path.isfile(labels):  # noqa: PTH113
            labels = str(Path(labels).resolve())  # A saved project may be opened from another folder.
        k = k or int(start_labels(labels, prepared).max()) + 1
    for number, _name in given["names"]:
        if number > k:
            raise SettingsError(f"There is no cluster {number} to name. The clusters are 1 to {k}.")
    return Recipe(replace(settings, n_clusters=k), centers, labels)
