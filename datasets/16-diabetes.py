"""Diabetes a year after ten measurements, as shipped with scikit-learn."""

import pandas as pd
from sklearn.datasets import load_diabetes

TITLE, TASK, TARGET = "Diabetes", "regression", "progression"


def load() -> pd.DataFrame:
    bunch = load_diabetes(scaled=False, as_frame=True)
    return pd.DataFrame(bunch.data).assign(progression=bunch.target)
