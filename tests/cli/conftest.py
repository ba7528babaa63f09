import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris

from kmeans_gui.cli.exits import exit_status


@dataclass
class Ran:
    status: int
    out: str
    err: str


class CommandLine:
    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        status = exit_status([str(argument) for argument in arguments])
        return Ran(status, *self._capsys.readouterr())

    def text(self, *arguments):
        ran = self(*arguments)
        assert ran.status == 0, ran.err
        return ran.out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"), parse_constant=pytest.fail)

    def refusal(self, *arguments):
        ran = self(*arguments)
        assert (ran.status, ran.out) == (1, "")
        assert ran.err.startswith("Error: ")
        assert len(ran.err.splitlines()) <= 2
        return ran.err


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs kmeans-cli in a folder that holds q.csv, four.txt and Iris-Data.dat."""
    monkeypatch.chdir(tmp_path)
    iris = load_iris()
    np.savetxt("Iris-Data.dat", np.column_stack([iris.target + 1, (iris.data * 10).round()]), fmt="%d")
    Path("q.csv").write_text("name,q\na,0\nb,\nc,2\nd,10\ne,12\n")
    Path("four.txt").write_text("1 2\n3 2\n4 5\n6 5\n")
    return CommandLine(capsys)
