import os
import runpy
from pathlib import Path

import joblib
import pandas as pd
import pytest
from distributed import LocalCluster

from svm_playground.cli import options
from svm_playground.experiment import Experiment
from svm_playground.settings import KINDS
from svm_playground.text import score
from tests.helpers import table_text, uploaded


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--scale none --gamma auto", 0.66925),
        ("--scale minmax --gamma auto", 0.9615),
        ("--scale minmax --C 2 --gamma 2", 0.96875),
    ],
)
def test_the_practical_guides_figures_are_reproduced(command, shared_data, flags, expected):
    files = shared_data / "svmguide1", "--test", shared_data / "svmguide1.t"
    found = command(f"fit --json {flags}", *files).json
    assert found["test_score"] == pytest.approx(expected, abs=1.01 / 4000)
    assert found["baseline_score"] == 0.5


def test_tuning_svmguide1_reaches_the_guides_score(command, shared_data):
    files = shared_data / "svmguide1", "--test", shared_data / "svmguide1.t"
    found = command("fit --json --tune", *files).json
    assert found["test_score"] >= 0.965
    assert found["C"] == found["tuning"]["recommended"]["C"]


def test_tuning_keeps_to_the_kernel_range_and_epsilon_given(command):
    line = "fit train.csv --target a --tune --kernel linear --log2c -3 1 --epsilon 0.3 --folds 3"
    found = command(f"{line} --metric mse --json").json
    assert (found["kernel"], found["epsilon"], found["tuning"]["folds"]) == ("linear", 0.3, 3)
    assert 1 / 8 <= found["C"] <= 2
    assert found["tuning"]["recommended"]["cv_score"] > 0
    assert "3-fold CV R²" in command(line).out


def test_the_figures_are_those_of_the_page(command):
    line = (
        "fit train.csv --kernel poly --degree 2 --coef0 0.5 --C 3 --seed 5 --holdout 0.3 --balanced"
    )
    settings = {"kernel": "poly", "degree": 2, "coef0": 0.5, "C": 3.0, "seed": 5, "holdout": 0.3}
    result = uploaded(Path("train.csv"), balanced=True, **settings).result()
    found = command(f"{line} --json").json
    assert found["test_score"] == result.test.score
    assert found["baseline_score"] == result.baseline_score
    assert found["n_support"] == len(result.support)
    assert f"Held-out accuracy  {score(result.test.score)}" in command(line).out


def test_inspect_accounts_for_every_column_and_takes_overrides(command):
    Path("odd.txt").write_bytes(
        "title\n1,5|é|01/02/2024\n2,5|a|02/02/2024\n4|a|05/02/2024".encode("cp850")
    )
    line = "inspect odd.txt --delimiter bar --decimal , --encoding cp850 --no-header --skip-rows 1"
    more = "--day-first", "--target", "column 1", "--role", "column 2=text"
    found = command(f"{line} --json", *more).json
    assert [column["role"] for column in found["columns"]] == ["target", "text", "date"]
    assert (found["n_rows"], found["task"], found["reading"]["day_first"]) == (
        3,
        "regression",
        True,
    )
    assert "TF-IDF" in command(line, *more).out


def test_notes_advice_and_an_unfinished_fit_are_printed(command):
    rows = [(k * 618 % 1000, k * 0.37 % 1, k * k % 7 < 2) for k in range(3000)]
    Path("noise.csv").write_text(table_text(["a", "b", "label"], [*rows, (1, 1, "")]))
    out = command("fit noise.csv --scale none --C 1000 --time-limit 1e-9 --epsilon 2").out
    for expected in (
        "1 row with no target",
        "UNFINISHED",
        "Try --scale standard",
        "--epsilon has no",
    ):
        assert expected in out


def test_undefined_figures_are_null_in_json(command):
    found = command("fit train.csv --json --holdout 0 --kernel sigmoid --coef0 -1").json
    assert found["test_score"] is found["margin_width"] is found["duality_gap"] is None
    assert command("fit train.csv --json --C inf --gamma 9").json["C"] is None


def test_the_model_script_rows_and_predictions_agree(command):
    outputs = "--save m.joblib --script m.py --rows rows.csv --predict new.csv --out out.csv"
    found = command(f"fit train.csv {outputs} --probabilities --json").json
    new, out = pd.read_csv("new.csv"), pd.read_csv("out.csv")
    assert out[new.columns].equals(new)
    assert list(out["predicted"]) == list(joblib.load("m.joblib").predict(new))
    assert list(out["predicted"]) == list(runpy.run_path("m.py")["model"].predict(new))
    assert (out["P(in)"] + out["P(out)"]).to_numpy() == pytest.approx(1)
    assert (pd.read_csv("rows.csv")["alpha"] > 0).sum() == found["n_support"]
    assert found["prediction"]["drifted"] is False


