"""How a table's columns become the matrix that is clustered, kept so that new rows are treated the same."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kmeans_gui import limits
from kmeans_gui.errors import DataError
from kmeans_gui.progress import Token
from kmeans_gui.tables.table import Table
from kmeans_gui.tables.wording import listed, quoted

_BLOCK_CELLS = 2**17


@dataclass(frozen=True, eq=False)
class Encoding:
    """One entry for each column of the matrix: matrix = (value - offset) / spread."""

    names: tuple[str, ...]
    sources: tuple[str, ...]  # the table's column
    categories: tuple[str | None, ...]  # the value that a one-hot column stands for
    scale: str
    offset: np.ndarray
    spread: np.ndarray
    fill: np.ndarray | None  # what stands in for a missing cell; None leaves its row out

    @property
    def is_share(self) -> np.ndarray:
        return np.array([category is not None for category in self.categories])

    def to_units(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(points) * self.spread + self.offset

    def from_units(self, points: np.ndarray) -> np.ndarray:
        return (np.asarray(points) - self.offset) / self.spread

    def encode(self, table: Table, token: Token | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The matrix for a table's rows, and the row of the table that each of its rows comes from."""
        pairs = zip(self.sources, self.categories, strict=True)
        features = Features(table, {source: category is not None for source, category in pairs}, token)
        rows = features.usable_rows(fills=self.fill is not None)
        return self.matrix(features, rows, token), rows

    def matrix(self, features: "Features", rows: np.ndarray, token: Token | None) -> np.ndarray:
        limits.require_memory(8 * len(rows) * len(self.names), f"Preparing {features.table.name}")
        matrix = np.empty((len(rows), len(self.names)))
        # A block is gathered column by column and turned over while it is still in the cache.
        step = max(_BLOCK_CELLS // len(self.names), 2048)
        buffer = np.empty((len(self.names), min(step, len(rows))))
        for start in range(0, len(rows), step):
            if token:
                token.advance(start / len(rows))
            part = rows[start : start + step]
            taken = slice(part[0], part[-1] + 1) if part[-1] - part[0] < len(part) else part
            block = buffer[:, : len(part)]
            for out, source, category in zip(block, self.sources, self.categories, strict=True):
                out[:] = features.values(source, category, taken)
            if self.fill is not None:
                np.copyto(block, self.fill[:, None], where=np.isnan(block))
            if self.scale != "none":
                block -= self.offset[:, None]
                block /= self.spread[:, None]
            matrix[start : start + step] = block.T
        return matrix

    def to_json(self) -> dict[str, Any]:
        return {
            "names": list(self.names),
            "sources": list(self.sources),
            "categories": list(self.categories),
            "scale": self.scale,
            "offset": self.offset.tolist(),
            "spread": self.spread.tolist(),
            "fill": None if self.fill is None else self.fill.tolist(),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Encoding":
        try:
            names, sources = (tuple(map(str, saved[key])) for key in ("names", "sources"))
            categories = tuple(None if value is None else str(value) for value in saved["categories"])
            offset, spread = (np.array(saved[key], float) for key in ("offset", "spread"))
            fill = None if saved["fill"] is None else np.array(saved["fill"], float)
            figures = np.stack([offset, spread, offset if fill is None else fill])
            is_sound = figures.shape == (3, len(names)) and np.isfinite(figures).all() and (spread > 0).all()
            if not is_sound or not 0 < len(names) == len(sources) == len(categories):
                raise ValueError("its parts disagree")
            return cls(names, sources, categories, str(saved["scale"]), offset, spread, fill)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise DataError("The saved scaling is damaged. Open the table and cluster it again.") from error


class Features:
    """The chosen columns of a table, as numbers or as categories."""

    def __init__(self, table: Table, is_category: dict[str, bool], token: Token | None) -> None:
        self.table = table
        self.numbers = {name: table.numbers(name) for name, wanted in is_category.items() if not wanted}
        self.codes: dict[str, np.ndarray] = {}
        self.classes: dict[str, dict[str, int]] = {}
        for name, wanted in is_category.items():
            column = table.column(name)
            if wanted:
                classes, self.codes[name] = table.categories(name, token)
                self.classes[name] = {value: code for code, value in enumerate(classes)}
            elif not column.is_numeric and column.missing < table.n_rows:
                raise DataError(
                    f"Column {quoted(name)} of {table.name} holds text, not numbers. Correct its cells."
                )

    def values(self, name: str, category: str | None, rows: np.ndarray | slice) -> np.ndarray:
        """One column of the matrix before scaling, NaN where the cell is missing."""
        if category is None:
            return self.numbers[name][rows]
        codes = self.codes[name][rows]
        return np.where(codes < 0, np.nan, codes == self.classes[name].get(category, -2))

    def usable_rows(self, fills: bool) -> np.ndarray:
        """The rows with every cell or, if missing cells are to be filled, with any."""
        columns = [self.table.column(name) for name in (*self.numbers, *self.codes)]
        gappy = sorted((column for column in columns if column.missing), key=lambda column: -column.missing)
        if not gappy or (fills and len(gappy) < len(columns)):
            return np.arange(self.table.n_rows)
        lost = np.full(self.table.n_rows, fills)
        for column in gappy:
            gaps = (
                self.codes[column.name] < 0
                if column.name in self.codes
                else np.isnan(self.numbers[column.name])
            )
            lost = lost & gaps if fills else lost | gaps
        if lost.all():
            raise DataError(
                f"Every row of {self.table.name} has a missing cell, most often in "
                f"{listed(quoted(column.name) for column in gappy)}. "
                "Leave those columns out, or fill missing cells with the median."
            )
        return np.flatnonzero(~lost)
