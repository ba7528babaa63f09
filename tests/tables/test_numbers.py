"""Numbers in every dress that people give them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kmeans_gui.errors import ReadError
from kmeans_gui.tables.prepare import prepare
from kmeans_gui.tables.roles import propose
from kmeans_gui.tables.table import CellState


def column_of(*cells, separator="\t"):
    return f"name{separator}x\n" + "".join(f"row{separator}{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1e3", "-2.5E-1", "+4", ".5", "7."], [1000, -0.25, 4, 0.5, 7]),
        (["0,125", "1,375", "3"], [0.125, 1.375, 3]),
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "1.200", "1.000.000"], [1234.5, 1200, 1e6]),
        (["1 234,5", "2\u00a0000", "3\u202f000,25"], [1234.5, 2000, 3000.25]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$1,200", "-$5", "$-6", "$ 7"], [1200, -5, -6, 7]),
        (["1.200 €", "3,5 €", "12 EUR"], [1200, 3.5, 12]),
        (["3.1%", "-2 %"], [3.1, -2]),
        (["−1.5", "–2", "3-", "1e−2"], [-1.5, -2, -3, 0.01]),
        (["(1,234.50)", "($5)", "$(6)", "7"], [-1234.5, -5, -6, 7]),
        ([" 1.5", "2.5 "], [1.5, 2.5]),
    ],
)
def test_a_dressed_number_has_its_value(read, cells, values):
    assert read(column_of(*cells)).numbers("x").tolist() == values


def test_decimal_commas_between_semicolons(read):
    table = read("a;b\n0,125;2,5\n1,375;3\n")
    assert [table.numbers(name).tolist() for name in "ab"] == [[0.125, 1.375], [2.5, 3]]
    assert (table.options.separator, table.options.decimal) == (";", ",")


@pytest.mark.parametrize(("last", "separator"), [("2.5", ","), ("2,5", ";")])
def test_a_fraction_after_30000_whole_numbers_is_kept(read, last, separator):
    table = read(column_of(*range(10, 15_000), last, *range(15_000), last, separator=separator))
    assert table.numbers("x")[[14_990, -1]].tolist() == [2.5, 2.5]


def test_other_columns_settle_an_ambiguous_one(read):
    assert read("a;b\n1.234;2,5\n980;3\n").numbers("a").tolist() == [1234, 980]
    assert read("a\tb\n1,234\t2.5\n980\t3\n").numbers("a").tolist() == [1234, 980]


def test_each_column_may_have_its_own_decimal_mark(read):
    table = read("lat;rain\n48.15;2,5\n9.5;3,25\n")
    assert (table.numbers("lat")[0], table.numbers("rain")[0]) == (48.15, 2.5)


def test_a_reading_by_convention_is_reported(read):
    table = read('name,x\na,"1,234"\nb,980\n')
    assert table.numbers("x")[0] == 1234
    assert "1,234 is read as 1234" in table.notes[0]


@pytest.mark.parametrize(("cell", "separator"), [("1,234", "\t"), ("1.234", ";"), ("1,234", ";")])
def test_a_truly_ambiguous_number_is_refused_until_the_mark_is_given(read, cell, separator):
    content = column_of(cell, "980", separator=separator)
    with pytest.raises(ReadError, match="decimal mark"):
        read(content)
    assert {read(content, decimal=mark).numbers("x")[0] for mark in ".,"} == {1.234, 1234}


def test_missing_cells_and_unreadable_ones_are_told_apart(read):
    missing, unreadable = ["", "NA", "?", "#N/A", " n/a", "-", "NaN"], ["inf", "#DIV/0!", "1,5"]
    table = read(column_of(*missing, *unreadable, *[2.5] * 20))
    column = table.column("x")
    assert (column.missing, column.unreadable, column.mean) == (10, 3, 2.5)
    expected = [CellState.MISSING] * 7 + [CellState.UNREADABLE] * 3 + [CellState.OK]
    assert_array_equal(table.states_at("x", np.arange(11)), expected)


def test_one_stray_word_costs_one_cell_and_is_reported_with_its_row(read):
    incomes = np.random.default_rng(0).integers(10_000, 90_000, 2000).astype(str)
    incomes = [*incomes[:700], "unknown", *incomes[701:]]
    table = read(column_of(*incomes))
    prepared = prepare(table, propose(table).selection)
    assert prepared.matrix.shape == (1999, 1)
    assert "“unknown” in row 701" in prepared.notes[-1]


def test_a_column_of_mostly_words_is_text(read):
    assert not read(column_of("A5", "17", "B7", "21", "C9", "PC 3")).column("x").is_numeric
