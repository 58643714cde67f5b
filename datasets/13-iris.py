"""Measurements of iris flowers, as shipped with scikit-learn."""

import pandas as pd
from sklearn.datasets import load_iris

TITLE, TASK, TARGET = "Iris", "classification", "species"


def load() -> pd.DataFrame:
    bunch = load_iris(as_frame=True)
    return pd.DataFrame(bunch.data).assign(species=bunch.target_names[bunch.target])
