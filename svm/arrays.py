"""The kinds of array that the package passes around."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import _safe_indexing

Floats = NDArray[Any]  # float64, or float32 where a function says so
Indices = NDArray[np.intp]
Matrix = Any  # rows of features: a float64 array or a SciPy CSR matrix

VECTOR_BYTES = 64


def is_sparse(X: Any) -> bool:
    return not isinstance(X, np.ndarray) and sparse.issparse(X)


def check_indices(X: Any) -> Any:
    """SciPy builds a compressed matrix from any indices, and compiled code would trust them."""
    if is_sparse(X) and X.format in ("csr", "csc", "bsr"):
        try:
            type(X)(X).check_format()
        except ValueError as error:
            raise ValueError(
                f"The sparse matrix does not fit its shape {X.shape}: {error}. "
                "Its indices must count from 0."
            ) from None
    return X


def as_matrix(X: Any) -> Matrix:
    """X as a float64 array, or as a CSR matrix with one entry for each position."""
    if not is_sparse(X):
        return np.asarray(X, dtype=np.float64)
    X = sparse.csr_array(check_indices(X), dtype=np.float64)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def contiguous(array: NDArray[Any], dtype: Any = None) -> NDArray[Any]:
    """Contiguous and writable. numba would compile anew for any other kind of array."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.writeable else array.copy()


def row_count(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def take_rows(X: Any, rows: NDArray[np.integer]) -> Any:
    """Some rows of a table, or some items of whatever else a kernel function takes."""
    if isinstance(X, np.ndarray):
        return X.take(rows, axis=0)  # twice as fast as indexing
    return _safe_indexing(X, rows)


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
