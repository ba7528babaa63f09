from pathlib import Path

import pandas as pd
import pytest


def test_inspect_gives_each_column_a_role_and_a_reason(cli):
    rows = "".join(f"{index + 1},{index * 7 % 11}.5%,{'ab'[index % 2]}\n" for index in range(11))
    Path("t.csv").write_text(f"id,rate,kind\n{rows}12,,a\n")
    found = cli.json("inspect", "t.csv")
    assert found["rows"] == 12
    assert [(c["name"], c["role"], c["missing"], c["mean"]) for c in found["columns"]] == [
        ("id", "unused", 0, 6.5),
        ("rate", "feature", 1, 5.5),
        ("kind", "reference", 0, None),
    ]
    said = cli.text("inspect", "t.csv")
    assert all(column["reason"] and column["reason"] in said for column in found["columns"])


def test_inspect_tells_the_import_options_that_it_found(cli):
    line = cli.text("inspect", "four.txt").splitlines()[1]
    assert line.startswith("Read with --separator space")
    assert line.endswith("--no-header")


def test_sweep_finds_the_number_of_blobs(cli):
    rows = [
        f"{x + 0.1 * (i % 5)},{y + 0.1 * (i // 5)}"
        for x, y in ((0, 0), (9, 0), (0, 9), (9, 9))
        for i in range(25)
    ]
    Path("t.csv").write_text("\n".join(["x,y", *rows]))
    found = cli.json("sweep", "t.csv", "-k", "2..6")
    assert ([point["k"] for point in found["results"]], found["suggested_k"]) == ([2, 3, 4, 5, 6], 4)
    assert found["results"][2]["silhouette"] == cli.json("fit", "t.csv", "-k", 4)["silhouette"]
    [marked] = [line for line in cli.text("sweep", "t.csv").splitlines() if "<- suggested" in line]
    assert marked.split()[0] == "4"


def test_sweep_stops_at_the_number_of_distinct_rows_and_says_why(cli):
    Path("t.csv").write_text("q\n" + "0\n2\n10\n12\n" * 1000)
    found = cli.json("sweep", "t.csv", "-k", "1..10")
    assert [point["objective"] for point in found["results"]] == pytest.approx([104000, 4000, 2000, 0])
    assert "distinct" in found["ended"]
    assert "distinct" in cli.refusal("sweep", "t.csv", "-k", "6..10")


@pytest.fixture
def model(cli):
    Path("za.csv").write_text("z,a\n0,100\n2,100\n10,500\n12,500\n")
    cli.text("fit", "za.csv", "-k", 2, "--scale", "standard", "--save", "m.kmeans", "--name", 1, "Low")
    Path("za.csv").unlink()
    return "m.kmeans"


def test_predict_matches_columns_by_name_and_flags_far_rows(cli, model):
    Path("new.csv").write_text("a,z\n120,1\n500,\n9000,300\n")
    found = cli.json("predict", model, "new.csv", "-o", "out.csv")
    written = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    assert (found["rows"], found["rows_used"], found["sizes"], found["far"]) == (3, 2, [1, 1], 1)
    assert written[["cluster", "cluster_name", "far"]].to_numpy().tolist() == [
        ["1", "Low", "no"],
        ["", "", ""],
        ["2", "Cluster 2", "yes"],
    ]
    assert float(written["distance"][0]) == pytest.approx(0.1)


def test_predict_answers_for_a_single_row(cli, model):
    Path("new.csv").write_text("a,z\n120,1\n")
    assert "Nearest: Low" in cli.text("predict", model, "new.csv")


def test_predict_names_a_missing_column(cli, model):
    Path("new.csv").write_text("a,y\n120,1\n")
    assert "no column “z”" in cli.refusal("predict", model, "new.csv", "-o", "out.csv")
    assert not Path("out.csv").exists()


def test_predict_never_writes_over_its_inputs(cli, model):
    Path("new.csv").write_text("a,z\n120,1\n")
    for target in (model, "new.csv"):
        assert "input file" in cli.refusal("predict", model, "new.csv", "-o", target)