def test_drift_is_reported(command):
    pd.read_csv("new.csv").eval("b = b + 3").to_csv("new.csv", index=False)
    assert "has drifted: “b”" in command("fit train.csv --predict new.csv --out out.csv").out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit absent.csv", "absent.csv"),
        ("inspect .", "directory"),
        ("fit train.csv --target nothing", "“nothing”"),
        ("fit train.csv --C -1", "above 0"),
        ("fit train.csv --kernel cubic", "linear"),
        ("fit train.csv --colour red", "--colour"),
        ("fit train.csv --role a", "COLUMN=ROLE"),
        ("fit train.csv --role kind=number", "“kind”"),
        ("fit train.csv --encoding klingon", "--encoding"),
        ("fit train.csv --test new.csv", "“label”"),
        ("fit train.csv --test train.csv --holdout 0.1", "not both"),
        ("fit new.csv --target a --C inf", "for classes"),
        ("fit train.csv --target a --predict new.csv", "--out"),
        ("fit train.csv --target a --role label=category --predict new.csv --out o.csv", "“label”"),
        ("fit train.csv --tune --C 2", "--log2c"),
        ("fit train.csv --tune --metric r2", "accuracy"),
        ("fit train.csv --scheduler tcp://127.0.0.1:1", "--tune"),
        ("fit train.csv --save ./train.csv", "overwrite"),
        ("fit train.csv --predict new.csv --out link.csv", "overwrite"),
        ("fit train.csv --save m --script m", "overwrite"),
        ("fit train.csv --rows rows.xlsx", "CSV"),
        ("fit train.csv --script m.py --save absent/m.joblib", "no folder"),
        ("fit train.csv --save .", "directory"),
        ("fit train.csv --probabilities", "--predict"),
        ("--port 70000", "65535"),
    ],
)
def test_an_error_is_one_message_before_any_fit_and_no_file_changes(
    command, monkeypatch, line, cause
):
    monkeypatch.setattr(Experiment, "result", lambda self, report: self.split() and pytest.fail())
    os.link("new.csv", "link.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = command(line)
    assert done.status
    assert not done.out
    assert done.err.count("\n") == 1
    assert cause in done.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_ctrl_c_leaves_an_earlier_model_as_it_was(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    Path("m.joblib").write_text("earlier")
    monkeypatch.setattr(Experiment, "result", interrupt)
    done = command("fit train.csv --save m.joblib")
    assert (done.status, done.err) == (130, "svm-playground: Stopped.\n")
    assert Path("m.joblib").read_text() == "earlier"


def test_the_help_lists_every_choice_that_the_settings_have(command, capsys):
    with pytest.raises(SystemExit):
        options.parser().parse_args(["fit", "--help"])
    help = capsys.readouterr().out
    for name in ("kernel", "scaling", "large", "strategy", "task", "metric"):
        assert all(key in help for key in KINDS[name].options), name


def test_a_search_on_a_dask_scheduler_finds_the_same(command):
    line = "fit train.csv --json --tune --log2c 1 3 --log2g -1 -1 --folds 2"
    local = {"processes": False, "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, host="127.0.0.1", **local) as cluster:
        found = command(line, "--scheduler", cluster.scheduler_address).json
        assert cluster.scheduler.n_tasks
    assert found["tuning"] == command(line).json["tuning"]


def test_cells_named_as_missing_are_so_for_the_fit_the_script_and_the_saved_model(command):
    clean = pd.read_csv("train.csv")
    gaps = {"a": clean.index % 9 == 0, "b": clean.index % 7 == 0, "kind": clean.index % 5 == 0}
    for name, fill in ("blank", ["", "", ""]), ("coded", [-999.0, "n.d.", "n.d."]):
        filled = {c: clean[c].mask(gaps[c], word) for c, word in zip(gaps, fill, strict=True)}
        clean.assign(**filled).to_csv(f"{name}.csv", index=False)
    blank = command("fit blank.csv --json --save blank.joblib").json
    flags = "--missing -999 --missing n.d. --save coded.joblib --script coded.py"
    coded = command(f"fit coded.csv --json {flags}").json
    assert (coded["test_score"], coded["n_support"]) == (blank["test_score"], blank["n_support"])

    expected, saved = (
        joblib.load(f"{name}.joblib").decision_function(pd.read_csv(f"{name}.csv"))
        for name in ("blank", "coded")
    )
    assert saved == pytest.approx(expected)
    script = runpy.run_path("coded.py")
    assert script["model"].decision_function(script["X"]) == pytest.approx(expected, abs=0.01)
