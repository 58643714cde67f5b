"""The types that pass through an experiment, and two helpers for their rows."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.intp]
Labels: TypeAlias = NDArray[Any]  # class names, or the numbers of a regression target
Matrix: TypeAlias = Any  # dense or CSR
Estimator: TypeAlias = Any  # scikit-learn ships no types


def subsample(n: int, most: int) -> Ints:
    """Up to `most` of `n` row numbers, in order, and the same ones every time."""
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False))


def stacked(upper: Matrix, lower: Matrix) -> Matrix:
    """The rows of one frame, array or sparse matrix, and then those of another."""
    if isinstance(upper, pd.DataFrame):
        return pd.concat([upper, lower], ignore_index=True)
    if isinstance(upper, np.ndarray):
        return np.vstack([upper, lower])
    return sparse.vstack([upper, lower], format="csr")
