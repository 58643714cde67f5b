import io
from pathlib import Path

import joblib
import openpyxl
import pandas as pd

from tests.helpers import table_text

NEW_ROWS = "Your file of new rows"


def download(app, label):
    with app.page.expect_download() as started:
        app.page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_bytes()


def test_a_newcomer_sees_drift_without_a_file(app):
    app.open("/predict")
    assert "No drift found" in app.text
    assert float(app.facts()["New accuracy"]) > 0.95
    app.click("Shifted rows")
    assert "has drifted: “x1”" in app.text
    assert app.traces("drift-features")["new, drifted"]["x"][0] > 0.8
    assert 0 < float(app.facts()["Support vector overlap"]) < 1
    for data in ("Diabetes", "Short messages"):
        app.choose("Data set", data)
        assert set(app.traces("drift-values")) == {"held-out", "new"}


def test_a_file_is_predicted_and_everything_downloads(app):
    rows = [(k * 0.37, "uv"[k % 2], "=1+1" if k > 20 else "no") for k in range(40)]
    train = table_text(["<b>x</b>", "![a](b)", "label"], rows)
    app.open("/predict").upload(("train.csv", train.encode()))
    app.upload(("new.csv", b"<b>x</b>,other\n1,2\n"), NEW_ROWS)
    assert "needs: “![a](b)”" in app.text

    new = table_text(["![a](b)", "note", "<b>x</b>"], [("u", "@a", 14), ("w", "b", -1)])
    app.upload(("new.csv", new.encode()), NEW_ROWS).click("Platt probabilities")
    for expected in ("Too few rows", "“note”", "“w”", "<b>x</b>"):
        assert expected in app.text
    out = pd.read_csv(io.BytesIO(download(app, "Predictions as CSV")))
    assert (list(out["predicted"]), list(out["note"])) == (["'=1+1", "no"], ["'@a", "b"])
    assert out["P(=1+1)"][0] > 0.5

    app.go("Playground").click("Take it away")
    model = joblib.load(io.BytesIO(download(app, "Fitted model")))
    assert list(model.predict(pd.read_csv(io.StringIO(new)))) == ["=1+1", "no"]
    assert "FILE = 'train.csv'" in download(app, "Python script").decode()
    assert len(pd.read_csv(io.BytesIO(download(app, "Rows as CSV")))) == 40
    assert app.go("Predict").facts()["New rows"] == "2"


def test_a_workbooks_other_sheet_is_ranked_by_a_refitted_model_and_explained(app):
    rows = [(k * 0.37, k * 0.61 % 1, "yes" if k > 27 else "no") for k in range(40)]
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("notes", "by"), *[("none", "me")] * 9]:
        book.active.append(row)
    sheet = book.create_sheet("New")
    for row in [("id", "u", "v"), ("01", 1, 0.5), ("02", 14, 0.5), ("03", "n.d.", 0.5)]:
        sheet.append(row)
    book.save(content)
    app.open("/predict").upload(("train.csv", table_text(["u", "v", "label"], rows).encode()))
    assert "lacks 2 columns" in app.upload(("new.xlsx", content.getvalue()), NEW_ROWS).text
    assert "it holds “n.d.”" in app.choose("Sheet", "New").text
    assert app.click("Count “n.d.” as missing").facts()["New rows"] == "3"

    assert "fitted on 40 rows" in app.click("Refit on all rows").text
    box = app.page.get_by_label("Take the N most likely yes")
    box.fill("2")
    box.press("Enter")
    top = pd.read_csv(io.BytesIO(download(app.settle(), "Top 2 as CSV")), dtype=str)
    assert (top["id"][0], list(top["rank"])) == ("02", ["1", "2"])
    app.page.get_by_test_id("stDataFrame").first.click(position={"x": 16, "y": 52})
    assert "Why this row" in app.settle().text
