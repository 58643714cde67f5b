"""Chemical analyses of wines, as shipped with scikit-learn."""

import pandas as pd
from sklearn.datasets import load_wine

TITLE, TASK, TARGET = "Wine", "classification", "cultivar"


def load() -> pd.DataFrame:
    bunch = load_wine(as_frame=True)
    return pd.DataFrame(bunch.data).assign(cultivar=bunch.target_names[bunch.target])
