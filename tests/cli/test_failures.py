import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from kmeans_gui.cli import fitting, inspecting
from kmeans_gui.workflow import clustering

PROGRAM = [sys.executable, "-m", "kmeans_gui.cli"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes or terminals")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gone.csv -k 2", "gone.csv"),
        ("sample:rose -k 2", "sample:iris"),
        (". -k 2", "folder"),
        ("q.csv -k 5", "distinct"),
        ("q.csv -k 0", "number of clusters"),
        ("q.csv -k 2 --tol nan", "tolerance"),
        ("q.csv -k 2 --seed -1", "seed"),
        ("q.csv -k 2 --columns qq", "qq"),
        ("q.csv -k 2 --columns q --reference q", "both"),
        ("q.csv -k 2 --name 3 Third", "no cluster 3"),
        ("q.csv -k 2 --encoding klingon", "klingon"),
        ("q.csv -k 3 --start-centers 1;2", "2 centres"),
        ("q.csv --start-centers 1,2;3,4", "one number for each column"),
        ("q.csv --start-centers ;", "no starting centres"),
        ("q.csv --start-centers=", "no starting centres"),
        ("q.csv -k 2 --separator | --no-header", "--help"),
        ("q.csv --start-centers gone.csv", "gone.csv"),
        ("q.csv --start-labels gone", "neither a column"),
        ("q.csv --start-labels four.txt", "one label a line"),
    ],
)
def test_a_problem_is_told_in_a_line_with_status_1(cli, arguments, words):
    assert words in cli.refusal("fit", *arguments.split())


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "fit",
        "fit q.csv",
        "fit q.csv -k two",
        "fit q.csv -k 2 --metric cosine",
        "fit q.csv -k 2 --with distance",
        "fit q.csv -k 2 -o out.csv --with colour",
        "fit q.csv -k 2 --init random --start-labels name",
        "fit q.csv -k 2 -o -",
        "sweep q.csv -k 5..2",
        "predict q.csv",
        "predict q.csv model.kmeans",
    ],
)
def test_wrong_usage_has_status_2(cli, arguments):
    ran = cli(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert "Usage:" in ran.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-o q.csv", "input file"),
        ("--report ./q.csv", "input file"),
        ("--start-centers four.txt --centers-out four.txt", "input file"),
        ("-o a.csv --centers-out ./A.csv", "both name"),
        ("-o a.csv --report nowhere/r.html", "no folder"),
        ("-o a.csv --report .", "not an ordinary file"),
        ("-o a.csv --save project.csv", ".kmeans"),
        ("--report four.txt", "four.html"),
        ("-o a.kmeans", ".csv"),
        pytest.param(f"-o {'a' * 300}.csv", "Cannot write", id="a long name"),
    ],
)
def test_outputs_are_checked_before_any_work(cli, monkeypatch, arguments, words):
    monkeypatch.setattr(fitting, "open_table", lambda *_: pytest.fail("the work began"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert words in cli.refusal("fit", "q.csv", "-k", 2, *arguments.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_running_out_of_memory_is_a_problem_like_any_other(cli, monkeypatch):
    monkeypatch.setattr(inspecting, "propose", lambda _: bytearray(2**62))
    assert "not enough memory" in cli.refusal("inspect", "q.csv")


def test_a_bug_goes_to_a_log_and_not_to_the_terminal(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(inspecting, "propose", lambda _: 1 / 0)
    monkeypatch.setattr("platformdirs.user_log_path", lambda *_, **__: tmp_path)
    ran = cli("inspect", "q.csv")
    assert (ran.status, len(ran.err.splitlines())) == (1, 2)
    assert "Traceback" in (tmp_path / "command-line.log").read_text()


@posix_only
def test_ctrl_c_tells_the_best_so_far_and_writes_nothing(cli, monkeypatch):
    cli.text("fit", "Iris-Data.dat", "-k", 3, "--init", "round-robin")  # Compiles the kernels.
    fit = clustering.fit

    def interrupted_fit(matrix, settings, token, _on_step):
        def interrupt(step):
            if step.kind == "assign" and not token.cancelled:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                while not token.cancelled:
                    threading.Event().wait(0.001)

        return fit(matrix, settings, token, interrupt)

    monkeypatch.setattr(clustering, "fit", interrupted_fit)
    ran = cli("fit", "Iris-Data.dat", "-k", 3, "--init", "round-robin", "-o", "out.csv", "--json")
    assert (ran.status, json.loads(ran.out)["stop"], ran.err) == (130, "stopped", "Stopped.\n")
    assert not Path("out.csv").exists()


INTERRUPTED_IN_POLARS = """
import contextlib, io, signal, threading, polars
from kmeans_gui.cli.waiting import carry_out

def work(progress):
    frame = polars.select(x=polars.int_range(2_000_000).cast(str))
    threading.Timer(0.01, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)).start()
    while not progress.cancelled:
        frame.write_parquet(io.BytesIO())
    print("whole", flush=True)
    progress.check()

with contextlib.suppress(Exception):
    carry_out(work)
"""


@posix_only
def test_ctrl_c_does_not_make_polars_panic():
    ran = subprocess.run([sys.executable, "-c", INTERRUPTED_IN_POLARS], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("whole\n", "")


def test_help_imports_nothing_heavy():
    ran = subprocess.run(
        [PROGRAM[0], "-X", "importtime", *PROGRAM[1:], "fit", "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert "--start-labels" in ran.stdout
    assert imported & {"click", "numba", "numpy", "polars", "PySide6"} == {"click"}


def test_a_console_without_unicode_gets_what_it_can_show(cli):
    Path("t.csv").write_text("身長,b\n1.5,2\n3.5,4\n", encoding="utf-8")
    ran = subprocess.run(
        [*PROGRAM, "inspect", "t.csv"], capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp437"}
    )
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert b"??" in ran.stdout


@posix_only
def test_a_reader_that_leaves_early_ends_the_command_quietly(cli):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*PROGRAM, "inspect", "q.csv"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")
