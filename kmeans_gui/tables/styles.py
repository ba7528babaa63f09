"""Tells from a sample of cells which columns may hold numbers, and how they write them.

Above all that is the decimal mark, which decides whether 1,234 is about one or about a thousand.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from kmeans_gui.errors import ReadError
from kmeans_gui.tables.grid import Grid
from kmeans_gui.tables.notation import CURRENCY, NUMBER, SYMBOLS, lacks_number
from kmeans_gui.tables.parsing import Style
from kmeans_gui.tables.wording import quoted


class _Votes(NamedTuple):
    """How many of a column's cells are of each kind."""

    point: int  # a number only if the decimal mark is a point: 2.5 or 1,234,567
    comma: int
    unsure_point: int  # 1.234
    unsure_comma: int  # 1,234
    bare: int  # 12
    words: int
    symbols: int  # numbers with a currency, a percent sign or spaces around them

    @property
    def numbers(self) -> int:
        return self.point + self.comma + self.unsure_point + self.unsure_comma + self.bare

    @property
    def proven(self) -> str | None:
        """The mark that the cells prove. One slip among many cells such as 1.234 proves nothing."""
        if self.point > self.comma and 20 * self.point >= self.unsure_comma:
            return "."
        return "," if self.comma > self.point and 20 * self.comma >= self.unsure_point else None

    @property
    def unsure(self) -> str | None:
        """The sign in cells that could be read either way."""
        if self.numbers <= self.words or not self.unsure_point + self.unsure_comma:
            return None
        return "," if self.unsure_comma > self.unsure_point else "."


def find_styles(
    seen: dict[int, pl.Series], names: list[str], grid: Grid
) -> tuple[dict[int, Style], tuple[str, ...]]:
    """The style of each column that may hold numbers, and a note if a mark was a matter of convention."""
    votes = dict(zip(seen, _count_votes(list(seen.values())), strict=True)) if seen else {}
    proofs = Counter(vote.proven for vote in votes.values() if vote.numbers > vote.words)
    of_file = None if proofs["."] == proofs[","] else max(".,", key=proofs.__getitem__)
    styles, notes = {}, []
    for index, vote in votes.items():
        is_text = 2 * vote.numbers < vote.words >= 3 if grid.marks is None else index not in grid.marks
        if is_text:
            continue
        mark = (grid.marks or {}).get(index) or grid.options.decimal or vote.proven or of_file
        if mark is None and vote.unsure:
            mark = _by_convention(names[index], vote.unsure, grid.options.separator, has_bare=vote.bare > 0)
            if vote.unsure == "," or grid.options.separator == ";":
                notes.append(_note(names[index], vote.unsure, mark))
        styles[index] = Style(mark or ".", 2 * vote.bare >= vote.numbers, 2 * vote.symbols > vote.numbers)
    return styles, tuple(notes[:1])


def _by_convention(name: str, sign: str, separator: str | None, has_bare: bool) -> str:
    """The mark for a column of cells such as 1,234, in a file where no cell shows which it is."""
    if separator == "," or (sign == "." and separator != ";"):
        return "."
    # Three decimals in every cell are a fixed format; beside whole numbers they may as well be thousands.
    if separator == ";" and not has_bare:
        return sign
    raise ReadError(
        f"Numbers such as 1{sign}234 in column {quoted(name)} could mean 1234, or a little over 1.\n"
        "Set the decimal mark in the import options."
    )


def _note(name: str, sign: str, mark: str) -> str:
    return (
        f"In {quoted(name)}, 1{sign}234 is read as {'a little over 1' if sign == mark else '1234'}. "
        "If that is wrong, set the decimal mark in the import options."
    )


def _count_votes(columns: list[pl.Series]) -> list[_Votes]:
    """All columns are looked at as one, so that a wide table costs no more than a tall one."""
    cells = pl.concat(columns, rechunk=True).fill_null("")
    has_point, has_comma = (cells.str.contains(sign, literal=True).to_numpy() for sign in ".,")
    is_plain = cells.cast(pl.Float64, strict=False).is_finite().fill_null(False).to_numpy()
    by_point, by_comma = is_plain.copy(), is_plain & ~has_point
    by_comma |= cells.str.contains(r"^[+\-]?[1-9][0-9]{0,2}\.[0-9]{3}$").to_numpy()
    is_money, has_symbol = np.zeros((2, len(cells)), bool)
    # Compiling the full patterns takes longer than reading a small file, so they are spared if possible.
    if (rest := ~is_plain & cells.str.contains("[0-9]").to_numpy()).any():
        patterns = NUMBER["."], NUMBER[","], CURRENCY, f"[{SYMBOLS}]|^ | $"
        by_point[rest], by_comma[rest], is_money[rest], has_symbol[rest] = (
            cells.filter(rest).str.contains(pattern).to_numpy() for pattern in patterns
        )
    either = by_point & by_comma
    kinds = (
        # Money has no third decimal.
        (by_point & ~by_comma) | (either & is_money & has_comma),
        (by_comma & ~by_point) | (either & is_money & has_point),
        either & has_point & ~is_money,
        either & has_comma & ~is_money,
        either & ~has_point & ~has_comma,
        ~by_point & ~by_comma & ~cells.to_frame().select(lacks_number(pl.first())).to_series().to_numpy(),
        has_symbol,
    )
    column = np.repeat(np.arange(len(columns)), [len(cells) for cells in columns])
    return list(map(_Votes, *(np.bincount(column[kind], minlength=len(columns)).tolist() for kind in kinds)))
