"""Damaged files of every format: each is explained or read, and none loses a row in silence.

For a long run: FUZZ_ROUNDS=5000 pytest tests/tables/test_fuzz.py
"""

import gzip
import io
import os
import random
import re
import zipfile
from contextlib import suppress

import numpy as np
import polars as pl
import pytest

from kmeans_gui.errors import StudioError
from kmeans_gui.tables import delimited, splitting
from kmeans_gui.tables.export import AddedColumn, export_table
from kmeans_gui.tables.notation import NUMBER, dressed_numbers, is_number, plain_numbers
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.prepare import prepare
from kmeans_gui.tables.reading import preview, read_pasted, read_table
from kmeans_gui.tables.roles import propose

FIRST = int(os.environ.get("FUZZ_FIRST", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("FUZZ_ROUNDS", "40")))

PIECES = [
    *",;\t| \n\r\"'#%{}?\\.-+e0\0\x1a\ufeff\u2028é€",
    *[
        "\r\n",
        "\n\n",
        '""',
        "NA",
        "1e999",
        "9" * 30,
        "1,5",
        "1.234",
        "(",
        "Total",
        "2020",
        "class",
        "sep=;\n",
    ],
    *["@data\n", "@attribute a {", "\n# note\n", "\n-----\n", "Source: x\n"],
]
# Every row carries a tag, by which it can be found again.
ROWS = [[f"{n * 37 % 11}.5", f"tag{n:02}", str(n * n % 7), "a b" if n % 3 else ""] for n in range(14)]
FRAME = pl.DataFrame(ROWS, ["x", "tag", "n", "note"], orient="row").cast({"x": float, "n": int})
ARFF_HEAD = """@relation r
@attribute x real
@attribute tag string
@attribute n {0,1,2,4}
@attribute note string
@data
"""


def lines(separator, quote=""):
    return "".join(separator.join([*row[:3], f"{quote}{row[3]}{quote}"]) + "\n" for row in ROWS)


TEXTS = {
    "csv": "x,tag,n,note\n" + lines(",", '"'),
    "headerless": lines("|"),
    "blanks": "  x tag  n note\n" + lines("  ", '"'),
    "report": "Survey\n\nx;tag;n;note\n(m);;;\n" + lines(";").replace(".", ",") + "\nSource: a survey\n",
    "orange": "x\ttag\tn\tnote\nc\ts\td\td\n\tmeta\tclass\t\n" + lines("\t"),
    "arff": ARFF_HEAD + lines(",", "'"),
    "sparse arff": ARFF_HEAD + "".join(f"{{0 {x}, 1 {tag}, 2 {n}}}\n" for x, tag, n, _ in ROWS),
}


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


BINARIES = {
    "gzip": gzip.compress(TEXTS["csv"].encode(), mtime=0),
    "utf-16": TEXTS["report"].encode("utf-16"),
    "npy": written(lambda file: np.save(file, FRAME["x", "n"].to_numpy())),
    "records": written(lambda file: np.save(file, FRAME.to_numpy(structured=True))),
    "parquet": written(FRAME.write_parquet),
    "xlsx": written(FRAME.write_excel),
}


def damaged(text, chance, pieces=PIECES):
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        at = chance.randrange(chance.choice([min(40, len(text)), len(text), len(text)]) + 1)
        piece = chance.choice(pieces) * chance.choice([0, 1, 1, 1, 3])
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 1, 2, 9]) :]
    return text[: chance.randrange(len(text) + 1)] if chance.random() < 0.05 else text


def exercised(path, content, chance):
    """The table, once it has been through every stage; None if it was refused."""
    path.write_bytes(content)
    choices = {"header": [True, False], "skip_rows": [0, 2], "decimal": ".,", "separator": ", \t"}
    name = chance.choice(list(choices))
    preview(path, ReadOptions(**{name: chance.choice(choices[name])}))
    try:
        table = read_table(path)
    except StudioError:
        return None
    with suppress(StudioError):
        assert np.isfinite(prepare(table, propose(table).selection).matrix).all()
    rows = np.arange(table.n_rows)
    target = path.with_name(chance.choice(["out.csv", "out.parquet", "out.xlsx"]))
    export_table(table, rows, [AddedColumn("cluster", rows)], target)
    return table


