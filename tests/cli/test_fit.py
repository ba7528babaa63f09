from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.core.reference import ROUND_ROBIN_IRIS


def test_iris_gives_the_known_result_with_no_settings(cli):
    found = cli.json("fit", "sample:iris", "-k", 3)
    assert (found["rows"], found["rows_used"], found["sizes"]) == (150, 150, [62, 50, 38])
    assert (found["reference"], found["scale"], found["metric"]) == ("species", "none", "euclidean")
    assert (len(found["features"]), found["stop"]) == (4, "converged")
    assert found["centers"][1] == pytest.approx([5.006, 3.428, 1.462, 0.246])
    assert [found[key] for key in ("objective", "silhouette", "ari")] == pytest.approx(
        [78.851441, 0.552819, 0.730238], abs=1e-6
    )


@pytest.mark.parametrize("start", ["1,2;6,5", "start.txt"])
def test_four_points_from_given_centres(cli, start):
    Path("start.txt").write_text("1 2\n6 5\n")
    found = cli.json("fit", "four.txt", "--start-centers", start)
    assert (found["centers"], found["objective"], found["iterations"]) == ([[2, 2], [5, 5]], 4, 2)


@pytest.mark.parametrize(("metric", "iterations", "centers", "classes"), ROUND_ROBIN_IRIS)
def test_round_robin_mahalanobis_runs_come_out_exactly(cli, metric, iterations, centers, classes):
    found = cli.json(
        "fit", "Iris-Data.dat", "-k", 3, "--init", "round-robin", "--metric", metric, "-o", "out.csv"
    )
    written = pd.read_csv("out.csv")
    assert (found["iterations"], found["sizes"]) == (iterations, [sum(row) for row in classes])
    np.testing.assert_allclose(found["centers"], centers, atol=1e-7)
    assert pd.crosstab(written["cluster"], written.iloc[:, 0]).to_numpy().tolist() == classes


