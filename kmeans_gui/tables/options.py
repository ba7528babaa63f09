"""What a user can choose about reading a table and about the part of it that is clustered."""

from dataclasses import dataclass

from kmeans_gui.errors import SettingsError

SCALES = ("auto", "none", "standard", "minmax")
MISSING = ("skip", "median")
BLANKS = " "

WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
EXTENSIONS = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".tab", ".arff", ".gz"),
    *WORKBOOK_EXTENSIONS,
    *(".parquet", ".npy"),
)


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: find out."""

    sheet: str | None = None
    separator: str | None = None  # BLANKS stands for runs of spaces and tabs
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip_rows: int | None = None  # rows above the header, or above the data if there is no header

    def __post_init__(self) -> None:
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise SettingsError(
                f"{mark!r} cannot separate cells. Give one character, such as , or ; or a tab."
            )
        if self.decimal not in (None, ".", ","):
            raise SettingsError(f"{self.decimal!r} is not a decimal mark. Give a point or a comma.")
        if (self.skip_rows or 0) < 0:
            raise SettingsError("The number of rows to skip cannot be negative.")


@dataclass(frozen=True)
class Selection:
    """Which columns are clustered, which one the result is compared with, and how they are prepared."""

    features: tuple[str, ...]
    reference: str | None = None
    scale: str = "auto"
    missing: str = "skip"

    def __post_init__(self) -> None:
        if self.scale not in SCALES:
            raise SettingsError(f"Unknown scaling {self.scale!r}. Choose one of: {', '.join(SCALES)}.")
        if self.missing not in MISSING:
            raise SettingsError(
                f"Unknown rule for missing cells {self.missing!r}. Choose {' or '.join(MISSING)}."
            )
