"""Settles each column's decimal mark, which decides whether 1,234 is about one or about a thousand."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_gui.errors import ReadError
from kmeans_gui.tables.notation import MONEY, NUMBER, lacks_number
from kmeans_gui.tables.wording import quoted


@dataclass(frozen=True, eq=False)
class Votes:
    """For each column, how many of the cells looked at are of each kind."""

    point: np.ndarray  # a number only if the decimal mark is a point: 2.5 or 1,234,567
    comma: np.ndarray
    unsure_point: np.ndarray  # 1.234
    unsure_comma: np.ndarray  # 1,234
    bare: np.ndarray  # 12
    words: np.ndarray

    @property
    def numbers(self) -> np.ndarray:
        return self.point + self.comma + self.unsure_point + self.unsure_comma + self.bare


def count_votes(columns: list[pl.Series]) -> Votes:
    """All columns are looked at as one, so that a wide table costs no more than a tall one."""
    cell = pl.col("cell")
    is_plain = cell.cast(pl.Float64, strict=False).is_finite().fill_null(False)
    flat = pl.DataFrame({"cell": pl.concat(columns)})
    has_point, has_comma, plain = flat.select(
        point=cell.str.contains(".", literal=True), comma=cell.str.contains(",", literal=True), plain=is_plain
    ).fill_null(False).to_numpy().T  # fmt: skip
    # Compiling the full patterns takes longer than reading a small file, so they only see cells that need them.
    doubtful = (
        ~plain | flat["cell"].str.contains(r"^[+\-]?[1-9][0-9]{0,2}\.[0-9]{3}$").fill_null(False).to_numpy()
    )
    doubtful &= flat["cell"].str.contains("[0-9]").fill_null(False).to_numpy()
    by_point, by_comma, is_money = plain.copy(), plain & ~has_point, np.zeros_like(plain)
    if doubtful.any():
        rest = flat["cell"].filter(doubtful)
        by_point[doubtful], by_comma[doubtful], is_money[doubtful] = (
            rest.str.contains(pattern).to_numpy() for pattern in (NUMBER["."], NUMBER[","], MONEY)
        )
    either = by_point & by_comma
    kinds = (
        # Money has no third decimal.
        (by_point & ~by_comma) | (either & is_money & has_comma),
        (by_comma & ~by_point) | (either & is_money & has_point & ~has_comma),
        either & has_point & ~is_money,
        either & has_comma & ~is_money,
        either & ~has_point & ~has_comma,
        ~by_point & ~by_comma & ~flat.select(lacks_number(cell)).to_series().to_numpy(),
    )
    column = np.repeat(np.arange(len(columns)), [len(cells) for cells in columns])
    return Votes(*(np.bincount(column[kind], minlength=len(columns)) for kind in kinds))


def choose_marks(votes: Votes, names: list[str], separator: str | None) -> tuple[list[str], list[str]]:
    """The mark of each column, and notes on those where it was a matter of convention."""
    is_numeric = votes.numbers > votes.words
    points, commas = (
        np.count_nonzero(is_numeric & side) for side in (votes.point > votes.comma, votes.comma > votes.point)
    )
    of_file = None if points == commas else "." if points > commas else ","
    marks, unsure = [], []
    for index, name in enumerate(names):
        sign = "," if votes.unsure_comma[index] > votes.unsure_point[index] else "."
        is_unsure = is_numeric[index] and votes.unsure_comma[index] + votes.unsure_point[index] > 0
        point, comma = votes.point[index], votes.comma[index]
        if point != comma:
            # One slip of the finger among many cells such as 1.234 does not make them thousands.
            is_slip = (
                max(point, comma) * 20 < (votes.unsure_point if comma > point else votes.unsure_comma)[index]
            )
            marks.append(of_file or sign if is_slip and sign == "." else "." if point > comma else ",")
        elif is_unsure and sign == "." and separator is None:
            marks.append(".")  # a workbook's own numbers
        elif of_file or not is_unsure:
            marks.append(of_file or ".")
        else:
            marks.append(_by_convention(name, sign, separator, has_bare=votes.bare[index] > 0))
            if sign == "," or separator == ";":
                unsure.append((name, sign, marks[-1]))
    notes = [
        f"In {quoted(name)}, 1{sign}234 is read as {'1.234' if sign == mark else '1234'}. "
        "If that is wrong, set the decimal mark in the import options."
        for name, sign, mark in unsure[:1]
    ]
    return marks, notes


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
