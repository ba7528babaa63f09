"""Whatever the user opens becomes a table with a proposal, or a project."""

from dataclasses import dataclass, replace
from pathlib import Path

from kmeans_gui.errors import DataError, SettingsError
from kmeans_gui.progress import Token
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import read_pasted, read_table
from kmeans_gui.tables.roles import Proposal, propose
from kmeans_gui.tables.samples import Sample
from kmeans_gui.workflow.dataset import Dataset, make_dataset
from kmeans_gui.workflow.project import SUFFIX, Project, load_project
from kmeans_gui.workflow.recipe import Recipe

# A string is pasted text.
Source = Path | Sample | str


@dataclass(frozen=True, eq=False)
class Opened:
    """`dataset` is None where the selection cannot be clustered, and `problem` says why."""

    source: Source
    project: Project
    proposal: Proposal
    dataset: Dataset | None
    problem: str = ""

    @property
    def project_path(self) -> Path | None:
        return _project_path(self.source)


def open_source(source: Source, options: ReadOptions, recipe: Recipe, token: Token | None = None) -> Opened:
    """A plain table takes on the settings of `recipe`, but not its start, which was for other data."""
    if path := _project_path(source):
        project = load_project(path, token)
        proposal = propose(project.table)
    else:
        settings = recipe.settings
        if isinstance(source, Sample):
            table, settings = source.load(), replace(settings, n_clusters=source.n_clusters)
        elif isinstance(source, Path):
            table = read_table(source, options, token)
        else:
            table = read_pasted(source, options)
        proposal = propose(table)
        project = Project(table, proposal.selection, Recipe(settings), result=None, view={})
    if project.result and project.result.prepared.selection == project.selection:
        return Opened(source, project, proposal, project.result.dataset)
    try:
        return Opened(source, project, proposal, make_dataset(project.table, project.selection, token))
    except (DataError, SettingsError) as problem:
        return Opened(source, project, proposal, None, str(problem))


def _project_path(source: Source) -> Path | None:
    return source if isinstance(source, Path) and source.suffix.lower() == SUFFIX else None
