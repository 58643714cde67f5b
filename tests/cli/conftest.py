import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from svm_playground import cli
from tests.helpers import table_text


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds train.csv and new.csv."""
    monkeypatch.chdir(tmp_path)
    points = np.random.default_rng(0).normal(size=(130, 2)).round(3)
    rows = [
        (a, b, "uv"[k % 2], "in" if a * a + b * b < 1.3 else "out")
        for k, (a, b) in enumerate(points)
    ]
    Path("train.csv").write_text(table_text(["a", "b", "kind", "label"], rows[:100]))
    Path("new.csv").write_text(table_text(["kind", "b", "a"], [row[2::-1] for row in rows[100:]]))

    def run(line, *more):
        status = cli.run([*line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        found = json.loads(out, parse_constant=pytest.fail) if "--json" in line and out else None
        return SimpleNamespace(status=status, out=out, err=err, json=found)

    return run
