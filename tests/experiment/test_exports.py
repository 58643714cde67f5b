import codecs
import csv
import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from svm_playground.experiment.export.files import csv_file, fitted_rows, model_file, predicted_rows
from svm_playground.experiment.predict import samples
from svm_playground.experiment.predict.prediction import predict
from svm_playground.experiment.predict.ranking import order_of, rank_columns
from svm_playground.tables import read_table
from tests.helpers import experiment, table_text, uploaded

ROOT = Path(__file__).parents[2]
SHOP = table_text(
    ["size", "colour", "grade", "price"],
    [(k * 0.37 % 3, ("red", "blue", "")[k % 3], "ABC"[k % 5 % 3], k * 7.5 % 40) for k in range(30)],
)
SAVED = {"classes": {"target": "grade"}, "number": {"target": "price", "kernel": "linear"}}


def test_the_rows_carry_alpha_group_slack_and_prediction():
    result = experiment(holdout=0.2).result()
    rows = pd.read_csv(io.BytesIO(csv_file(fitted_rows(result))))
    assert sorted(rows["row"]) == list(range(1, 201))
    train, held = rows[rows["set"] == "training"], rows[rows["set"] == "held-out"]
    assert len(held) == 40
    assert held[["alpha", "group", "slack"]].isna().all(axis=None)

    X = train[["x1", "x2"]].to_numpy()
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    oracle = SVC(C=10, gamma=1, tol=1e-8).fit(Z, train["y"])
    alpha, f = np.zeros(len(Z)), oracle.decision_function(Z)
    alpha[oracle.support_] = np.abs(oracle.dual_coef_[0])
    assert train["alpha"].to_numpy() == pytest.approx(alpha, abs=0.02)
    assert train["slack"].to_numpy() == pytest.approx(
        np.maximum(1 - (2 * train["y"].to_numpy() - 1) * f, 0), abs=1e-3
    )
    assert list(train["group"] == "bound") == list(alpha == 10)
    assert list(train["predicted"]) == list(oracle.predict(Z))


def test_a_users_column_keeps_its_name_beside_ours():
    text = table_text(["row", "alpha", "predicted"], [(k % 7, k / 3, k > 9) for k in range(20)])
    rows = fitted_rows(uploaded(text, target="predicted").result())
    assert rows.columns.is_unique
    assert str(19 / 3) in set(rows["alpha"])
    assert {"row (SVM)", "alpha (SVM)", "predicted (SVM)"} < set(rows.columns)


def test_predictions_repeat_every_row_and_cell_as_written():
    new = (
        "phone;Size;colour;zip;code;rate;change\n"
        "+447700900000;1,10; red;01;2E2;2%;-1,5\n"
        ";;;;;;\n"
        "+44 7700 900001;2;BLUE;02;=1+1;3%;-\n"
        "\n"
        "+447700900002;;red;03;3;4%;0\n"
        "Source: the shop;;;;;;\n\n"
    )
    result = uploaded(SHOP, target="grade", roles=(("price", "drop"),)).result()
    prediction = predict(result, read_table(new.encode(), result.split.train.data.table))
    header, *rows = csv.reader(
        io.StringIO(csv_file(predicted_rows(prediction)).decode("utf-8-sig"))
    )
    written = [
        line.split(";") if line else [""] * 7 for line in new.replace("=", "'=").splitlines()
    ]
    assert [header[-7:], *(row[-7:] for row in rows)] == written[:-1]
    assert [row[0] for row in rows] == list("123456")
    assert [row[1] for row in rows[::2]] == list(prediction.predicted)
    assert {cell for row in rows[1::2] for cell in row[1:-7]} == {""}
    assert "3 empty or skipped rows" in " ".join(prediction.notes)


@pytest.mark.parametrize(
    ("scene", "title", "first"),
    [
        (experiment("imbalanced"), "most likely class 1", "1"),
        (experiment("cancer"), "most likely malignant", "malignant"),
    ],
)
def test_the_ranking_puts_the_rarer_class_first(scene, title, first):
    result = scene.result()
    prediction, order = predict(result, samples.to_try(result)["unseen"]), order_of(result)
    rows = predicted_rows(prediction, rank_columns(prediction, order, 3))
    assert order.title == title
    assert sorted(rows["rank"]) == list(range(1, len(rows) + 1))
    assert rows.loc[rows["in top 3"], "predicted"].tolist() == [first] * 3


