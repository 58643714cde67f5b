"""Tell copies of a row from rows that are alike by chance."""

import numpy as np
import pandas as pd

from svm_playground.experiment.holdout.units import copy_numbers
from svm_playground.tables import Dataset

FEW_PATTERNS = 30
FIRST_COLUMNS = 8  # if these tell all rows apart, the rest need not be read
CHANCE_SHARE = 0.7


def count_copies(data: Dataset) -> int:
    """How many rows repeat an earlier one; 0 if new rows would repeat them about as often."""
    X, n = data.X, len(data.y)
    if isinstance(X, pd.DataFrame) and not _repeats(X.iloc[:, :FIRST_COLUMNS]):
        return 0
    numbers = copy_numbers(X, data.y)
    distinct = int(numbers.max()) + 1
    if distinct == n:
        return 0
    if not isinstance(X, pd.DataFrame):
        return n - distinct if distinct >= FEW_PATTERNS else 0
    if _has_unlimited_values(X.iloc[np.unique(numbers, return_index=True)[1]], data):
        return n - distinct
    random = np.random.default_rng(0)
    shuffled = pd.DataFrame({name: X[name].array[random.permutation(n)] for name in X})
    is_chance = distinct < FEW_PATTERNS or _repeats(shuffled) >= CHANCE_SHARE * (n - distinct)
    return 0 if is_chance else n - distinct


def _repeats(X: pd.DataFrame) -> int:
    return len(X) - pd.util.hash_pandas_object(X, index=False).nunique()


def _has_unlimited_values(distinct: pd.DataFrame, data: Dataset) -> bool:
    """Whether a text or a measurement tells nearly all the distinct rows apart by itself."""
    texts = [c.name for c in (data.plan.used if data.plan else ()) if c.role == "text"]
    measured = [name for name in data.numeric if (distinct[name] % 1 > 0).any()]
    least = max(10, 0.9 * len(distinct))
    return any(distinct[name].nunique() >= least for name in (*texts, *measured))
