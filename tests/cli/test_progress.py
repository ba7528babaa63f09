import io
import sys
import time

import pytest

from kmeans_gui.cli import waiting
from kmeans_gui.cli.waiting import Answer, carry_out


class Console(io.StringIO):
    is_terminal = True

    def isatty(self):
        return self.is_terminal


@pytest.fixture
def console(monkeypatch):
    monkeypatch.setattr(waiting, "_QUIET_SECONDS", 0.001)
    monkeypatch.setattr(waiting, "_TICK_SECONDS", 0.001)
    return Console()


def work_until_shown(console, seconds):
    def work(progress):
        progress.begin("Clustering")
        progress.advance(0.5)
        deadline = time.monotonic() + seconds
        while "50%" not in console.getvalue() and time.monotonic() < deadline:
            time.sleep(0.001)
        return Answer("done")

    return work


def test_a_terminal_gets_a_progress_bar(console, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stderr", console)
    carry_out(work_until_shown(console, 30))
    assert "Clustering  50%" in console.getvalue()
    assert capsys.readouterr().out == "done\n"


def test_a_pipe_gets_none(console, monkeypatch):
    monkeypatch.setattr(sys, "stderr", console)
    console.is_terminal = False
    carry_out(work_until_shown(console, 0.2))
    assert console.getvalue() == ""
