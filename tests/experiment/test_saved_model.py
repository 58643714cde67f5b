"""The saved model gives the app's answers on the file as it is, or says how to read the file."""

import io
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.datasets import load_svmlight_file

from svm_playground.experiment import split
from svm_playground.experiment.export.files import model_file
from svm_playground.experiment.predict.prediction import predict
from svm_playground.tables import DataError, read_table
from tests.helpers import experiment, table_text, uploaded
from tests.tables.test_real_files import FILES, MORE_FILES

AS_TEXT = {"dtype": str, "keep_default_na": False}
TIDY = [  # pandas reads these with its defaults
    *("Telco-Customer-Churn.csv", "penguins_raw.csv", "penguins.csv", "titanic_train.csv"),
    *("Social_Network_Ads.csv", "breast_cancer_data.csv"),
]


def saved(result):
    return joblib.load(io.BytesIO(model_file(result)))


def values(model, rows):
    """f(x), which shows a difference long before a label does."""
    return getattr(model, "decision_function", model.predict)(rows)


def app_values(result, content):
    prediction = predict(result, read_table(content, like=result.split.train.data.table))
    return values(result.model, prediction.rows.Z), prediction


def as_advised(error, content):
    """The file, read by the call that an error gives."""
    call = re.search(r"pd\.read_\w+\(.*\)", str(error))[0]
    return eval(call, {"pd": pd, "path": io.BytesIO(content)})


@pytest.mark.parametrize("name", FILES + MORE_FILES)
def test_every_real_file_goes_from_upload_to_a_saved_model(
    name, shared_data, more_data, monkeypatch
):
    monkeypatch.setattr(split, "MAX_KERNEL_ROWS", 1_000)
    path = (shared_data if name in FILES else more_data) / name
    result = uploaded(path).result()
    model, (expected, prediction) = saved(result), app_values(result, path.read_bytes())
    assert prediction.f[result.split.test.data.rows] == pytest.approx(result.test.f)
    assert list(model.predict(path)) == pytest.approx(list(prediction.predicted))

    if prediction.table.reading.format == "libsvm":
        rows = [load_svmlight_file(path)[0]]
    elif name in TIDY:
        rows = [pd.read_csv(path), pd.read_csv(path, dtype=str), pd.read_csv(path, **AS_TEXT)]
    elif name.endswith((".zip", ".mat")):
        rows = [prediction.table.to_frame()]
    else:
        with pytest.raises(DataError, match="file's path") as refusal:
            model.predict(pd.DataFrame({"other": [1]}))
        if "pd.read" not in str(refusal.value):  # pandas has no way to read it
            return
        rows = [as_advised(refusal.value, path.read_bytes()).dropna(how="all")]
    for each in rows:
        np.testing.assert_allclose(values(model, each[: len(expected)]), expected, atol=1e-9)


CELLS = {
    "gaps": ["1.5", "-2", "30", "?", "", " ", "NA", "0.25", "null"],
    "money": ["$1,200.50", "$3", "($4.25)", "$17.10", ""],
    "share": ["45%", "7.5%", "100%", "0.5%"],
    "town": ["Paris", "Paris", "PARIS", " Oslo ", "oslo", "Köln", ""],
    "risk": ["None", "Low", "High"],
    "region": ["NA", "EU", "", "null"],
    "code": ["007", "012", "100", "0012"],
    "rooms": ["1", "2", "2.0", "3+", ""],
    "flag": ["TRUE", "false", "True", ""],
    "day": ["13/01/2024", "01/02/2023", "05/06/2021", ""],
    "note": ["a fine day out", "None", "rain and more rain", "", "N/A"],
}


@given(
    names=st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=5, unique=True),
    delimiter=st.sampled_from(",,;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8", "cp1252", "utf-16"]),
    title=st.sampled_from(["", "", "Survey\n\n"]),
    seed=st.integers(0, 99),
)
def test_any_messy_table_gets_the_apps_answers_or_advice_that_works(
    names, delimiter, encoding, title, seed
):
    random = np.random.default_rng(seed)
    columns = {name: random.permutation(np.resize(CELLS[name], 30)) for name in names}
    frame = pd.DataFrame({**columns, "x": random.normal(size=30), "label": ["a", "b"] * 15})
    content = (title + frame.to_csv(index=False, sep=delimiter)).encode(encoding)
    roles = (("note", "text"),) if "note" in names else ()
    result = uploaded(content, holdout=0.0, roles=roles).result()
    model, expected = saved(result), result.train.f[:, 0]
    assert app_values(result, content)[0] == pytest.approx(expected)
    assert values(model, content) == pytest.approx(expected)

    options = {"sep": delimiter, "encoding": encoding, "skiprows": 2 if title else 0}
    for reading in {}, {"dtype": str}, AS_TEXT:
        rows = pd.read_csv(io.BytesIO(content), **options, **reading)
        try:
            found = values(model, rows)
        except DataError as error:
            assert reading != AS_TEXT and {"region", "code"} & set(names)
            found = values(model, rows := as_advised(error, content))
        assert found == pytest.approx(expected)
        k = seed % 30  # the other rows have no say in one row's answer
        assert values(model, rows.iloc[[k], ::-1]) == pytest.approx(expected[[k]])


