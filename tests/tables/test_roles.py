import numpy as np
import pytest

from kmeans_gui.tables.reading import table_from_columns
from kmeans_gui.tables.roles import propose

N = 120
RANDOM = np.random.default_rng(0)
SIZE, WEIGHT = RANDOM.normal(5, 1, (2, N))
UNIQUE = RANDOM.choice(np.arange(10_000, 90_000), N, replace=False)
CODE = np.arange(N) % 3


def beside_measurements(**columns):
    return propose(table_from_columns("table", {"size": SIZE, **columns, "weight": WEIGHT}))


def with_gaps(values, rows):
    values = values.astype(float)
    values[rows] = np.nan
    return values


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("CustomerID", UNIQUE, "identifier"),
        ("order_no", UNIQUE, "identifier"),
        ("userid", UNIQUE, "identifier"),
        ("patient", np.arange(N) // 4, "identifier"),
        ("quarter", np.arange(N) % 4 + 1, "date"),
        ("date", [f"Jan {2000 + n}" for n in range(N)], "date"),
        ("phone", UNIQUE + 5_550_000, "identifier"),
        ("x", [f"{value:06}" for value in UNIQUE], "leading zeros"),
        ("x", [f"{value}{value}{value}{value}" for value in UNIQUE], "too long"),
        ("x", np.arange(N) + 1001, "row number"),
        ("x", np.delete(np.arange(N + 3), [5, 50, 70]), "row number"),
        ("Unnamed: 0", UNIQUE, "identifier"),
        ("ZIP Code", UNIQUE, "postal code"),
        ("x", [f"2020-01-{day % 28 + 1:02}" for day in range(N)], "date"),
        ("x", 20200101 + RANDOM.integers(28, size=N), "date"),
        ("signup_date", UNIQUE, "date"),
        ("joined", 44_000 + UNIQUE % 900, "date"),
        ("time", 1.7e9 + UNIQUE, "date"),
        ("year", 2000 + UNIQUE % 20, "date"),
        ("x", [f"note {value}" for value in UNIQUE], "free text"),
        ("x", np.full(N, 2.5), "the same"),
        ("x", with_gaps(SIZE, slice(70)), "mostly empty"),
        ("x", [""] * N, "empty"),
        ("x", CODE * 5, "flag or code"),
        ("cluster", np.arange(N) % 8, "earlier clustering"),
    ],
)
def test_what_is_no_measurement_is_left_out_with_its_reason(name, values, reason):
    proposal = beside_measurements(**{name: values})
    assert proposal.selection.features == ("size", "weight")
    assert reason in proposal.reasons[name]


@pytest.mark.parametrize(
    "name",
    [
        "income",
        "patients",
        "amount paid",
        "NumPurchases",
        "no of rooms",
        "lines of code",
        "price index",
        "distance",
        "start salary",
        "days to date",
    ],
)
def test_being_unique_does_not_make_an_identifier(name):
    assert name in beside_measurements(**{name: np.sort(UNIQUE)}).selection.features


def test_a_column_is_constant_only_if_its_minimum_is_its_maximum():
    assert "x" in beside_measurements(x=SIZE * 1e-12).selection.features


@pytest.mark.parametrize(
    "content",
    [
        "0\n2\n10\n12\n",
        "1,2\n3,2\n4,5\n6,5\n",
        "1\n2\n3\n4\n5\n6\n",
        "0\n1\n" * 20,
        "a,b\n" + "0,1\n1,1\n1,0\n" * 20,
        "z,a\n0,100\n2,100\n10,500\n12,500\n",
    ],
)
def test_a_guess_from_values_never_removes_the_last_features(read, content):
    table = read(content)
    assert len(propose(table).selection.features) == len(table.columns)


def test_a_telling_name_wins_the_reference():
    proposal = beside_measurements(colour=["red", "blue"] * (N // 2), target=np.arange(N) % 6)
    assert (proposal.selection.reference, proposal.selection.features) == ("target", ("size", "weight"))


@pytest.mark.parametrize("name", ["Class", "true_cluster", "y_true", "Customer_Segment"])
def test_a_few_valued_number_with_a_telling_name_is_the_reference(name):
    assert beside_measurements(**{name: np.arange(N) % 6}).selection.reference == name


def test_a_second_class_is_not_clustered_either():
    selection = beside_measurements(label=np.arange(N) % 6, target=np.arange(N) % 5).selection
    assert (selection.reference, selection.features) == ("label", ("size", "weight"))


def test_text_with_few_values_is_the_reference_and_unique_text_names_the_rows():
    proposal = beside_measurements(who=[f"person {n}" for n in range(N)], colour=["red", "blue"] * (N // 2))
    assert (proposal.selection.reference, proposal.row_name) == ("colour", "who")


def test_a_measured_target_stays_a_feature():
    assert "target" in beside_measurements(target=UNIQUE).selection.features


@pytest.mark.parametrize(
    ("order", "reference"), [((0, 1, 2), "column 1"), ((1, 2, 0), "column 3"), ((1, 0, 2), None)]
)
def test_a_code_at_either_end_of_a_headerless_file_is_the_reference(read, order, reference):
    rows = np.column_stack([np.arange(N) % 7 + 1, SIZE, WEIGHT])[:, order]
    assert propose(read("".join(f"{a:g} {b:g} {c:g}\n" for a, b, c in rows))).selection.reference == reference


def test_sparse_columns_go_before_most_of_the_rows_do():
    proposal = beside_measurements(a=with_gaps(SIZE, slice(30)), b=with_gaps(SIZE, slice(70, N)))
    assert (proposal.selection.features, proposal.selection.missing) == (("size", "a", "weight"), "skip")
    assert "most of the rows" in proposal.reasons["b"]


def test_gaps_scattered_over_every_column_are_filled():
    columns = {f"x{index}": with_gaps(SIZE, slice(index, N, 20)) for index in range(20)}
    selection = propose(table_from_columns("table", columns)).selection
    assert (len(selection.features), selection.missing) == (20, "median")


def test_columns_with_a_few_gaps_each_are_filled_rather_than_dropped():
    gappy = {f"x{index}": with_gaps(SIZE, slice(index, N, 10)) for index in range(6)}
    selection = beside_measurements(**gappy).selection
    assert (len(selection.features), selection.missing) == (8, "median")


def test_texts_that_look_the_same_count_as_one_value():
    table = table_from_columns("table", {"town": ["Zo\u00eb", "Zoe\u0308", " Zo\u00eb", "Ur"]})
    assert table.column("town").n_values == len(table.categories("town")[0]) == 2
