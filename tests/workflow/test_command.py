import json
import shlex
import sys
from dataclasses import replace

import numpy as np
import pytest

from kmeans_gui.cli.exits import exit_status
from kmeans_gui.errors import StudioError
from kmeans_gui.tables.options import ReadOptions
from kmeans_gui.tables.reading import read_pasted, read_table
from kmeans_gui.workflow.command import command_line, windows_quoted
from kmeans_gui.workflow.project import load_project, save_project
from kmeans_gui.workflow.sources import SAMPLES
from tests.workflow.results import project_of, result_of, sample

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the lines are split as a POSIX shell does")

CELLS = "a,b\n0.5,1\n1.5,2\n10.5,9\n12.5,7\n"


@pytest.fixture
def repeat(capsys, tmp_path):
    """Runs a result's command, checks that it gives the very same result, and returns the command."""

    def repeat(result, project=None):
        line = command_line(result, project)
        program, *arguments = shlex.split(line)
        assert (program, exit_status([*arguments, "--json", "--save", str(tmp_path / "again.kmeans")])) == (
            "kmeans-cli",
            0,
        )
        found, again = json.loads(capsys.readouterr().out), load_project(tmp_path / "again.kmeans").result
        assert (found["centers"], found["objective"]) == (result.centers.tolist(), result.fit.objective)
        assert (again.recipe, again.names) == (result.recipe, result.names)
        assert found["reference"] == result.prepared.selection.reference
        np.testing.assert_array_equal(again.fit.labels, result.fit.labels)
        return line

    return repeat


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_can_be_repeated(repeat, name):
    assert f" {name} " in repeat(result_of(SAMPLES[name].load(), SAMPLES[name].n_clusters))


@pytest.mark.parametrize(
    "choices",
    [
        {"k": 6, "init": "random", "n_init": 2, "seed": 7, "tol": 1e-3, "refine": True},
        {"metric": "gaussian", "max_iter": 2, "refine": False},
        {
            "choose": {
                "features": ("sex", "body_mass_g"),
                "reference": None,
                "scale": "minmax",
                "missing": "median",
            }
        },
        {"choose": {"features": ("species", "bill_depth_mm"), "reference": "island"}},
        {"k": 2, "centers": ((-1 / 3, 15, 190, 3000), (50, 17.1, 220, 5000))},
        {"labels": "island"},
    ],
)
def test_every_choice_is_in_the_command(repeat, choices):
    repeat(result_of(sample("penguins"), **choices).renamed(1, "--it's $(big)"))


def test_odd_names_and_overruled_import_options_survive(repeat, tmp_path):
    path = tmp_path / "my data's; $HOME.txt"
    path.write_text('1|2|3\n-x|a, b|$(y) "z\n1,500|2|7\n3,250|4|1\n9,125|1|2\n')
    table = read_table(path, ReadOptions(separator="|", decimal=",", skip_rows=1, header=True))
    repeat(result_of(table, 2, {"features": tuple(column.name for column in table.columns)}))


def test_import_options_are_given_only_where_they_are_needed(repeat, tmp_path):
    (tmp_path / "t.csv").write_text("1,2\n3,2\n4,5\n6,5\n")
    assert "header" not in repeat(result_of(read_table(tmp_path / "t.csv"), 2))
    assert "--header" in repeat(result_of(read_table(tmp_path / "t.csv", ReadOptions(header=True)), 2))


def test_a_wide_table_gets_a_line_that_shells_accept(repeat, tmp_path):
    np.save(tmp_path / "wide.npy", np.random.default_rng(0).normal(size=(20, 1000)))
    assert len(repeat(result_of(read_table(tmp_path / "wide.npy")))) < 500


def test_pasted_cells_need_a_saved_project(repeat, tmp_path):
    result = result_of(read_pasted(CELLS), 2)
    with pytest.raises(StudioError, match="Save the project"):
        command_line(result)
    save_project(project_of(result), tmp_path / "p.kmeans")
    repeat(result, tmp_path / "p.kmeans")


def test_a_source_that_has_changed_is_not_passed_off_as_the_same(repeat, tmp_path):
    (tmp_path / "t.csv").write_text(CELLS)
    result = result_of(read_table(tmp_path / "t.csv"), 2)
    save_project(project_of(result), tmp_path / "p.kmeans")
    (tmp_path / "t.csv").write_text(CELLS.replace("12.5", "13.5"))
    with pytest.raises(StudioError, match="has changed or gone"):
        command_line(result)
    assert "p.kmeans" in repeat(load_project(tmp_path / "p.kmeans").result)


def test_starting_labels_that_have_changed_are_not_passed_off_as_the_same(repeat, tmp_path):
    (tmp_path / "start.txt").write_text("1\n1\n2\n2\n")
    result = result_of(sample("four-points"), 2, labels=str(tmp_path / "start.txt"))
    repeat(result)
    (tmp_path / "start.txt").write_text("2\n2\n1\n1\n")
    with pytest.raises(StudioError, match="starting labels"):
        command_line(result)


def test_a_stopped_run_has_no_command():
    result = result_of(sample("iris"))
    with pytest.raises(StudioError, match="stopped by hand"):
        command_line(replace(result, fit=replace(result.fit, stop="stopped")))


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("--max-iter", "--max-iter"),
        (r"C:\data\iris.csv", r"C:\data\iris.csv"),
        (r"C:\my data\it's.csv", '"C:\\my data\\it\'s.csv"'),
        ("1,2;6,5", '"1,2;6,5"'),
        ("007", '"007"'),
        ("it’s $5", "'it’’s $5'"),
        ("%PATH%", "'%PATH%'"),
    ],
)
def test_windows_gets_its_own_quoting(word, quoted):
    assert windows_quoted(word) == quoted
