"""A full disk or a kill leaves the earlier file as it was."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from kmeans_gui.errors import FileError
from kmeans_gui.files import replacing
from kmeans_gui.workflow.outputs import export_labels
from kmeans_gui.workflow.project import save_project
from kmeans_gui.workflow.report.page import write_report
from tests.workflow.results import project_of, result_of, sample

DIES_WRITING = """
import os, pathlib, sys
from kmeans_gui.files import replacing

with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os._exit(9)
"""


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@contextmanager
def room_for(n_bytes):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", export_labels),
        ("a.xlsx", export_labels),
        ("a.parquet", export_labels),
        ("a.html", write_report),
        ("a.kmeans", lambda result, path: save_project(project_of(result), path)),
    ],
)
def test_a_full_disk_is_told_and_loses_nothing(tmp_path, name, write):
    result = result_of(sample("penguins"))
    (tmp_path / name).write_text("earlier")
    with pytest.raises(FileError, match=rf"Cannot write .*{name}.*another disk"), room_for(2000):
        write(result, tmp_path / name)
    assert contents(tmp_path) == {name: "earlier"}


def test_the_drafts_of_killed_processes_do_not_pile_up(tmp_path):
    target = tmp_path / "a.csv"
    target.write_text("earlier")
    for _ in range(2):
        subprocess.run([sys.executable, "-c", DIES_WRITING, target])
        assert sorted(contents(tmp_path).values()) == ["earlier", "half"]
    with replacing(target) as draft:
        draft.write_text("later")
    assert contents(tmp_path) == {"a.csv": "later"}


def test_a_draft_that_is_still_being_written_is_left_alone(tmp_path):
    with replacing(tmp_path / "a.csv") as slow:
        slow.write_text("slow")
        with replacing(tmp_path / "a.csv") as quick:
            quick.write_text("quick")
    assert contents(tmp_path) == {"a.csv": "slow"}


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_stays_a_link_and_the_file_keeps_its_permissions(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