@pytest.mark.parametrize("kind", TEXTS)
def test_damaged_text_loses_no_row_in_silence(kind, tmp_path, cells):
    for seed in SEEDS:
        chance = random.Random(f"{kind} {seed}")
        text = damaged(TEXTS[kind], chance)
        table = exercised(tmp_path / "table", text.encode(), chance)
        if table and not any(note.startswith("Skipped") and "empty" not in note for note in table.notes):
            uncommented = re.sub("%.*", "", text) if "arff" in kind else text
            assert set(re.findall(r"tag\d\d", uncommented)) <= set(
                re.findall(r"tag\d\d", str(cells(table)))
            ), text


@pytest.mark.parametrize("kind", ["csv", "headerless", "blanks", "report"])
def test_pasted_text_reads_the_same_however_it_is_cut_up(kind, cells, monkeypatch):
    def outcome(text):
        try:
            return cells(read_pasted(text))
        except StudioError as error:
            return str(error)

    for seed in SEEDS:
        chance = random.Random(f"{kind} {seed}")
        text = damaged(TEXTS[kind], chance)
        whole = outcome(text)
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "CHUNK_BYTES", chance.randrange(20, 200))
            patch.setattr(splitting, "HELD_BYTES", 50)
            assert outcome(text) == whole, text
        with monkeypatch.context() as patch:
            patch.setattr(splitting, "split_rectangle", lambda *_: None)
            assert outcome(text) == whole, text


@pytest.mark.parametrize("kind", BINARIES)
def test_damaged_bytes_are_explained_or_read(kind, tmp_path):
    assert exercised(tmp_path / "table", BINARIES[kind], random.Random(0)).n_rows == len(ROWS)
    for seed in SEEDS:
        chance = random.Random(f"{kind} {seed}")
        content = bytearray(BINARIES[kind])
        for _ in range(chance.randint(1, 3)):
            content[chance.randrange(len(content))] = chance.choice([0, 255, ord("9"), chance.randrange(256)])
        exercised(tmp_path / "table", content[: chance.choice([None, None, None, len(content) // 2])], chance)


def test_a_workbook_with_damaged_markup_is_explained_or_read(tmp_path):
    with zipfile.ZipFile(io.BytesIO(BINARIES["xlsx"])) as book:
        members = {name: book.read(name).decode() for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    values = [
        "",
        "0",
        "-1",
        "A1",
        "C9",
        "XFD1048576",
        "s",
        "b",
        "e",
        "d",
        "str",
        "1e999",
        "NaN",
        "99999999999",
    ]
    for seed in SEEDS:
        chance = random.Random(seed)
        name = chance.choice([sheet] * 6 + ["xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml"])
        parts = re.split(r'((?<==")[^"]*|(?<=>)[^<]+)', members[name])
        for _ in range(chance.randint(1, 4)):
            parts[chance.randrange(1, len(parts), 2)] = chance.choice(values)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as book:
            for member, xml in (members | {name: "".join(parts)}).items():
                book.writestr(member, xml)
        exercised(tmp_path / "table", packed.getvalue(), chance)


@pytest.mark.parametrize("mark", ".,")
def test_every_reading_of_a_number_agrees(mark):
    chance = random.Random(FIRST)
    pieces = [*"0129.,-+e ()%$€−'", "000", "123", "EUR", "kr."]
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(200 * len(SEEDS))]
    full = dressed_numbers(pl.Series(texts), mark)
    for has_symbols in (False, True):
        quick = plain_numbers(pl.DataFrame({"cells": texts}), mark, has_symbols).to_series()
        for text, quickly, fully in zip(texts, quick, full, strict=True):
            assert (fully is not None) == bool(re.match(NUMBER[mark], text)) <= is_number(text), text
            assert None in (quickly, fully) or quickly == fully, text
