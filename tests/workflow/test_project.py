import io
import json
import zipfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from kmeans_gui.core.settings import METRICS, STARTS
from kmeans_gui.errors import Cancelled, FileError
from kmeans_gui.progress import Token
from kmeans_gui.tables.options import Selection
from kmeans_gui.tables.reading import read_pasted, read_table
from kmeans_gui.workflow.clustering import cluster
from kmeans_gui.workflow.outputs import labels_text
from kmeans_gui.workflow.prediction import predict
from kmeans_gui.workflow.project import load_project, save_project
from kmeans_gui.workflow.recipe import Recipe
from tests.stopping import StopsAfter
from tests.workflow.archives import entries, rewrite
from tests.workflow.results import noise, project_of, result_of, sample

IRIS_CENTERS = ((5, 3.4, 1.5, 0.2), (6, 2.8, 4.3, 1.3), (6.6, 3, 5.5, 2))


def plain(value):
    """Every field of nested dataclasses, so that one which the file forgets cannot go unnoticed."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.kmeans"


def reopened(project, path):
    save_project(project, path)
    return load_project(path)


@pytest.mark.parametrize(
    "choices",
    [
        {"k": 8, "seed": 3},
        {"k": 1, "seed": 2**70},
        {"k": 300, "n_init": 1, "refine": False},
        {"metric": "mahalanobis", "init": "random-partition", "n_init": 3, "refine": True, "n_threads": 1},
        {"metric": "gaussian", "tol": 1e-4},
        {"metric": "mahalanobis-cluster", "labels": "island", "max_iter": 3},
        {"centers": ((40, 18, 190, 3500), (47, 15, 217, 5000), (900, 900, 900, 9e5))},
        {"metric": "gaussian", "choose": {"features": ("sex", "island", "body_mass_g"), "missing": "median"}},
    ],
)
def test_a_result_reopens_to_the_last_digit_and_replays(path, choices):
    result = result_of(sample("penguins"), **choices).renamed(0, "Über <b>")
    again = reopened(project_of(result), path).result
    for part in ("fit", "recipe", "given_names", "scores"):
        assert plain(getattr(again, part)) == plain(getattr(result, part))
    for part in ("selection", "matrix", "rows", "encoding", "reference", "scale_reason", "notes"):
        assert plain(getattr(again.prepared, part)) == plain(getattr(result.prepared, part))
    best = again.fit.starts[again.fit.best]
    np.testing.assert_array_equal(
        best.numbers[best.steps[-1].labels(again.prepared.matrix)], result.fit.labels
    )


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "start",
    [*({"init": name} for name in STARTS), {"labels": "species"}, {"centers": IRIS_CENTERS}],
    ids=[*STARTS, "labels", "centers"],
)
def test_every_start_reopens_under_every_distance(path, metric, start):
    result = result_of(sample("iris"), metric=metric, n_init=2, **start)
    assert plain(reopened(project_of(result), path).result.fit) == plain(result.fit)


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis"])
def test_a_fit_that_began_on_a_sample_and_leapt_reopens(path, metric):
    result = result_of(noise(40_000), 5, n_init=2, metric=metric)
    steps = result.fit.starts[0].steps
    assert steps[0].sample_rows
    assert "leap" in {step.kind for step in steps}
    assert plain(reopened(project_of(result), path).result.fit) == plain(result.fit)


def test_a_project_does_not_grow_by_being_opened_and_saved(path):
    again = reopened(project_of(result_of(sample("penguins"), metric="gaussian")), path)
    first = entries(path)["reals.npy"]
    save_project(again, path)
    assert entries(path)["reals.npy"] == first


def test_what_would_pack_too_well_to_be_believed_still_reopens(path):
    view = {"padding": "x" * 6_000_000}
    assert reopened(project_of(result_of(sample("four-points"), 2), view=view), path).view == view


def test_the_cells_come_back_as_written_after_the_source_has_gone(path, tmp_path):
    source = tmp_path / "in.csv"
    source.write_text(
        "id;size;note\n007;1,500;NA\n1E5;2,250;\n003;oops;=1\n004;9,125;é\n005;8,000;x\n", "utf-8"
    )
    result = result_of(read_table(source), 2)
    save_project(project_of(result), path)
    source.unlink()
    again = load_project(path)
    assert labels_text(again.result) == labels_text(result)
    assert (again.table.name, again.table.columns) == ("in.csv", result.prepared.table.columns)
    assert str(tmp_path).encode() not in b"".join(entries(path).values())


def test_choices_made_after_the_run_the_view_and_new_rows_are_kept(path):
    result = result_of(sample("four-points"), 2)
    new = read_pasted(",".join(result.prepared.selection.features) + "\n1,1\n90,90\n")
    later = {"selection": Selection(()), "recipe": Recipe(start_centers=((0.1, 2.0),)), "view": {"tab": "3D"}}
    again = reopened(project_of(result, prediction=predict(result, new), **later), path)
    assert {name: getattr(again, name) for name in later} == later
    assert again.result.recipe == result.recipe
    assert (again.prediction.labels.tolist(), again.prediction.is_far.tolist()) == ([0, 1], [False, True])


def test_a_project_without_a_result_reopens_and_can_be_saved_over_itself(path):
    first = reopened(replace(project_of(result_of(sample("iris"))), result=None), path)
    assert first.result is None
    assert reopened(replace(first, view={"a": 1}), path).view == {"a": 1}


def test_saving_never_replaces_the_source_table(tmp_path):
    (tmp_path / "t.csv").write_text("q\n0\n2\n")
    with pytest.raises(FileError, match="input file"):
        save_project(project_of(result_of(read_table(tmp_path / "t.csv"), 1)), tmp_path / "t.csv")


def test_a_stopped_run_reopens(path):
    whole = result_of(sample("iris"), init="round-robin")
    token = Token()
    stopped = cluster(whole.dataset, whole.recipe, token, lambda step: step.iteration == 2 and token.cancel())
    assert stopped.fit.stop == "stopped"
    assert plain(reopened(project_of(stopped), path).result.fit) == plain(stopped.fit)


def test_cancelling_at_any_moment_leaves_the_earlier_file(path):
    project, counter = project_of(result_of(sample("four-points"), 2, n_init=1)), StopsAfter(10**6)
    save_project(project, path, counter)
    path.write_bytes(b"earlier")
    for checks in range(10**6 - counter.left - 1):
        with pytest.raises(Cancelled):
            save_project(project, path, StopsAfter(checks))
        assert {file.name: file.read_bytes() for file in path.parent.iterdir()} == {path.name: b"earlier"}
    assert checks > 5


def set_field(where, value):
    def change(data):
        parent = whole = json.loads(data)
        *keys, last = (int(key) if key.isdigit() else key for key in where.split("."))
        for key in keys:
            parent = parent[key]
        parent[last] = value
        return json.dumps(whole)

    return "project.json", change


def set_array(name, change):
    def saved(data):
        file = io.BytesIO()
        np.save(file, change(np.load(io.BytesIO(data))))
        return file.getvalue()

    return name, saved


@pytest.fixture
def saved(path):
    save_project(project_of(result_of(sample("iris"), metric="gaussian")), path)
    return path


@pytest.mark.parametrize(
    "damage",
    [
        set_field("format", "other"),
        set_field("version", "1"),
        set_field("view", []),
        set_field("table.columns", []),
        set_field("selection.features", ["gone"]),
        set_field("recipe.clusters", True),
        set_field("recipe.start_centers", [[1], [2, 3]]),
        set_field("result.names", ["one"]),
        set_field("result.encoding.spread.0", 0),
        set_field("result.encoding.sources.0", "sepal width"),
        set_field("result.fit.best", 1),
        set_field("result.fit.labels", [0, 149]),
        set_field("result.fit.objective", float("nan")),
        set_field("result.fit.starts.0.objective", -1e308),
        set_field("result.fit.space", None),
        set_field("result.fit.space.rank", 3),
        set_field("result.fit.model.factors", [10**9, 10**9 + 48]),
        set_field("result.fit.starts.0.numbers", [0, 0, 1]),
        set_field("result.fit.starts.0.steps", 10**12),
        set_array("labels.npy", lambda labels: labels + 1),
        set_array("labels.npy", lambda labels: labels.astype(object)),
        set_array("labels.npy", lambda labels: labels.astype(np.int8) - 1),
        set_array("reals.npy", lambda reals: reals * np.nan),
        set_array("reals.npy", lambda reals: reals[:-1]),
        ("reals.npy", lambda data: data.replace(b",), }" + b" " * 12, b"0" * 12 + b",), }")),
        ("steps.jsonl", lambda data: data.replace(b'"slots":[]', b'"slots":[3]')),
        ("project.json", lambda _: "[" * 100_000),
        ("table.parquet", lambda data: data[:-20]),
    ],
)
def test_damage_inside_a_valid_archive_is_reported(saved, damage):
    rewrite(saved, *damage)
    with pytest.raises(FileError, match=r"work\.kmeans is damaged"):
        load_project(saved)


def test_a_file_cut_short_or_altered_is_reported(saved):
    data = saved.read_bytes()
    for broken in (b"", b"a,b\n1,2\n", data[: len(data) // 2], data[:300] + bytes(40) + data[340:]):
        saved.write_bytes(broken)
        with pytest.raises(FileError, match="is damaged"):
            load_project(saved)


def test_an_entry_that_claims_to_be_enormous_is_refused_unread(saved):
    with zipfile.ZipFile(saved, "a") as archive:
        archive.getinfo("project.json").file_size = 2**40
        archive.writestr("makes zipfile write the directory again", "")
    with pytest.raises(FileError, match="is damaged"):
        load_project(saved)


def test_an_entry_that_unpacks_to_far_more_than_the_file_holds_is_refused(saved):
    contents = entries(saved)
    contents["project.json"] += b" " * 10_000_000
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    with pytest.raises(FileError, match="is damaged"):
        load_project(saved)


def test_a_newer_file_asks_for_an_update(saved):
    rewrite(saved, "project.json", lambda _: '{"format": "kmeans-studio-project", "version": 2}')
    with pytest.raises(FileError, match=r"newer K-Means Studio.*Update"):
        load_project(saved)


def test_a_missing_file_is_named(path):
    with pytest.raises(FileError, match=r"no file .*work\.kmeans"):
        load_project(path)


def test_a_version_1_file_opens_for_good():
    project = load_project(Path(__file__).with_name("version-1.kmeans"))
    result = project.result
    assert (project.table.name, project.table.n_rows, project.view) == (
        "iris.csv",
        150,
        {"colour_by": "class"},
    )
    assert (result.fit.sizes.tolist(), result.names) == ([62, 50, 38], ("Cluster 1", "Setosa", "Cluster 3"))
    assert result.centers[1] == pytest.approx([5.006, 3.428, 1.462, 0.246])
    assert (result.fit.objective, result.scores.agreement.ari) == pytest.approx((78.851441, 0.730238))
    assert project.prediction.labels.tolist() == [1]
    steps = [step for start in result.fit.starts for step in start.steps if step.assignment]
    assert {"swap", "move"} <= {step.kind for step in steps}
    for step in steps:
        np.testing.assert_array_equal(
            np.bincount(step.labels(result.prepared.matrix), minlength=3), step.sizes
        )


def test_a_version_1_file_with_covariances_and_categories_opens_for_good():
    project = load_project(Path(__file__).with_name("version-1-gaussian.kmeans"))
    result = project.result
    assert (result.fit.model.metric, len(result.fit.labels)) == ("gaussian", 342)
    assert result.prepared.encoding.names[-2:] == ("sex = female", "sex = male")
    np.testing.assert_array_equal(predict(result, project.table).labels, result.fit.labels)
