"""The exported script, which runs on LIBSVM, against the result that it was made from."""

import ast
import subprocess
import sys

import numpy as np
import pytest

from svm_playground.experiment import estimators, split
from svm_playground.experiment.export.script import script_of
from svm_playground.settings.fields import Point
from svm_playground.tables import EXAMPLES, TOYS
from tests.helpers import experiment, table_text, uploaded

PLACED = (Point(3, 0.5, 0.2, 1), Point(300, -1.0, -0.5, 0), Point(301, 2.0, 1.5, 2))


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Run an experiment's script beside its files, compare everything, and return the script."""
    monkeypatch.chdir(tmp_path)

    def check(scene):
        result, script, names = scene.result(), script_of(scene.result()), {}
        for upload in filter(None, (scene.files.train, scene.files.test)):
            (tmp_path / upload.table.name).write_bytes(upload.content)
        exec(script, names)
        printed = [float(line.split(":")[1]) for line in capsys.readouterr().out.splitlines()]
        parts = [(name, scored) for name in ("train", "test") if (scored := getattr(result, name))]
        assert printed[-1] == pytest.approx(result.baseline_score)
        for (name, scored), score in zip(parts, printed[:-1], strict=True):
            X, model = names[f"X_{name}"], names["model"]
            assert list(map(str, names[f"y_{name}"])) == list(map(str, scored.y))
            assert score == pytest.approx(scored.score, abs=max(0.002, 1.01 / len(scored.y)))
            if result.split.is_regression:
                assert model.predict(X) == pytest.approx(
                    scored.predicted, abs=0.01 * scored.y.std()
                )
            elif scored.f.shape[1] == 1:
                assert model.decision_function(X) == pytest.approx(scored.f[:, 0], abs=0.02)
            else:
                scores = estimators.class_scores(result.model, scored.f)
                assert np.mean(np.abs(model.decision_function(X) - scores) < 0.02) > 0.99
        return script

    return check


@pytest.mark.parametrize("data", [*TOYS, *EXAMPLES])
def test_every_toy_and_example_is_reproduced(check, data):
    script = check(experiment(data))
    imports = [n for n in ast.walk(ast.parse(script)) if isinstance(n, ast.Import | ast.ImportFrom)]
    modules = {(getattr(n, "module", "") or n.names[0].name).partition(".")[0] for n in imports}
    assert modules <= {"numpy", "pandas", "sklearn"}
    assert len(script.splitlines()) < 90 or data == "messages"


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("moons", {"holdout": 0.3, "scaling": "minmax", "kernel": "poly", "degree": 2, "seed": 7}),
        ("moons", {"kernel": "sigmoid", "gamma": 0.1, "coef0": -1.0, "C": 1.0}),
        ("moons", {"placed": PLACED, "removed": frozenset(range(5, 60)), "holdout": 0.25}),
        ("imbalanced", {"placed": PLACED[:2], "balanced": True, "gamma": "scale"}),
        ("moons", {"placed": PLACED, "removed": frozenset(range(200)) - {3}}),
        ("sine", {"placed": PLACED[:2], "removed": frozenset({1, 2}), "holdout": 0.2}),
        ("separable", {"hard": True, "kernel": "linear", "scaling": "none"}),
        ("moons", {"size": 5, "holdout": 0.5}),
        ("wine", {"strategy": "ovr", "balanced": True}),
        ("iris", {"only": ("sepal length (cm)", "petal width (cm)"), "gamma": "auto"}),
        ("cancer", {"large": "pca", "holdout": 0.0}),
        ("wine", {"model": "nu", "nu": 0.2}),
        ("moons", {"model": "nu"}),
        ("diabetes", {"model": "nu", "kernel": "linear"}),
        ("cancer", {"threshold": -0.6}),
        ("imbalanced", {"costs": (1.0, 9.0), "holdout": 0.3}),
        ("moons", {"placed": PLACED, "removed": frozenset(range(200)), "holdout": 0.5}),
        ("diabetes", {"scaling": "none", "epsilon": 5.0, "C": 100.0}),
    ],
)
def test_every_kind_of_scene_is_reproduced(check, data, settings):
    check(experiment(data, **settings))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("titanic_train.csv", {}),
        ("titanic_train.csv", {"roles": (("Pclass", "category"), ("Name", "text"))}),
        ("winequality-red.csv", {"task": "regression"}),
        ("heart_scale", {"kernel": "linear"}),
        ("heart_scale", {"only": ("x1", "x8")}),
        ("auto-mpg.data", {}),
        ("watermelon3_0_Ch.csv", {}),
    ],
)
def test_real_files_are_reproduced(check, shared_data, name, settings):
    check(uploaded(shared_data / name, **settings))