def fitted(header, rows, **settings):
    text = table_text(header, rows)
    result = uploaded(text, holdout=0.0, **settings).result()
    return text, result, saved(result)


def test_a_category_called_none_survives_pandas_defaults_unless_gaps_share_its_fate():
    rows = [(k % 7 / 3, ("None", "Low", "High")[k % 3], "ab"[k % 3 > 0]) for k in range(30)]
    text, result, model = fitted(["x", "risk", "label"], rows)
    assert list(model.predict(pd.read_csv(io.StringIO(text)))) == list(result.train.y)
    new = b"x,risk\n1,\n1,NULL\n"
    assert values(model, pd.read_csv(io.BytesIO(new))) == pytest.approx(app_values(result, new)[0])

    text, result, model = fitted(["x", "risk", "label"], [*rows, (1, "", "b")])
    with pytest.raises(DataError, match=r"“risk” .* “None”.*keep_default_na=False"):
        model.predict(pd.read_csv(io.StringIO(text)))
    kept = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])
    assert values(model, kept) == pytest.approx(result.train.f[:, 0])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,y\n" + "1.5,2,p,\n2.5,7,q,\n" * 9, {}, "shifted"),
        ("1.5,2,p\n2.5,7,q\n" * 9, {}, "header=None"),
        ("a;b;y\n" + "1.200;2,5;p\n2.450;7,5;q\n" * 9, {"sep": ";"}, "1.234 for 1234"),
        ("a;b;y\n" + "1;2;p\n2;7;q\n" * 9, {}, "sep=';'"),
        (
            "a\tb\ty\nc\tc\td\n\t\tclass\n" + "1\t2\tp\n2\t9\tq\n3\t7\tq\n" * 9,
            {"sep": "\t"},
            "skiprows",
        ),
    ],
)
def test_what_pandas_misreads_is_refused_with_a_call_that_works(text, options, message):
    result = uploaded(text, holdout=0.0, roles=()).result()
    with pytest.raises(DataError, match=message) as refusal:
        saved(result).predict(pd.read_csv(io.StringIO(text), **options))
    rows = as_advised(refusal.value, text.encode())
    assert values(saved(result), rows) == pytest.approx(result.train.f[:, 0])


@pytest.mark.parametrize("header", [",a,a, b  c ,y", "a,a, b  c ,y"])
def test_names_are_matched_as_pandas_spells_them(header):
    text = "\n".join(
        [header, *(f"{'PQR'[k % 3]},{k % 4},{k % 5},{k % 7},{k % 2}" for k in range(30))]
    )
    result = uploaded(text, holdout=0.0).result()
    assert len(result.split.train.data.features) == 4
    found = values(saved(result), pd.read_csv(io.StringIO(text)))
    assert found == pytest.approx(result.train.f[:, 0])


def test_dates_may_be_text_timestamps_or_years():
    days = pd.Series(
        pd.to_datetime("2020-01-01") + pd.to_timedelta(np.arange(30) * 7 % 30 * 40, "D")
    )
    rows = zip(days.dt.strftime("%d.%m.%Y"), "ab" * 15, strict=True)
    text, result, model = fitted(["born", "label"], rows)
    for new in pd.read_csv(io.StringIO(text)), days.to_frame("born"), result.split.train.data.X:
        assert values(model, new) == pytest.approx(result.train.f[:, 0])


def test_the_threshold_and_the_words_for_odd_rows_are_saved():
    result = experiment("cancer", threshold=0.9).result()
    rows = result.split.test.data.X
    assert list(saved(result).predict(rows)) == list(result.test.predicted)
    assert list(result.model.predict(result.split.test.Z)) != list(result.test.predicted)
    model = saved(experiment("separable", task="outliers").result())
    assert model.predict([[50.0, 50.0]]).tolist() == ["odd"]


def test_a_cleaner_of_version_1_still_cleans():
    """Users hold files like this. Mend the code if this fails; never write the fixture again."""
    cleaner = joblib.load(Path(__file__).parent / "fixtures" / "version_1_cleaner.joblib")
    rows = pd.DataFrame({"Rate": ["7,5%", "?"], "town": ["PARIS", None], "day": ["02.01.2024", ""]})
    expected = {
        "rate": [0.075, np.nan],
        "town": ["Paris", "None"],
        "day (month)": ["1", "(missing)"],
    }
    pd.testing.assert_frame_equal(cleaner.transform(rows), pd.DataFrame(expected))


def test_it_can_be_refitted_on_raw_rows_and_holds_no_unused_cell():
    rows = [(f"Person{k}", k % 7 or "?", "ab"[k % 7 > 3]) for k in range(30)]
    text, _, model = fitted(["name", "x", "label"], rows)
    raw = pd.read_csv(io.StringIO(text))
    assert clone(model).fit(raw, raw["label"]).score(raw, raw["label"]) > 0.8
    assert "Person" not in repr(model["clean"].recipe)
    model["clean"].recipe["version"] += 1
    with pytest.raises(DataError, match="newer"):
        model.predict(raw)
