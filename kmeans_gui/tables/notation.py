"""How people write numbers and missing values in cells.

The patterns are valid both in Python's `re`, for the few rows that settle a file's layout, and in polars,
for whole columns.
"""

import re

import numpy as np
import polars as pl

# Missing in any column. In a column of text, "none" or "-" may well be a category.
ABSENT = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N")
_ABSENT_NUMBER = ("none", "nil", "missing", "n.a.", "n.a", "n.d.", "nd", "-nan", "--", "..", "...", *"-–—.:")
NO_NUMBER = frozenset(marker.lower() for marker in ABSENT + _ABSENT_NUMBER)

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿₴₦₱¢]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?)"
)
SYMBOLS = "$€£¥%"  # the commonest
_MINUS = r"[\-−–]"
_SIGN = r"[+\-−–]"
_GAP = "[ \u00a0\u202f\u2009'’]"
_EXPONENT = rf"(?:[eE]{_SIGN}?[0-9]+)?"


def _digits(mark: str) -> str:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    western = rf"[1-9][0-9]{{0,2}}(?:(?:{group}|{_GAP})[0-9]{{3}})+"
    indian = rf"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    return rf"(?:(?:{western}|{indian}|[0-9]+)(?:{point}[0-9]*)?|{point}[0-9]+){_EXPONENT}"


def _number(digits: str) -> str:
    """`digits` with what may be around them: sign, currency, percent sign, an accountant's brackets."""
    before, after = rf"(?:{CURRENCY}\s*)?", rf"(?:\s*(?:{CURRENCY}|[%‰°]))?"
    signed = rf"(?:{_SIGN} ?{before}|{before}{_SIGN}?){digits}{after}"
    return rf"^\s*(?:{signed}|{before}\(\s*{before}{digits}{after}\s*\){after}|{digits}-)\s*$"


NUMBER = {mark: _number(_digits(mark)) for mark in ".,"}
ANY_NUMBER = _number(f"(?:{_digits('.')}|{_digits(',')})")
DATE = (
    r"^\s*(?:[0-9]{4}[\-/][0-9]{1,2}(?:[\-/][0-9]{1,2})?|[0-9]{1,4}[\-/.][0-9]{1,2}[\-/.][0-9]{2,4}"
    r"|[0-9]{1,2}:[0-9]{2}|[0-9]{1,2}[\- ][A-Za-z]{3,9}[\- ,]+[0-9]{2,4}|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4})"
    r"(?:$|[ T:])"
)

_any_number = re.compile(ANY_NUMBER)
_LONGEST_NUMBER = 400


def is_number(cell: str) -> bool:
    return len(cell) < _LONGEST_NUMBER and _any_number.match(cell) is not None


def is_word(cell: str) -> bool:
    """Whether a cell holds something that is neither a number nor a mark for a missing one."""
    return cell.strip().lower() not in NO_NUMBER and not is_number(cell)


def lacks_number(cells: pl.Expr) -> pl.Expr:
    return cells.str.strip_chars().str.to_lowercase().is_in(list(NO_NUMBER)).fill_null(True)


def is_absent(cells: pl.Expr) -> pl.Expr:
    return cells.str.strip_chars().is_in(ABSENT).fill_null(True)


def has_codes(frame: pl.DataFrame) -> np.ndarray:
    """For each column, whether some digits would not survive as a number: 007, or more than Excel keeps."""
    # All columns are searched as one, so that a wide table costs no more than a tall one.
    cells = pl.concat(frame.get_columns(), rechunk=True)
    suspects = (((cells < "1") & (cells != "0")) | (cells.str.len_bytes() > 15)).arg_true()
    codes = suspects.filter(cells.gather(suspects).str.contains(r"^\s*(?:0[0-9]+|[0-9]{16,})\s*$"))
    return np.bincount(codes.to_numpy() // max(frame.height, 1), minlength=frame.width) > 0


def plain_numbers(frame: pl.DataFrame, mark: str, has_symbols: bool) -> pl.DataFrame:
    """The quick reading, of numbers without thousands separators. Null for every other cell."""
    cells = pl.all().str.strip_chars(SYMBOLS + " ") if has_symbols else pl.all()
    if mark == ",":
        # A point is then no decimal mark, and must not be read as one. Searching joined cells is quicker.
        if any(frame.select(pl.all().str.join().str.contains(".", literal=True)).row(0)):
            cells = cells.str.replace(".", "_", literal=True)
        cells = cells.str.replace_all(",", ".", literal=True)
    return frame.select(cells.cast(pl.Float64, strict=False))


def dressed_numbers(cells: pl.Series, mark: str) -> pl.Series:
    """The full reading, of numbers in any dress. Null for every other cell."""
    cell = pl.first()
    bare = cell.str.replace_all(rf"{CURRENCY}|[^0-9eE+\-−–({mark}]", "")
    size = bare.str.strip_chars("+-−–(").str.replace_all("[−–]", "-").str.replace(",", ".", literal=True)
    sign = pl.when(bare.str.contains(rf"^(?:\(|{_MINUS})|-$")).then(-1.0).otherwise(1.0)
    number = pl.when(cell.str.contains(NUMBER[mark])).then(sign * size.cast(pl.Float64, strict=False))
    return cells.to_frame().lazy().select(number).collect().to_series()