def test_a_separate_test_file_is_read_too(check):
    rows = np.random.default_rng(0).normal(size=(80, 2)).round(2)
    lines = [f"{a};{b};{'ja' if a > b else 'nein'}".replace(".", ",") for a, b in rows]
    flipped = [";".join(line.split(";")[::-1]) for line in lines[60:]]
    check(uploaded("\n".join(["a;b;label", *lines[:60]]), "\n".join(["label;b;a", *flipped])))


def test_wide_libsvm_files_of_different_widths_line_up(check):
    def lines(n, widest):
        return "".join(f"{k % 2} {1 + k % 2}:1 {widest - k}:0.5\n" for k in range(n))

    check(uploaded(lines(40, 900), lines(10, 905)))


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_sample_and_classes_of_one_row_are_reproduced(check, monkeypatch, task):
    monkeypatch.setattr(split, "MAX_KERNEL_ROWS", 40)
    x = np.random.default_rng(1).normal(size=400).round(3)
    y = np.where(x > 0, 1, 0)
    y[[7, 50, 60, 70]] = 2, 3, 3, 3
    scene = uploaded(table_text(["x", "y"], zip(x, y, strict=True)), target="y", task=task)
    assert len(scene.result().test.y) == 40 < scene.split().available
    assert "Fit on a sample" in check(scene)


@pytest.mark.parametrize(
    ("data", "kernel"), [("moons", "rbf"), ("wine", "poly"), ("messages", "linear")]
)
def test_odd_rows_are_ranked_without_their_own_term(data, kernel):
    result, names = experiment(data, task="outliers", kernel=kernel, nu=0.2).result(), {}
    exec(script_of(result), names)
    f = result.train.f[:, 0]
    assert names["f"] == pytest.approx(f, abs=0.01 * np.abs(f).max())


def test_the_script_ends_with_the_refit_on_all_rows(capsys):
    scene, names = experiment("diabetes"), {}
    refitted = scene.on_all_rows().result()
    exec(script_of(scene.result(), refitted=refitted), names)
    assert "held-out R2" in capsys.readouterr().out
    assert names["model"].predict(names["X"]) == pytest.approx(refitted.train.predicted, abs=0.5)


def test_awkward_names_stay_text_and_only_the_libraries_are_needed(tmp_path):
    header = ['"a""b\'c"', '"x\nimport os"', "{y}\\", '"""""""label"']
    rows = [(k, k * 7 % 5, "uv"[k % 3 > 0], "=1+1" if k > 20 else "'); 1/0 #") for k in range(40)]
    scene = uploaded(table_text(header, rows), roles=(("a\"b'c", "number"),))
    path = tmp_path / 'it\'s "mine".csv'
    path.write_bytes(scene.files.train.content)
    (tmp_path / "model.py").write_text(script_of(scene.result(), [str(path)]), "utf-8")
    done = subprocess.run([sys.executable, "-I", tmp_path / "model.py"], capture_output=True)
    assert not done.stderr
    assert f"held-out accuracy: {scene.result().test.score}" in done.stdout.decode()
