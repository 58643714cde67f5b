"""Measurements of cell nuclei in breast tumours, as shipped with scikit-learn."""

import pandas as pd
from sklearn.datasets import load_breast_cancer

TITLE, TASK, TARGET = "Breast cancer", "classification", "diagnosis"


def load() -> pd.DataFrame:
    bunch = load_breast_cancer(as_frame=True)
    return pd.DataFrame(bunch.data).assign(diagnosis=bunch.target_names[bunch.target])
