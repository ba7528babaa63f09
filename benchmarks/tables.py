"""Opening and exporting tables, against the bare libraries that do the parsing and writing."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl
import xlsxwriter

from benchmarks.measure import best_seconds, duration, heading, row
from kmeans_gui.tables.export import AddedColumn, export_table
from kmeans_gui.tables.prepare import prepare
from kmeans_gui.tables.reading import read_table
from kmeans_gui.tables.roles import propose


def run(folder: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _against_polars(Path(scratch))
        _other_notations(Path(scratch))
        _workbooks(Path(scratch))
        _other_exports(Path(scratch))


def _numbers(n_rows: int, n_columns: int) -> pl.DataFrame:
    values = np.random.default_rng(0).normal(50, 20, (n_rows, n_columns))
    return pl.DataFrame(values, schema=[f"x{index}" for index in range(n_columns)])


def _customers(n_rows: int) -> pl.DataFrame:
    """Ten columns of the kinds that real tables mix, with quotes and gaps."""
    random = np.random.default_rng(1)
    return _numbers(n_rows, 4).with_columns(
        id=np.arange(n_rows),
        name=pl.format("Customer, no. {}", pl.int_range(n_rows)),
        region=pl.Series(["north", "south", "east", "west"]).gather(random.integers(4, size=n_rows)),
        joined=pl.Series(random.integers(15_000, 20_000, n_rows)).cast(pl.Date),
        visits=random.poisson(9, n_rows),
        income=pl.Series(
            np.where(random.random(n_rows) < 0.02, np.nan, random.lognormal(10, 1, n_rows))
        ).fill_nan(None),
    )


def _open(path: Path) -> object:
    return propose(read_table(path))


def _against_polars(scratch: Path) -> None:
    heading(
        "Opening (roles included) and exporting a CSV file",
        *("Table", "Open", "read_csv", "Ratio", "Prepare", "Export", "write_csv", "Ratio"),
    )
    cases = (
        ("1M × 10, 6 digits", lambda: _numbers(1_000_000, 10), 4),
        ("1M × 10, 17 digits", lambda: _numbers(1_000_000, 10), None),
        ("1M × 10, text, dates and gaps", lambda: _customers(1_000_000), 2),
        ("5,000 × 1,000", lambda: _numbers(5_000, 1_000), 4),
        ("300 × 20,000", lambda: _numbers(300, 20_000), 4),
        ("150 × 4", lambda: _numbers(150, 4), 1),
    )
    for title, make, decimals in cases:
        make().write_csv(scratch / "in.csv", float_precision=decimals)
        row(title, *_open_and_export(scratch / "in.csv", scratch / "out.csv"))


def _open_and_export(source: Path, target: Path) -> list[str]:
    frame, table = pl.read_csv(source), read_table(source)
    selection = propose(table).selection
    rows = prepare(table, selection).rows
    added = [AddedColumn("cluster", rows % 10 + 1)]
    return [
        *_compared(lambda: _open(source), lambda: pl.read_csv(source)),
        duration(best_seconds(lambda: prepare(table, selection))),
        *_compared(lambda: export_table(table, rows, added, target), lambda: frame.write_csv(target)),
    ]


def _other_notations(scratch: Path) -> None:
    heading("Opening 1M × 10 in other notations", "Notation", "Open", "Plain CSV", "Ratio")
    frame, plain, other = _numbers(1_000_000, 10), scratch / "plain.csv", scratch / "other.csv"
    frame.write_csv(plain, float_precision=4)
    text = plain.read_bytes()
    notations = {
        "semicolons and decimal commas": lambda: text.replace(b",", b";").replace(b".", b","),
        "single spaces": lambda: text.replace(b",", b" "),
        "runs of spaces": lambda: text.replace(b",", b"   ").replace(b"\n", b"\n  "),
        "percent signs in every cell": lambda: text.replace(b",", b"%,").replace(b"\n", b"%\n"),
        "ARFF": lambda: _arff_head(frame.columns) + text.partition(b"\n")[2],
        "accents, in Windows-1252": lambda: "größe ".encode("cp1252") + text,
    }
    for title, make in notations.items():
        other.write_bytes(make())
        row(title, *_compared(lambda: _open(other), lambda: _open(plain)))


def _arff_head(names: list[str]) -> bytes:
    return "".join(["@relation r\n", *(f"@attribute {name} real\n" for name in names), "@data\n"]).encode()


def _workbooks(scratch: Path) -> None:
    heading("Opening a workbook of 50,000 × 10", "Sheet", "Open", "fastexcel", "Ratio")
    path = scratch / "book.xlsx"
    sheets = {
        "numbers": (_numbers(50_000, 10), None),
        "text, dates and gaps": (_customers(50_000), None),
        "numbers under a title": (_numbers(50_000, 10), "A survey"),
    }
    for title, (frame, above) in sheets.items():
        top = 2 if above else 0
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write(0, 0, above)
            frame.write_excel(book, sheet, position=(top, 0))
        row(title, *_compared(partial(_open, path), partial(_load_sheet, path, top)))


def _load_sheet(path: Path, header_row: int) -> pl.DataFrame:
    return fastexcel.read_excel(path).load_sheet(0, header_row=header_row).to_polars()


def _other_exports(scratch: Path) -> None:
    heading("Exporting to other formats", "File", "Export", "polars", "Ratio")
    cases = (
        ("xlsx, 20,000 × 10", 20_000, "out.xlsx", pl.DataFrame.write_excel),
        ("Parquet, 1M × 10", 1_000_000, "out.parquet", pl.DataFrame.write_parquet),
    )
    for title, n_rows, name, write in cases:
        _customers(n_rows).write_csv(scratch / "in.csv", float_precision=2)
        table, frame, rows = (
            read_table(scratch / "in.csv"),
            pl.read_csv(scratch / "in.csv"),
            np.arange(n_rows),
        )
        export = partial(export_table, table, rows, [AddedColumn("cluster", rows % 10 + 1)], scratch / name)
        row(title, *_compared(export, partial(write, frame, scratch / name)))


def _compared(ours: Callable[[], object], theirs: Callable[[], object]) -> list[str]:
    """In turns, so that a burst of other load falls on both."""
    our_time, their_time = np.min(
        [(best_seconds(ours, 1), best_seconds(theirs, 1)) for _ in range(5)], axis=0
    )
    return [duration(our_time), duration(their_time), f"{our_time / their_time:.2f}×"]
