"""Results to test with."""

from dataclasses import replace

import numpy as np

from kmeans_gui.core.settings import Settings
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import table_from_columns
from kmeans_gui.tables.roles import propose
from kmeans_gui.workflow.clustering import cluster, scored
from kmeans_gui.workflow.dataset import make_dataset
from kmeans_gui.workflow.project import Project
from kmeans_gui.workflow.recipe import Recipe
from kmeans_gui.workflow.sources import named_table


def sample(name):
    return named_table(f"sample:{name}", ReadOptions())


def noise(n_rows):
    columns = dict(zip("ab", np.random.default_rng(0).normal(size=(2, n_rows)), strict=True))
    return table_from_columns("noise", columns)


def result_of(table, k=3, choose=None, centers=None, labels=None, **settings):
    """`choose` overrules fields of the proposed selection."""
    dataset = make_dataset(table, replace(propose(table).selection, **(choose or {})))
    return scored(cluster(dataset, Recipe(Settings(k, **settings), centers, labels)))


def project_of(result, **fields):
    prepared = result.prepared
    return replace(Project(prepared.table, prepared.selection, result.recipe, result, view={}), **fields)