def test_every_row_is_written_in_order_and_a_row_left_out_has_no_cluster(cli):
    said = cli.text("fit", "q.csv", "-k", 2, "-o", "out.csv")
    lines = Path("out.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["name,q,cluster", "a,0,1", "b,,", "c,2,1", "d,10,2", "e,12,2"]
    assert "4 of 5 rows" in said
    assert "Wrote 5 rows to out.csv" in said


def test_names_distances_and_silhouettes_join_the_labels(cli):
    options = "--labels-only", "--with", "silhouette,distance", "--name", 2, "High"
    cli.text("fit", "q.csv", "-k", 2, "-o", "out.csv", *options)
    written = pd.read_csv("out.csv").dropna()
    assert list(written) == ["cluster", "cluster_name", "distance", "silhouette"]
    assert written["cluster_name"].tolist() == ["Cluster 1", "Cluster 1", "High", "High"]
    assert written["distance"].tolist() == [1, 1, 1, 1]
    assert written["silhouette"].mean() == pytest.approx(79 / 99)


def test_centres_are_in_the_files_units_and_in_the_order_asked_for(cli):
    Path("za.csv").write_text("z,a\n0,100\n2,100\n10,500\n12,500\n")
    found = cli.json(
        "fit", "za.csv", "-k", 2, "--columns", "a,z", "--scale", "standard", "--centers-out", "c.csv"
    )
    written = pd.read_csv("c.csv")
    assert found["features"] == ["a", "z"]
    np.testing.assert_allclose(found["centers"], [[100, 1], [500, 11]])
    assert list(written) == ["cluster", "rows", "a", "z"]
    np.testing.assert_allclose(written, [[1, 2, 100, 1], [2, 2, 500, 11]])


@pytest.mark.parametrize("source", ["sample:iris", "Iris-Data.dat"])
def test_written_centres_and_labels_can_start_another_run(cli, source):
    first = cli.json("fit", source, "-k", 4, "--scale", "standard", "--centers-out", "c.csv", "-o", "l.csv")
    for start in (("--start-centers", "c.csv"), ("--start-labels", "l.csv")):
        again = cli.json("fit", source, "--scale", "standard", *start)
        assert again["sizes"] == first["sizes"]
        assert again["iterations"] <= 2


def test_a_column_of_starting_labels_is_not_clustered(cli):
    Path("t.csv").write_text("q,first\n0,4\n2,3\n10,2\n12,1\n30,5\n")
    found = cli.json("fit", "t.csv", "--start-labels", "first")
    assert (found["features"], found["centers"]) == (["q"], [[12], [10], [2], [0], [30]])


@pytest.mark.parametrize(
    ("columns", "features"),
    [
        (["height, cm,b"], ["height, cm", "b"]),
        (["b, height, cm"], ["b", "height, cm"]),
        (["height", "b"], ["height", "b"]),
        (["b,b"], ["b"]),
    ],
)
def test_columns_may_have_commas_in_their_names(cli, columns, features):
    Path("t.csv").write_text('"height, cm",height,b\n1.5,2.5,3.1\n4.5,5.1,6.2\n7.5,9.2,1.3\n')
    options = [word for names in columns for word in ("--columns", names)]
    assert cli.json("fit", "t.csv", "-k", 2, *options)["features"] == features


def test_a_role_given_overrules_the_proposal(cli):
    proposed = cli.json("fit", "Iris-Data.dat", "-k", 3)
    without = cli.json("fit", "Iris-Data.dat", "-k", 3, "--no-reference")
    clustered = cli.json("fit", "Iris-Data.dat", "-k", 3, "--columns", proposed["reference"])
    assert (without["reference"], without["ari"], without["features"]) == (None, None, proposed["features"])
    assert (clustered["reference"], clustered["sizes"]) == (None, [50, 50, 50])


def test_import_options_overrule_what_is_found(cli):
    Path("t.txt").write_bytes("junk\n1|größe\n1,5|2\n3,5|4\n".encode("cp850"))
    options = "--separator", "|", "--decimal", ",", "--encoding", "cp850", "--skip-rows", 1, "--header"
    found = cli.json("fit", "t.txt", "-k", 1, *options)
    assert (found["features"], found["centers"]) == (["1", "größe"], [[2.5, 3]])


def test_a_missing_cell_can_be_filled(cli):
    Path("t.csv").write_text("a,b\n0.5,1.5\n,2.5\n2.5,3.5\n10.5,4.5\n")
    assert cli.json("fit", "t.csv", "-k", 1, "--missing", "median")["centers"] == [[4, 3]]


def test_a_run_cut_short_says_so(cli):
    options = "fit", "sample:iris", "-k", 3, "--init", "round-robin", "--max-iter", 2
    assert cli.json(*options)["stop"] == "iteration-limit"
    assert "Not converged" in cli.text(*options)


@pytest.mark.parametrize("k", [1, 4])
def test_json_stays_strict_where_there_is_no_silhouette(cli, k):
    found = cli.json("fit", "q.csv", "-k", k)
    assert (found["silhouette"], found["objective"]) == (None, {1: 104, 4: 0}[k])


def test_the_step_log_goes_to_stderr_and_leaves_the_json_alone(cli):
    Path("t.csv").write_text("x\n0\n2\n3\n10\n")
    options = "fit", "t.csv", "--start-centers", "0;2", "--json"
    ran = cli(*options, "-v")
    assert ran.out == cli(*options).out
    assert [line.split()[1] for line in ran.err.splitlines() if "Assign" in line] == [
        "65",
        "33",
        "18.25",
        "4.666667",
    ]


def test_a_project_can_be_the_table(cli):
    cli.text("fit", "q.csv", "-k", 2, "--save", "q.kmeans", "--report", "q.html")
    Path("q.csv").unlink()
    assert cli.json("fit", "q.kmeans", "-k", 1)["centers"] == [[6]]
    assert "2 clusters in q.csv" in Path("q.html").read_text("utf-8")


def test_a_name_cannot_send_commands_to_the_terminal(cli):
    Path("t.csv").write_text("a\x9b2Jb,c\n1.5,2\n3.5,4\n9.5,1\n", encoding="utf-8")
    said = cli.text("fit", "t.csv", "-k", 2)
    assert "a 2Jb" in said
    assert "\x9b" not in said


def test_labels_with_gaps_can_start_another_run(cli):
    cli.text("fit", "q.csv", "-k", 2, "-o", "labels.csv", "--labels-only")
    assert cli.json("fit", "q.csv", "--start-labels", "labels.csv")["centers"] == [[1], [11]]
