"""Rows of features, laid out for the compiled kernel loops, and kernel values between them."""

import math
from collections.abc import Callable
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
from svm.compiled.kernel_sums import Terms, add_own_sums, add_sums
from svm.compiled.kernel_tiles import TILE, PointData, Side, fill_matrix
from svm.compiled.kernels import KERNELS, Formula
from svm.runner import Runner
from svm.sparse_rows import keep_columns, large_columns, mostly_zeros, with_first, without_zeros

PIECE = 2e8  # arithmetic in one compiled call: several milliseconds
WORTH_SHARING = 6e6  # less than this is done before another thread has woken
MAX_SPREAD = 1e4  # the largest γ‖x‖² at which points count as near their centre
_NONE = np.empty(0, np.intp)


class Points:
    """Points in one precision, dense or sparse, with their squared lengths.

    Those of sparse points leave out the first `large` columns.
    """

    def __init__(self, X: Matrix, dtype: Any = np.float64, large: int = 0) -> None:
        self.count, self.features = X.shape
        self.dtype = np.dtype(dtype)
        self.data: PointData
        self.sparse = is_sparse(X)
        if self.sparse:
            values = contiguous(X.data, dtype)
            columns = contiguous(X.indices, np.int32).view(np.uint32)
            self.data = values, columns, X.indptr.astype(np.intp)
            self.lengths, squares = np.zeros(self.count, dtype), values * values
            if large:
                squares[columns < large] = 0
            (filled,) = np.diff(X.indptr).nonzero()
            self.lengths[filled] = np.add.reduceat(squares, X.indptr[filled])
            self.cost = 20 + 3 * X.nnz / max(1, self.count)
        else:
            self.data = contiguous(X, dtype)
            self.lengths = np.einsum("ij,ij->i", self.data, self.data)
            self.cost = 20 + self.features

    def side(self, rows: Indices) -> Side:
        return Side(self.data, self.lengths, rows)

    def scratch(self) -> Floats:
        return aligned((TILE + 1 + self.features, padded(1, self.dtype)), self.dtype)


class SourcePoints:
    """The points on one side of a kernel, and the quickest accurate way to measure from them.

    A distance kernel does not see a shift, so dense points are centred. Distances can then come
    from dot products, unless the points are still so spread out that those would cancel. Sparse
    points cannot be centred, so their few columns of large numbers go first, and are subtracted.
    """

    def __init__(self, X: Matrix, formula: Formula) -> None:
        self.formula, self.centre = formula, None
        _, uses_distance, gamma, _, _ = formula
        if mostly_zeros(X):
            X = without_zeros(X)
        elif uses_distance and not is_sparse(X) and X.shape[1] > 4 and len(X):
            self.centre = X.sum(axis=0) / len(X)
        self.X = X
        # The panel has a row for each feature, so leave out those that no source uses.
        is_too_wide = is_sparse(X) and X.shape[1] > max(100_000, X.nnz // 4)
        self.used = np.unique(X.indices) if is_too_wide else None
        self.large = _NONE
        if uses_distance and is_sparse(X):
            self.large = large_columns(keep_columns(X, self.used), gamma)
        self.points = self.targets(X)
        # γ‖x‖² of the farthest point. Distances from dot products are off by that many roundings.
        self.spread = gamma * float(self.points.lengths.max(initial=0)) if uses_distance else 0.0
        if self.centre is not None and not self.spread < MAX_SPREAD:  # centring would lose digits
            self.centre = None
            self.points = self.targets(X)

    def targets(self, X: Matrix, dtype: Any = np.float64) -> Points:
        """Other points in the layout of these."""
        if is_sparse(self.X) and not is_sparse(X):
            X = without_zeros(X)
        X = with_first(keep_columns(X, self.used), self.large)
        return Points(X if self.centre is None else X - self.centre, dtype, len(self.large))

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
        rough = math.inf if to.sparse else 1e-5  # in float32, which only gives a start
        subtracted = self.subtracted(1e-9 if to.dtype == np.float64 else rough, to.dtype)
        self._evaluate(fill_matrix, subtracted, sources, to, targets, (out, slots, False), runner)

    def sums(
        self, sources: Indices, terms: Terms, to: Points, targets: Indices, runner: Runner
    ) -> Floats:
        """Weighted sums of the rows of K[sources, targets], without storing K."""
        out = aligned((int(terms.sums.max()) + 1, padded(len(targets))), np.float64)
        subtracted = self._subtracted_in_sums(terms.weights)
        self._evaluate(add_sums, subtracted, sources, to, targets, (out, terms), runner)
        return out[:, : len(targets)]

    def own_sums(self, rows: Indices, weights: Floats, runner: Runner) -> Floats:
        """weights @ K[rows, rows], from half of the values."""
        count, points, subtracted = len(rows), self.points, self._subtracted_in_sums(weights[None])
        arguments = self.formula, subtracted, points.side(rows), np.append(weights, np.zeros(8))
        pieces = 2 + 2 * int(count * count * (points.cost + subtracted) / PIECE / 4)
        cuts = [min(padded(int(count * math.sqrt(k / pieces))), count) for k in range(pieces + 1)]
        out = np.zeros(padded(count))

        def piece(k: int) -> None:
            add_own_sums(*arguments, parts[k % 16], points.scratch(), cuts[k], cuts[k + 1])

        for at in range(0, pieces, 16):  # each piece has its own sums, so threads change nothing
            parts = np.zeros((min(16, pieces - at), len(out)))
            runner.each(piece, range(at, at + len(parts)), share=not runner.busy)
            out += parts.sum(axis=0)
        return out[:count]

    def _subtracted_in_sums(self, weights: Floats) -> int:
        size = math.sqrt(np.einsum("ij,ij->i", weights, weights).max())  # errors add up at random
        return self.subtracted(3e-8 / (1 + size))

    def square(self, rows: Indices, runner: Runner) -> Floats:
        """K[rows, rows] with padded rows. Half is computed and the other half mirrored."""
        K = empty_square(len(rows))
        output, subtracted = (K, np.arange(len(rows)), True), self.subtracted(1e-9)
        self._evaluate(fill_matrix, subtracted, rows, self.points, rows, output, runner)
        return K

    def subtracted(self, error: float, dtype: Any = np.float64) -> int:
        """In how many columns must differences be taken, if kernel values may be off by `error`?"""
        uncentred = not self.points.sparse and self.centre is None
        cancels = uncentred or not self.spread * np.finfo(dtype).eps < error
        return self.points.features if self.formula.uses_distance and cancels else len(self.large)

    def _evaluate(
        self,
        function: Callable[..., None],
        subtracted: int,
        sources: Indices,
        to: Points,
        targets: Indices,
        output: tuple[Any, ...],
        runner: Runner,
    ) -> None:
        own = self.points if to.dtype == np.float64 else self.in_float32
        arguments = self.formula, subtracted, own.side(sources), to.side(targets), *output
        symmetric = output[-1] is True
        count, width = len(targets), padded(1, to.dtype)

        def piece(first: int) -> None:
            function(*arguments, to.scratch(), first, min(first + step, count))

        cost = own.cost + subtracted
        work = len(sources) * count * cost * 8 / width
        if work < WORTH_SHARING * (2 if symmetric else 1) or (runner.busy and work < PIECE):
            step = count
            piece(0)
        else:
            # The pieces of a triangle differ in size, so it gets more, and the largest go first.
            each = max(int(1 + work / PIECE / runner.threads), 12 if symmetric else 1)
            step = padded(-(-count // (each * runner.threads)), to.dtype)
            runner.each(piece, range(0, count, step)[::-1], share=True)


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
