"""The linear kernel, which has an explicit w and must cope with features of any size.

Take a column of timestamps. Its dot products near 10¹⁸ swamp the other columns, and the last
bit of β moves f by more than `tol`. Centring cures an offset. For a wide range, the solver sees
the features scaled down by factors d ≤ 1 and is run in rounds, as the proximal point method:

    minimise  ½‖w‖² + loss + ½ Σ (1/d² − 1)(w − w₀)²,   so that   w = d²·Xᵀβ + (1 − d²)·w₀

w₀ is the last round's w. The added term vanishes once w stops moving, so the answer is the
optimum of the original problem. Two or three rounds are usual.
"""

import math
from dataclasses import replace

import numpy as np

from svm.arrays import Floats, Matrix, contiguous, is_sparse, matvec, zeros
from svm.compiled.kernel_tiles import add_rows
from svm.dual import Dual, Machine, Stop
from svm.kernel_source import KernelSource, Solver
from svm.linear.gram import LinearGram
from svm.stopping import STALLED

MAX_MAGNITUDE = 1e12  # the largest ‖β‖₁·K / tol at which rounding error is far below tol
MAX_ROUNDS = 30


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
        is_modest = self.largest * weight < MAX_MAGNITUDE * max(tol, 1e-3)
        if is_modest or dual.total or not self.largest:
            return super().solve(solver, dual, start, tol)
        return self.finish(_solve_in_rounds(solver, self.X[dual.rows], dual, start, tol))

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


def _solve_in_rounds(
    solver: Solver, X: Matrix, dual: Dual, beta: Floats | None, tol: float
) -> Machine:
    # Rotate to principal axes: two huge columns can differ by something small that matters.
    can_rotate, sample = not is_sparse(X) and min(X.shape) <= 500, X[:: 1 + X.shape[0] // 5000]
    axes = np.linalg.svd(sample, full_matrices=False)[2] if can_rotate else None
    Z = X if axes is None else X @ axes.T
    sizes = abs(Z).max(axis=0)
    sizes = np.maximum(sizes.toarray().ravel() if is_sparse(Z) else sizes, 1e-150)
    rounding = 0.0 if axes is None else 1e-14 * np.abs(axes) @ np.abs(X).max(axis=0)
    varies = sizes > 1e-150 + rounding
    smallest = sizes[varies].min() if varies.any() else 1.0

    weight = len(dual.rows) / smallest**2 if dual.hard else dual.bound.sum()  # a guess at ‖β‖₁
    w, iterations, local = np.zeros(len(sizes)), 0, np.arange(len(dual.rows))
    for done in range(MAX_ROUNDS):
        cap_factor = 10 ** min(max(done - 2, 0), 4)  # if w settles slowly, scale down less
        cap = math.sqrt(cap_factor * MAX_MAGNITUDE * max(tol, 1e-3) / weight)
        # Features of like size share one factor, which keeps the geometry between them.
        d = np.minimum(min(1, cap / min(sizes.max(), 100 * smallest)), cap / sizes) * varies
        kept_w = (1 - d * d) * w
        shifted = replace(dual, rows=local, target=dual.target - matvec(Z, kept_w))
        scaled = Z.multiply(d).tocsr() if is_sparse(Z) else Z * d
        found = solver(LinearGram(scaled), shifted, beta)
        beta, iterations = found.beta, iterations + found.iterations
        Z_beta = matvec(Z.T, beta)
        step = d * d * Z_beta + kept_w - w
        w += step
        guess, weight = weight, float(np.abs(beta).sum()) or weight
        # A small step shows convergence only if d was not far smaller than this β needs.
        is_still = np.abs(matvec(Z, step)).max() < tol / 10 and guess < 10 * weight
        settled = is_still or (d[varies] == 1).all()
        if settled or not found.converged:
            break

    assert beta is not None
    stop = None if settled else STALLED
    stop = stop if found.converged else Stop(found.stop_reason, found.out_of_time)
    machine = dual.machine(beta, dual.target - matvec(Z, w), found.intercept, iterations, stop)
    # In a huge column the last digits of β move Xᵀβ by far more than w, so those do not count.
    Z_beta = np.where((np.abs(Z_beta - w) < 1e-9 * weight * sizes) | ~varies, w, Z_beta)
    # `machine` takes ‖w‖² to be w·Xᵀβ. Here the primal needs w·w, and the dual ‖Xᵀβ‖².
    return replace(
        machine,
        w=w if axes is None else w @ axes,
        norm_squared=float(w @ w),
        primal=machine.primal + float(w @ w - machine.norm_squared) / 2,
        dual=machine.dual - float(Z_beta @ Z_beta - machine.norm_squared) / 2,
    )