def test_no_text_becomes_a_formula_and_numbers_are_unharmed():
    texts = ["=1+1", "+x", "-x", "@x", "\t=1", "-1+1", "-1", "+2.5e3", 'é, "好"', None]
    numbers = [-1.5, 1e-7, -3, 0.1 + 0.2, np.nan, 0, 0, 0, 0, 0]
    days = pd.to_datetime(["2024-02-01"] * 9 + [None])
    content = csv_file(pd.DataFrame({"=A1": texts, "-5": numbers, "@day": days}))
    assert content.startswith(codecs.BOM_UTF8)
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert header == ["'=A1", "-5", "'@day"]
    assert [row[0] for row in rows] == [*(f"'{text}" for text in texts[:6]), *texts[6:9], ""]
    assert [float(row[1]) for row in rows[:4]] == numbers[:4]
    assert (rows[4][1], rows[0][2], rows[-1][2]) == ("", "2024-02-01", "")


def test_the_model_takes_a_table_as_pandas_reads_it():
    random = np.random.default_rng(0)
    rows = [
        (k % 9 or "", random.choice(["1", "2", ""]), k % 3 == 0, random.choice(["a", "b", ""]))
        for k in range(60)
    ]
    notes = ["", "one small step", "a giant leap", "another fine mess"]
    rows = [(*row, notes[k % 4], random.choice(["yes", "no"])) for k, row in enumerate(rows)]
    text = table_text(["age", "code", "flag", "kind", "note", "label"], rows)
    result = uploaded(text, roles=(("code", "category"), ("note", "text")), holdout=0.0).result()
    model, table = joblib.load(io.BytesIO(model_file(result))), pd.read_csv(io.StringIO(text))
    assert model.decision_function(table.iloc[:, ::-1]) == pytest.approx(result.train.f[:, 0])
    assert model.decision_function(result.split.train.data.X) == pytest.approx(result.train.f[:, 0])
    for k in range(6):
        assert model.decision_function(table.iloc[[k]]) == pytest.approx(result.train.f[k])


def test_models_load_without_the_interface(tmp_path):
    scenes = [experiment("messages", strategy="ovr"), experiment("diabetes"), experiment()]
    for k, scene in enumerate(scenes):
        result = scene.result()
        (tmp_path / f"{k}.joblib").write_bytes(model_file(result))
        joblib.dump((result.split.train.data.X, result.train.predicted), tmp_path / f"{k}.rows")
    program = f"""
import sys, joblib, numpy as np
sys.modules.update(dict.fromkeys(["datasets", "streamlit", "plotly"]))
for k in range({len(scenes)}):
    X, expected = joblib.load(f"{{sys.argv[1]}}/{{k}}.rows")
    found = joblib.load(f"{{sys.argv[1]}}/{{k}}.joblib").predict(X)
    print(np.allclose(found, expected) if found.dtype == float else all(found == expected))
"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path], cwd=ROOT, capture_output=True)
    assert done.stdout.split() == [b"True"] * len(scenes), done.stderr


def test_a_saved_model_can_be_refitted_without_the_pages_time_limit():
    result = replace(experiment("iris", strategy="ovr"), time_limit=20.0).result()
    assert joblib.load(io.BytesIO(model_file(result)))[-1].estimator.time_limit is None
    assert result.model.estimator.time_limit == 20


@pytest.mark.parametrize("name", SAVED)
def test_a_model_saved_by_version_1_still_opens(name):
    """Users hold files like these. Mend the code if this fails; never write the fixtures again."""
    saved = joblib.load(Path(__file__).parent / "fixtures" / f"version_1_{name}.joblib")
    result, rows = (
        uploaded(SHOP, holdout=0.0, **SAVED[name]).result(),
        pd.read_csv(io.StringIO(SHOP)),
    )
    if name == "classes":
        assert list(saved.predict(rows)) == list(result.train.predicted)
        expected = result.pipeline.decision_function(result.split.train.data.X)
        assert saved.decision_function(rows) == pytest.approx(expected, abs=0.01)
    else:
        assert saved.predict(rows) == pytest.approx(result.train.predicted, abs=0.1)
        assert saved[-1].coef_ == pytest.approx(result.model.coef_, abs=0.1)
