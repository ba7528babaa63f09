"""Reads a project file, checking all of it before anything is computed from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from kmeans_gui.core.settings import METRICS, STARTS, Settings
from kmeans_gui.errors import DataError, FileError, SettingsError
from kmeans_gui.limits import MAX_CLUSTERS
from kmeans_gui.progress import Token
from kmeans_gui.tables.encoding import Encoding
from kmeans_gui.tables.options import MISSING, SCALES, Selection
from kmeans_gui.tables.parsing import LARGEST
from kmeans_gui.tables.prepare import Prepared, prepare
from kmeans_gui.tables.storage import load_table
from kmeans_gui.tables.table import Table
from kmeans_gui.workflow.clustering import scored
from kmeans_gui.workflow.dataset import with_projection
from kmeans_gui.workflow.prediction import predict
from kmeans_gui.workflow.project import FORMAT, VERSION, Project
from kmeans_gui.workflow.project.archive import Damaged, Reader, is_sane, reading, require
from kmeans_gui.workflow.project.fields import Fields, checked
from kmeans_gui.workflow.project.fit import FitReader
from kmeans_gui.workflow.recipe import Centers, Recipe
from kmeans_gui.workflow.result import Result


class StoredProject:
    """An open project file. Only the parts that are asked for are read."""

    def __init__(self, archive: Reader, contents: Fields) -> None:
        self._archive, self._contents, self._token = archive, contents, archive.token

    def table(self, key: str = "table") -> Table:
        description, data = self._contents.get(key, dict), self._archive.data(f"{key}.parquet")
        return load_table(description, data, self._token, source=self._archive.path.absolute())

    def result(self, table: Table) -> Result | None:
        """Without its scores."""
        if not self._contents.has("result"):
            return None
        stored = self._contents.part("result")
        prepared, recipe = self._prepared(stored, table), _recipe(stored.part("recipe"))
        names = stored.several("names", str, recipe.settings.n_clusters)
        fit = FitReader(self._archive, stored.part("fit"), prepared.matrix, len(names)).read()
        return Result(with_projection(prepared, self._token), recipe, fit, names)

    def project(self) -> Project:
        contents, table = self._contents, self.table()
        selection, recipe = _selection(contents.part("selection"), table), _recipe(contents.part("recipe"))
        view, result, prediction = contents.get("view", dict), self.result(table), None
        if result and contents.has("new_rows"):
            prediction = predict(result, self.table("new_rows"), self._token)
        return Project(table, selection, recipe, result and scored(result, self._token), view, prediction)

    def _prepared(self, stored: Fields, table: Table) -> Prepared:
        selection = _selection(stored.part("selection"), table)
        encoding = Encoding.from_json(stored.get("encoding", dict))
        kinds = set(zip(encoding.sources, encoding.is_share.tolist(), strict=True))
        is_matching = (
            sorted(name for name, _ in kinds) == sorted(set(selection.features))
            and encoding.scale in SCALES[1:]
        )
        require(
            is_matching and is_sane(np.stack([encoding.offset, encoding.spread]), 2 * LARGEST),
            "the scaling is wrong",
        )
        with np.errstate(over="ignore"):
            prepared = prepare(table, selection, self._token, encoding)
        require(is_sane(prepared.matrix), "the scaling is wrong")
        return replace(prepared, scale_reason=stored.get("scale_reason", str))


@contextmanager
def opened(path: Path, token: Token | None = None) -> Iterator[StoredProject]:
    try:
        with reading(path, token) as archive:
            contents = Fields(archive.json("project.json"), "project.json")
            require(contents.values.get("format") == FORMAT, "it holds something else")
            if (version := contents.integer("version", 1)) > VERSION:
                raise FileError(
                    f"{path.name} was saved by a newer K-Means Studio, in format {version}; "
                    f"this one reads up to format {VERSION}. Update the program to open it."
                )
            yield StoredProject(archive, contents)
    except (Damaged, DataError, SettingsError) as error:
        # The advice that tables and settings give is of no use against damage.
        cause = error if isinstance(error, Damaged) else "its table or settings make no sense"
        raise FileError(
            f"{path.name} is damaged, or is not a K-Means Studio project: {cause}. "
            "Open another copy, or the table that it was made from."
        ) from error


def _selection(stored: Fields, table: Table) -> Selection:
    features, reference = stored.several("features", str), stored.optional("reference", str)
    known = {None, *(column.name for column in table.columns)}
    require(known >= {*features, reference}, "a chosen column is not in the table")
    return Selection(features, reference, stored.choice("scale", SCALES), stored.choice("missing", MISSING))


def _recipe(stored: Fields) -> Recipe:
    settings = Settings(
        n_clusters=stored.integer("clusters", 1, MAX_CLUSTERS),
        metric=stored.choice("metric", METRICS),
        init=stored.choice("init", STARTS),
        n_init=stored.integer("starts", 1) if stored.has("starts") else "auto",
        max_iter=stored.integer("max_iter", 1),
        tol=stored.get("tol", float),
        refine=stored.get("refine", bool) if stored.has("refine") else "auto",
        seed=stored.get("seed", int),
        n_threads=stored.optional("threads", int),
    )
    centers = _centers(stored) if stored.has("start_centers") else None
    return Recipe(settings, centers, stored.optional("start_labels", str))


def _centers(stored: Fields) -> Centers:
    rows = stored.several("start_centers", list)
    centers = tuple(tuple(checked(value, float, "start_centers") for value in row) for row in rows)
    require(
        len(set(map(len, centers))) <= 1 and is_sane(np.array(centers), LARGEST),
        "the starting centres are wrong",
    )
    return centers
