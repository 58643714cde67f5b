from pathlib import Path

import joblib
import pandas as pd
import pytest


def test_a_refitted_model_ranks_a_file_that_has_options_of_its_own(command):
    Path("new.csv").write_text("id~a~b~kind\n01~0~0~u\n02~2~n.d.~v\n")
    own = "--predict-option delimiter=~ --predict-option missing=n.d."
    done = command(
        f"fit train.csv --refit --save m.joblib --predict new.csv --out o.csv --top 1 {own}"
    )
    assert done.status == 0, done.err
    out = pd.read_csv("o.csv", dtype=str)
    assert out[["id", "b", "predicted"]].to_numpy().tolist() == [
        ["01", "0", "in"],
        ["02", "n.d.", "out"],
    ]
    assert sorted(out["rank"]) == ["1", "2"]
    assert joblib.load("m.joblib")["prepare"]["numbers"]["scale"].n_samples_seen_ == 100


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("colour=red", "NAME is one of"),
        ("header=maybe", "yes or no"),
        ("skip_rows=x", "whole number"),
    ],
)
def test_a_files_own_option_is_checked(command, option, message):
    assert message in command(f"fit train.csv --test train.csv --test-option {option}").err


def test_inspect_shows_other_encodings_and_the_runners_up(command):
    Path("old.csv").write_bytes("věk,u,v\n1,2.5,3.5\n2,0.5,1.5\n1,4.5,2.5\n".encode("cp1250"))
    assert command("inspect old.csv --json").json["encodings"]["cp1250"] == "věk"
    assert "runners-up, for --target: “věk”" in command("inspect old.csv --encoding cp1250").out
