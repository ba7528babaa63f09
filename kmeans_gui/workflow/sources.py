"""The text that names a table on a command line: a file, a project, or a built-in sample."""

from pathlib import Path

from kmeans_gui.errors import FileError
from kmeans_gui.progress import Token
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import read_table
from kmeans_gui.tables.samples import GENERATED, REAL
from kmeans_gui.tables.table import Table
from kmeans_gui.workflow.project import SUFFIX

_PREFIX = "sample:"
SAMPLES = {_PREFIX + sample.key.replace("_", "-"): sample for sample in (*REAL, *GENERATED)}


def named_table(source: str, options: ReadOptions, token: Token | None = None) -> Table:
    path = Path(source)
    if source.startswith(_PREFIX) and not path.exists():
        if source.lower() not in SAMPLES:
            raise FileError(f"There is no {source}. The samples are {', '.join(SAMPLES)}.")
        return SAMPLES[source.lower()].load()
    if path.suffix.lower() != SUFFIX:
        return read_table(path, options, token)
    # This imports numba, which a plain table can do without.
    from kmeans_gui.workflow.project.reading import opened

    with opened(path, token) as stored:
        return stored.table()


def sample_name(table: Table) -> str | None:
    for name, sample in SAMPLES.items():
        if table.source == sample.path and (table.source or table.name == sample.title):
            return name
    return None
