"""Keeps a table inside a project file, so that it reopens the same without its source."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, BinaryIO, get_args, get_type_hints

from kmeans_gui.limits import require_memory
from kmeans_gui.progress import Token
from kmeans_gui.tables.building import build_table
from kmeans_gui.tables.grid import Declared
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import damage_reported
from kmeans_gui.tables.table import Table
from kmeans_gui.tables.typed import read_parquet
from kmeans_gui.tables.writing import save_parquet

# As text, and packed once more.
_BYTES_A_CELL = 32


def dump_table(table: Table, file: BinaryIO, token: Token | None = None) -> dict[str, Any]:
    """Write the cells to `file` as Parquet, and return the rest in a form fit for JSON."""
    require_memory(_BYTES_A_CELL * table.n_rows * len(table.columns), f"Saving {table.name}")
    save_parquet(list(table.cells.map(lambda _, frame: frame, token)), file, token)
    return {
        "name": table.name,
        "options": asdict(table.options),
        "sheets": list(table.sheets),
        "notes": list(table.notes),
        "columns": [
            {"name": column.written_name, "declared": column.declared, "decimal": _mark(table, index)}
            for index, column in enumerate(table.columns)
        ],
    }


def _mark(table: Table, index: int) -> str | None:
    return table.parsed[index].mark if index in table.parsed else None


def load_table(
    description: dict[str, Any], data: bytes, token: Token | None = None, source: Path | None = None
) -> Table:
    """`source` is the file that the data came out of, which no export may then overwrite."""
    with damage_reported("The project's table", "it was saved"):
        name, columns = str(description["name"]), description["columns"]
        _check(description["options"], columns)
        grid = read_parquet(name, data, token)
        grid = replace(
            grid,
            names=[str(column["name"]) for column, _ in zip(columns, grid.names, strict=True)],
            options=ReadOptions(**description["options"]),
            sheets=tuple(map(str, description["sheets"])),
            declared={
                index: column["declared"] for index, column in enumerate(columns) if column["declared"]
            },
            marks={index: column["decimal"] for index, column in enumerate(columns) if column["decimal"]},
        )
        return replace(build_table(name, source, grid, token), notes=tuple(map(str, description["notes"])))


def _check(options: dict[str, Any], columns: list[dict[str, Any]]) -> None:
    types = get_type_hints(ReadOptions)
    if not all(isinstance(value, types[key]) for key, value in options.items()):
        raise TypeError("an import option has the wrong type")
    for column in columns:
        if column["declared"] not in (None, *get_args(Declared)) or column["decimal"] not in (None, ".", ","):
            raise ValueError("a column is described wrongly")
