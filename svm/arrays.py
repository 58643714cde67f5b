"""The kinds of array that the package passes around."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[Any]  # float64, or float32 where a function says so
Indices = NDArray[np.intp]
Matrix = Any  # rows of features: a float64 array or a SciPy CSR matrix

VECTOR_BYTES = 64


def is_sparse(X: Any) -> bool:
    return not isinstance(X, np.ndarray) and sparse.issparse(X)


def as_matrix(X: Any) -> Matrix:
    """X as a float64 array, or as a CSR matrix with one entry for each position."""
    if not is_sparse(X):
        return np.asarray(X, dtype=np.float64)
    X = sparse.csr_array(X, dtype=np.float64)
    X.check_format()  # SciPy builds one with any indices, and compiled code trusts them
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def contiguous(array: NDArray[Any], dtype: Any = None) -> NDArray[Any]:
    """Contiguous and writable. numba would compile anew for any other kind of array."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.writeable else array.copy()


def take_rows(X: Matrix, rows: NDArray[np.integer]) -> Matrix:
    """X[rows], which `take` does twice as fast for an array."""
    return X[rows] if is_sparse(X) else X.take(rows, axis=0)


def matvec(X: Matrix, vector: Floats) -> Floats:
    """X @ vector without BLAS, whose idle threads would go on spinning and slow ours."""
    return np.asarray(X @ vector if is_sparse(X) else np.einsum("ij,j->i", X, vector))


def padded(count: int, dtype: Any = np.float64) -> int:
    """`count` rounded up to whole vectors."""
    return count + -count % (VECTOR_BYTES // int(np.dtype(dtype).itemsize))


def zeros(*shape: int) -> Floats:
    """np.zeros would hand the GIL to another thread, which costs more than a small array does."""
    return np.ndarray(shape, buffer=bytearray(8 * math.prod(shape)))


def aligned(shape: tuple[int, int], dtype: Any, make: Any = np.zeros) -> Floats:
    """An array that starts on a cache line, so that no vector in it straddles two."""
    if shape[0] * shape[1] < 4096:  # not worth the microsecond
        return np.asarray(make(shape, dtype))
    raw = make(shape[0] * shape[1] + VECTOR_BYTES, dtype)
    return np.ndarray(shape, dtype, raw, -raw.ctypes.data % VECTOR_BYTES)


def empty_square(count: int) -> Floats:
    """Room for a float64 kernel matrix with padded rows."""
    return aligned((count, padded(count)), np.float64, np.empty)
