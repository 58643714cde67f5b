"""The linear kernel, which has an explicit w and must cope with features of any size."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from svm.arrays import Floats, Matrix, contiguous, is_sparse, matvec, zeros
from svm.compiled.kernel_tiles import add_rows
from svm.dual import Dual, Machine
from svm.kernel_source import KernelSource, Solver
from svm.linear.gram import LinearGram
from svm.linear.rounds import MAX_MAGNITUDE, column_sizes, solve_in_rounds
from svm.nu import OneClass


class LinearSource(KernelSource):
    """Solves on centred rows. Since Σβ = 0, that changes nothing but the intercept.

    One-class has another sum, and measures from the origin, so its rows are not `centred`.
    """

    def __init__(self, X: Matrix, centred: bool) -> None:
        self.centre = _centre(X) if centred else np.zeros(X.shape[1])
        if not self.centre.any():
            self.X = X if is_sparse(X) else contiguous(X)
        elif is_sparse(X):
            self.X = X.copy()
            self.X.data -= self.centre[X.indices]
        else:
            self.X = contiguous(X - self.centre)
        gram = LinearGram(self.X)
        self.largest = gram.largest
        super().__init__(gram)

    def solve(self, solver: Solver, dual: Dual, start: Floats | None, tol: float) -> Machine:
        if not math.isfinite(self.largest):
            raise OverflowError
        weight = float(dual.bound.sum()) * min(1, 30 / math.sqrt(len(dual.rows)))
        limit = MAX_MAGNITUDE * max(tol, 1e-3) / self.largest if self.largest else math.inf
        if dual.finds_margin:  # its C is unknown, and may be as large as the narrowest column needs
            weight = len(dual.rows) / self._narrowest**2
        if weight < limit or isinstance(dual, OneClass) or not self.largest:
            return super().solve(solver, dual, start, tol)
        is_wide = len(dual.rows) < 2 * self.X.shape[1]  # a plane then separates, and β stays small
        if is_wide and dual.classes and len(dual.rows) / self._narrowest**2 < limit:
            machine = super().solve(solver, dual, start, tol)
            if machine.out_of_time or (machine.converged and np.abs(machine.beta).sum() < limit):
                return machine
        return self.finish(solve_in_rounds(solver, self.X[dual.training_rows], dual, start, tol))

    @cached_property
    def _narrowest(self) -> float:
        """The size of the smallest column that is not 0, going by a sample."""
        sizes = column_sizes(self.X[:: 1 + self.X.shape[0] // 1000])
        return float(sizes[sizes > 1e-14 * math.sqrt(self.largest)].min(initial=math.inf))

    def finish(self, machine: Machine) -> Machine:
        w = machine.w
        if w is None and is_sparse(self.X):
            beta = np.zeros(self.X.shape[0])
            beta[machine.rows] = machine.beta
            w = matvec(self.X.T, beta)
        elif w is None:
            w = zeros(len(self.centre))
            add_rows(self.X, machine.rows, machine.beta, w)
        return replace(machine, w=w, intercept=machine.intercept - float((w * self.centre).sum()))


def _centre(X: Matrix) -> Floats:
    """The mean row, or near it. Zeros where shifting would cost a large copy and gain nothing."""
    if is_sparse(X):  # only columns without zeros, so that it stays sparse
        centre, sample = np.zeros(X.shape[1]), X[:: 1 + X.shape[0] // 100]
        for rows in (sample, X):
            is_full = np.bincount(rows.indices, minlength=X.shape[1]) == rows.shape[0]
            if not is_full.any():
                return centre
        return np.asarray(X.sum(axis=0) / X.shape[0] * is_full)
    sample = X[:: 1 + len(X) // 1000]
    centre = sample.sum(axis=0) / len(sample)
    is_near = X.size > 100_000 and (np.abs(centre) <= np.maximum(2 * sample.std(axis=0), 1)).all()
    return np.asarray(0 * centre if is_near else centre)
