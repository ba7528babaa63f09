"""A project: the table, the user's choices and the result, kept in one file.

The reader and the writer are imported on use, so that the window can know of projects at no cost.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathlib import Path

    from kmeans_gui.progress import Token
    from kmeans_gui.tables.options import Selection
    from kmeans_gui.tables.table import Table
    from kmeans_gui.workflow.prediction import Prediction
    from kmeans_gui.workflow.recipe import Recipe
    from kmeans_gui.workflow.result import Result

SUFFIX = ".kmeans"
FORMAT = "kmeans-studio-project"
VERSION = 1


@dataclass(frozen=True, eq=False)
class Project:
    """`result` has a selection and a recipe of its own, which differ when it is out of date."""

    table: Table
    selection: Selection
    recipe: Recipe
    result: Result | None
    view: dict[str, Any]  # the window's own JSON
    prediction: Prediction | None = None


def save_project(project: Project, path: Path, token: Token | None = None) -> None:
    from kmeans_gui.workflow.project.writing import write_project

    write_project(project, path, token)


def load_project(path: Path, token: Token | None = None) -> Project:
    """The result comes back with its names and scores."""
    from kmeans_gui.workflow.project.reading import opened

    with opened(path, token) as stored:
        return stored.project()
