"""Users hold files like these. Mend the code if a test fails; never write the fixtures again."""

import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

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
