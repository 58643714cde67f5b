"""Where the solver gets kernel values: computed from points, or looked up in a matrix."""

from typing import Any, Protocol

import numpy as np
from scipy import sparse

from svm.arrays import Floats, Indices, Matrix
from svm.compiled import pairwise, simd
from svm.compiled.kernels import KERNELS, LINEAR, Formula
from svm.runner import Runner

PIECE = 1e8  # arithmetic in one compiled call: a few milliseconds
WORTH_SHARING = 1e7  # less than this is done before another thread has woken
_NOTHING = np.empty((0, 0))


def padded(count: int, dtype: Any = np.float64) -> int:
    """`count` rounded up to whole vectors."""
    return count + -count % (simd.BYTES // np.dtype(dtype).itemsize)


class Gram(Protocol):
    """The kernel matrix of a set of training rows. Solving leaves it unchanged, so reuse it."""

    def block(self, rows: Indices, runner: Runner) -> Floats:
        """K[rows, rows], with each row padded to whole vectors by finite values."""

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        """weights @ K[sources, targets]."""


class StoredGram:
    """A symmetric kernel matrix that is already in memory."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = np.ascontiguousarray(matrix, dtype=np.float64)

    def block(self, rows: Indices, runner: Runner) -> Floats:
        out = np.zeros((len(rows), padded(len(rows))))
        pairwise.gather(self.matrix, rows, out)
        return out

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        out = np.zeros(len(self.matrix))
        pairwise.add_rows(self.matrix, sources, weights, out)
        return out[targets]


class PointGram:
    """Kernel values computed on demand from dense or sparse points."""

    def __init__(self, X: Matrix, formula: Formula) -> None:
        self.X, self.formula = X, formula
        self.points = PointSet(X)

    def block(self, rows: Indices, runner: Runner) -> Floats:
        return kernel_values(self.formula, self.points, rows, self.points, rows, None, runner)

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        if self.formula[0] == LINEAR:
            return np.asarray(self.X @ (weights @ self.X[sources]))[targets]
        points = self.points
        sums = kernel_values(self.formula, points, sources, points, targets, weights[None], runner)
        return np.asarray(sums[0])


class PointSet:
    """Rows of features in the layout that the compiled loops read."""

    def __init__(self, X: Matrix) -> None:
        self.count, self.features = X.shape
        self.data: pairwise.Points
        if sparse.issparse(X):
            lengths = np.asarray(X.multiply(X).sum(axis=1)).ravel()
            columns, starts = X.indices.astype(np.int32), X.indptr.astype(np.intp)
            self.data = np.require(X.data, requirements="CW"), columns, starts, lengths
            self.cost = 20 + 3 * X.nnz / max(1, self.count)
        else:
            self.data = np.require(X, requirements="CW")
            self.cost = 20 + self.features

    @property
    def rows(self) -> Indices:
        return np.arange(self.count)


def kernel_values(
    formula: Formula,
    source_points: PointSet,
    sources: Indices,
    target_points: PointSet,
    targets: Indices,
    weights: Floats | None,
    runner: Runner,
) -> Floats:
    """K[sources, targets] with padded rows or, given weights, weights @ K without storing K."""
    count, width = len(targets), padded(1)
    if weights is None:
        out = np.empty((len(sources), padded(count)))
        outputs = out, _NOTHING, _NOTHING
    else:
        out = np.zeros((len(weights), count))
        outputs = _NOTHING, np.ascontiguousarray(weights), out
    points = source_points.data, sources, target_points.data, targets

    def piece(first: int) -> None:
        scratch = np.zeros((pairwise.TILE + source_points.features + 2, width))
        pairwise.evaluate(formula, *points, first, min(first + step, count), *outputs, scratch)

    work = len(sources) * count * source_points.cost
    if work < WORTH_SHARING:
        step = count
        piece(0)
    else:
        pieces = runner.threads * int(1 + work / PIECE / runner.threads)
        step = padded(-(-count // pieces))
        runner.each(piece, range(0, count, step), share=True)
    return out


def as_matrix(X: Any) -> Matrix:
    """X as a float64 array, or as a CSR matrix with one entry for each position."""
    if not sparse.issparse(X):
        return np.asarray(X, dtype=np.float64)
    X = sparse.csr_array(X, dtype=np.float64)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def alike(A: Matrix, B: Matrix) -> tuple[Matrix, Matrix]:
    """Both dense if both are, and otherwise both sparse."""
    if sparse.issparse(A) == sparse.issparse(B):
        return A, B
    return sparse.csr_array(A), sparse.csr_array(B)


def kernel_matrix(
    A: Any,
    B: Any,
    kernel: str = "rbf",
    gamma: float = 1.0,
    degree: int = 3,
    coef0: float = 0.0,
    *,
    n_jobs: int | None = None,
) -> Floats:
    """The kernel's value for every row of A with every row of B; either may be sparse."""
    if kernel not in KERNELS:
        raise ValueError(f"There is no kernel {kernel!r}. Choose one of {', '.join(KERNELS)}.")
    A, B = alike(as_matrix(A), as_matrix(B))
    if A.ndim != 2 or A.shape[1:] != B.shape[1:]:
        raise ValueError(f"A and B must be tables of equal width, not {A.shape} and {B.shape}.")
    if degree < 0 or gamma < 0:
        raise ValueError(f"degree and gamma must be 0 or more, not {degree} and {gamma}.")
    a, b = PointSet(A), PointSet(B)
    formula = KERNELS[kernel].formula(gamma, degree, coef0)
    values = kernel_values(formula, a, a.rows, b, b.rows, None, Runner(n_jobs))
    return np.ascontiguousarray(values[:, : b.count])
