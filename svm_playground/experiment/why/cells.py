"""A column's values in the user's own units, and in words."""

from typing import Any

import numpy as np
import pandas as pd

from svm_playground.experiment.row_text import cell_text
from svm_playground.tables import Dataset, Role
from svm_playground.tables.dataset import EPOCH, YEAR


def role_of(data: Dataset, feature: str) -> Role:
    used = data.plan.used if data.plan else ()
    return next((column.role for column in used if feature in column.features), "number")


def values_of(data: Dataset, feature: str) -> "pd.Series[Any]":
    """Numbers, dates or labels, with gaps left as gaps."""
    role = role_of(data, feature)
    if role in ("category", "text", "calendar"):
        labels = pd.DataFrame(data.X)[feature]  # type: ignore[arg-type]
        return pd.to_numeric(labels, errors="coerce") if role == "calendar" else labels
    numbers = pd.Series(data.column(feature))
    if role != "date":
        return numbers
    seconds = np.round((numbers - 1970) * pd.Timedelta(YEAR).total_seconds())
    return pd.Timestamp(EPOCH).as_unit("s") + pd.Series(np.asarray(seconds).astype("m8[s]"))


def texts_of(data: Dataset, feature: str) -> list[str]:
    """For a few rows. Measurements are cut to six digits."""
    return [
        cell_text(float(f"{value:.6g}") if isinstance(value, float) and value % 1 else value)
        for value in values_of(data, feature)
    ]
