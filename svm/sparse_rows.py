"""Rearranging sparse rows, so that kernel values between them are quick and accurate."""

import math

import numpy as np
from scipy import sparse

from svm.arrays import Floats, Indices, Matrix, is_sparse


def mostly_zeros(X: Matrix) -> bool:
    """Is this a large dense array, such as one-hot columns, that is quicker as a sparse one?"""
    if is_sparse(X) or X.shape[1] < 32 or len(X) < 1000:
        return False
    sample = X[:: len(X) // 100]
    return bool(np.count_nonzero(sample) < 0.25 * sample.size)


def without_zeros(X: Floats) -> Matrix:
    """`sparse.csr_array(X)`, which is several times slower because it searches the floats."""
    rows, columns = np.divmod(np.flatnonzero(X != 0), max(X.shape[1], 1))
    starts = rows.searchsorted(np.arange(len(X) + 1))
    return sparse.csr_array((X[rows, columns], columns, starts), shape=X.shape)


def large_columns(X: Matrix, gamma: float) -> Indices:
    """The columns of sparse rows whose values are so large that dot products would cancel."""
    (entries,) = (np.abs(X.data) * math.sqrt(gamma) > 5).nonzero()
    if not len(entries):
        return np.empty(0, np.intp)
    sizes = np.zeros(X.shape[1])
    np.maximum.at(sizes, X.indices[entries], np.abs(X.data[entries]) * math.sqrt(gamma))
    count = max(np.count_nonzero(sizes > 1000), min(np.count_nonzero(sizes), 16))
    return np.argsort(-sizes, kind="stable")[:count]


def with_first(X: Matrix, columns: Indices) -> Matrix:
    """Sparse rows with these columns moved to the front."""
    if not len(columns):
        return X
    others = np.ones(X.shape[1], bool)
    others[columns] = False
    X = X[:, np.concatenate([columns, others.nonzero()[0]])]
    X.sort_indices()
    return X


def keep_columns(X: Matrix, columns: Indices | None) -> Matrix:
    """These sorted columns, then one that stands in for the length of all the others."""
    if columns is None:
        return X
    at = np.searchsorted(columns, X.indices)
    known = np.append(columns, -1)[at] == X.indices
    parts = np.where(known, X.data, X.data**2), np.where(known, at, len(columns)), X.indptr.copy()
    X = sparse.csr_array(parts, shape=(X.shape[0], len(columns) + 1))
    X.sum_duplicates()
    others = X.indices == len(columns)
    X.data[others] = np.sqrt(X.data[others])
    return X
