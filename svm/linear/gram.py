"""The linear kernel's matrix K = XXᵀ, whose products go through w without any kernel value."""

from functools import cached_property

import numpy as np
from scipy import sparse

from svm.arrays import Floats, Indices, Matrix, aligned, padded
from svm.compiled.kernels import KERNELS
from svm.compiled.linear import dot_rows, sum_outer_products, sum_rows
from svm.gram import PointGram
from svm.runner import Runner

PIECE = 2e6  # arithmetic in one compiled call, which waits on memory: about a millisecond


class LinearGram(PointGram):
    def __init__(self, X: Matrix) -> None:
        super().__init__(X, KERNELS["linear"].formula(0, 0, 0))
        self.points = self.sources.points
        self.largest = float(self.points.lengths.max())  # of ‖x‖²
        self._step = int(1 + max(PIECE, 10 * self.points.features) / self.cost)

    @cached_property
    def column_squares(self) -> Floats:
        """Σx² of each column of sparse rows."""
        values, columns, starts = self.points.data
        out, rows = np.zeros(self.points.features), np.arange(self.points.count)
        sum_rows((values * values, columns, starts), rows, np.ones(len(rows)), out)
        return out

    def scaled(self, factors: Floats) -> "LinearGram":
        """Of the same sparse rows, with each column multiplied by its factor."""
        values, columns, starts = self.points.data
        shape = self.points.count, self.points.features
        return LinearGram(sparse.csr_array((values * factors[columns], columns, starts), shape))

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        return self.products(targets, self.weighted_sum(sources, weights, runner), runner)

    def products(self, rows: Indices, w: Floats, runner: Runner) -> Floats:
        """X[rows] @ w."""
        out, data, step = np.empty(len(rows)), self.points.data, self._step

        def piece(at: int) -> None:
            dot_rows(data, rows[at : at + step], w, out[at : at + step])

        runner.in_pieces(piece, len(rows), step)
        return out

    def weighted_sum(self, rows: Indices, weights: Floats, runner: Runner) -> Floats:
        """weights @ X[rows]. Each piece has its own sum, so threads do not change the result."""
        data, step = self.points.data, self._step
        parts = np.zeros((1 + len(rows) // step, self.points.features))

        def piece(at: int) -> None:
            sum_rows(data, rows[at : at + step], weights[at : at + step], parts[at // step])

        runner.in_pieces(piece, len(rows), step)
        return np.asarray(parts.sum(axis=0) if len(parts) > 1 else parts[0])

    def outer_products(self, rows: Indices, runner: Runner) -> Floats:
        """X[rows]ᵀX[rows]. Only the diagonal and what lies above it are right."""
        if not self.points.sparse and self.points.features > 250:  # too wide for the caches
            blocks = (self.sources.X[rows[at : at + 4096]] for at in range(0, len(rows) + 1, 4096))
            return np.asarray(sum(block.T @ block for block in blocks))
        count, size = self.points.features, padded(self.points.features)
        out, block = aligned((size, size), np.float64), aligned((32, size), np.float64)
        step = int(32 + 100 * PIECE / self.cost**2)
        for at in range(0, len(rows), step):
            runner.poll()
            sum_outer_products(self.points.data, rows[at : at + step], out, block)
        return out[:count, :count]
