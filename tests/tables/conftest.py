import pytest

from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it."""

    def save_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return save_and_read


@pytest.fixture(scope="session")
def cells():
    """A table as written: its column names, then its rows."""

    def of(table):
        names = [column.name for column in table.columns]
        return [names, *map(list, zip(*map(table.text, names), strict=True))]

    return of
