"""Users hold files like these. Mend the code if a test fails; never write the fixtures again."""

import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from svm import SVC, versions

FOLDER = Path(__file__).parent / "fixtures" / "models-v1"
STORED = json.loads((FOLDER / "predictions.json").read_text())
ROWS = pd.read_csv(FOLDER / "rows.csv")


@pytest.mark.parametrize("name", STORED)
def test_a_model_of_version_1_predicts_as_it_did(name):
    model, stored = joblib.load(FOLDER / f"{name}.joblib"), STORED[name]
    assert model.predict(ROWS).tolist() == pytest.approx(stored["predicted"])
    if "decision" in stored:
        np.testing.assert_allclose(model.decision_function(ROWS), stored["decision"], atol=1e-6)


@pytest.mark.parametrize("name", STORED)
def test_a_model_of_version_1_can_be_fitted_again(name):
    model = joblib.load(FOLDER / f"{name}.joblib")
    answers = model.predict(ROWS)
    assert clone(model).fit(ROWS, answers).score(ROWS, answers) > 0.75


@pytest.mark.parametrize("name", STORED)
def test_a_model_of_version_1_can_be_saved_again(name):
    model = pickle.loads(pickle.dumps(joblib.load(FOLDER / f"{name}.joblib")))
    assert model.predict(ROWS).tolist() == pytest.approx(STORED[name]["predicted"])


def test_a_saved_model_has_a_version_and_names_its_kernel():
    model = SVC(kernel="poly").fit([[0], [1]], [0, 1])
    state = model.__getstate__()
    assert state["format_version"] == 2
    assert state["_expansion"].__getstate__()["kernel"] == "poly"
    assert b"Formula" not in pickle.dumps(model)


def test_a_newer_model_is_refused_even_if_it_holds_unknown_classes(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(versions, "VERSION", versions.VERSION + 1)
        saved = pickle.dumps(SVC().fit([[0], [1]], [0, 1])).replace(b"Machine", b"Unknown")
    with pytest.raises(ValueError, match=r"newer SVM Playground.*Upgrade"):
        pickle.loads(saved)
