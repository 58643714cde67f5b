"""Rows of features, laid out for the compiled kernel loops, and kernel values between them."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from svm.arrays import (
    Floats,
    Indices,
    Matrix,
    aligned,
    as_matrix,
    contiguous,
    empty_square,
    is_sparse,
    padded,
)
from svm.compiled.kernel_tiles import TILE, Output, PointData, Side, evaluate
from svm.compiled.kernels import KERNELS, Formula
from svm.runner import Runner

PIECE = 2e8  # arithmetic in one compiled call: several milliseconds
WORTH_SHARING = 6e6  # less than this is done before another thread has woken
MAX_SPREAD = 1e4  # the largest γ‖x‖² at which points count as near their centre
_NO_SLOTS = np.empty(0, np.intp)


class Points:
    """Points in one precision, dense or sparse, with their squared lengths."""

    def __init__(self, X: Matrix, dtype: Any = np.float64) -> None:
        self.count, self.features = X.shape
        self.dtype = np.dtype(dtype)
        self.data: PointData
        self.sparse = is_sparse(X)
        if self.sparse:
            values = contiguous(X.data, dtype)
            columns = contiguous(X.indices, np.int32).view(np.uint32)
            self.data = values, columns, X.indptr.astype(np.intp)
            self.lengths = np.zeros(self.count, dtype)
            (filled,) = np.diff(X.indptr).nonzero()
            self.lengths[filled] = np.add.reduceat(values * values, X.indptr[filled])
            self.cost = 20 + 3 * X.nnz / max(1, self.count)
        else:
            self.data = contiguous(X, dtype)
            self.lengths = np.einsum("ij,ij->i", self.data, self.data)
            self.cost = 20 + self.features

    def side(self, rows: Indices) -> Side:
        return Side(self.data, self.lengths, rows)

    def scratch(self) -> Floats:
        return aligned((TILE + 1 + self.features, padded(1, self.dtype)), self.dtype, np.empty)


class SourcePoints:
    """The points on one side of a kernel, and the quickest accurate way to measure from them.

    A distance kernel does not see a shift, so dense points are centred. Distances can then come
    from dot products, unless the points are still so spread out that those would cancel.
    """

    def __init__(self, X: Matrix, formula: Formula) -> None:
        self.formula, self.centre = formula, None
        _, uses_distance, gamma, _, _ = formula
        if _mostly_zeros(X):
            X = sparse.csr_array(X)
        elif uses_distance and not is_sparse(X) and X.shape[1] > 4 and len(X):
            self.centre = X.sum(axis=0) / len(X)
        self.X = X
        # The panel has a row for each feature, so leave out those that no source uses.
        is_too_wide = is_sparse(X) and X.shape[1] > max(100_000, X.nnz // 4)
        self.used = np.unique(X.indices) if is_too_wide else None
        self.points = self.targets(X)
        # γ‖x‖² of the farthest point. Distances from dot products are off by that many roundings.
        self.spread = gamma * float(self.points.lengths.max(initial=0)) if uses_distance else 0.0
        if self.centre is not None and not self.spread < MAX_SPREAD:  # centring would lose digits
            self.centre = None
            self.points = self.targets(X)

    def targets(self, X: Matrix, dtype: Any = np.float64) -> Points:
        """Other points in the layout of these."""
        if is_sparse(self.X) and not is_sparse(X):
            X = sparse.csr_array(X)
        if self.used is not None:
            X = _keep_columns(X, self.used)
        return Points(X if self.centre is None else X - self.centre, dtype)

    @cached_property
    def in_float32(self) -> Points:
        return self.targets(self.X, np.float32)

    def fill(
        self,
        sources: Indices,
        to: Points,
        targets: Indices,
        out: Floats,
        slots: Indices,
        runner: Runner,
    ) -> None:
        """out[slots] = K[sources, targets], with each row padded to whole vectors."""
        subtract = self.subtracts(1e-9 if to.dtype == np.float64 else 1e-5, to.dtype)
        self._evaluate(subtract, sources, to, targets, Output(out, slots, out[:0], out[:0]), runner)

    def sums(
        self, sources: Indices, weights: Floats, to: Points, targets: Indices, runner: Runner
    ) -> Floats:
        """weights @ K[sources, targets], without storing K."""
        out = np.zeros((len(weights), len(targets)))
        subtract = self.subtracts(1e-7 / (1 + float(np.abs(weights).sum(axis=1).max())))
        output = Output(out, _NO_SLOTS, contiguous(weights), out)
        self._evaluate(subtract, contiguous(sources), to, targets, output, runner)
        return out

    def square(self, rows: Indices, runner: Runner) -> Floats:
        """K[rows, rows] with padded rows. Half is computed and the other half mirrored."""
        K = empty_square(len(rows))
        output = Output(K, np.arange(len(rows)), K[:0], K[:0], symmetric=True)
        self._evaluate(self.subtracts(1e-9), rows, self.points, rows, output, runner)
        return K

    def subtracts(self, error: float, dtype: Any = np.float64) -> bool:
        """Must distances come from differences, if kernel values may be off by `error`?"""
        uncentred = not self.points.sparse and self.centre is None
        return self.formula.uses_distance and (
            uncentred or not self.spread * np.finfo(dtype).eps < error
        )

    def _evaluate(
        self,
        subtract: bool,
        sources: Indices,
        to: Points,
        targets: Indices,
        output: Output,
        runner: Runner,
    ) -> None:
        own = self.points if to.dtype == np.float64 else self.in_float32
        arguments = self.formula, subtract, own.side(sources), to.side(targets), output
        count, width = len(targets), padded(1, to.dtype)

        def piece(first: int) -> None:
            evaluate(*arguments, to.scratch(), (first, min(first + step, count)))

        cost = own.cost + (to.features if subtract else 0)
        work = len(sources) * count * cost * 8 / width
        if work < WORTH_SHARING * (2 if output.symmetric else 1) or (runner.busy and work < PIECE):
            step = count
            piece(0)
        else:
            # The pieces of a triangle differ in size, so it gets more, and the largest go first.
            each = max(int(1 + work / PIECE / runner.threads), 12 if output.symmetric else 1)
            step = padded(-(-count // (each * runner.threads)), to.dtype)
            runner.each(piece, range(0, count, step)[::-1], share=True)


def _mostly_zeros(X: Matrix) -> bool:
    """Is this a large dense array, such as one-hot columns, that is quicker as a sparse one?"""
    if is_sparse(X) or X.shape[1] < 32 or len(X) < 1000:
        return False
    sample = X[:: len(X) // 100]
    return bool(np.count_nonzero(sample) < 0.25 * sample.size)


def _keep_columns(X: Matrix, columns: Indices) -> Matrix:
    """These sorted columns, then one that stands in for the length of all the others."""
    at = np.searchsorted(columns, X.indices)
    known = np.append(columns, -1)[at] == X.indices
    parts = np.where(known, X.data, X.data**2), np.where(known, at, len(columns)), X.indptr.copy()
    X = sparse.csr_array(parts, shape=(X.shape[0], len(columns) + 1))
    X.sum_duplicates()
    others = X.indices == len(columns)
    X.data[others] = np.sqrt(X.data[others])
    return X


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
    same = A is B
    A, B = as_matrix(A), as_matrix(B)
    if A.ndim != 2 or A.shape[1:] != B.shape[1:]:
        raise ValueError(f"A and B must be tables of equal width, not {A.shape} and {B.shape}.")
    if degree < 0 or gamma < 0:
        raise ValueError(f"degree and gamma must be 0 or more, not {degree} and {gamma}.")
    formula = KERNELS[kernel].formula(gamma, degree, coef0)
    sources = SourcePoints(sparse.csr_array(A) if is_sparse(B) else A, formula)
    rows, columns = np.arange(A.shape[0]), np.arange(B.shape[0])
    if same and len(rows) > 256:
        out = sources.square(rows, Runner(n_jobs))
    else:
        out = np.empty((len(rows), padded(len(columns))))
        sources.fill(rows, sources.targets(B), columns, out, rows, Runner(n_jobs))
    return np.ascontiguousarray(out[:, : len(columns)])
