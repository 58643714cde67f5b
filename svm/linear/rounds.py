"""The linear kernel on columns whose sizes are too far apart for float64.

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

from svm.arrays import Floats, Matrix, is_sparse, matvec
from svm.dual import Dual, Machine, Stop
from svm.kernel_source import Solver
from svm.linear.gram import LinearGram
from svm.stopping import STALLED

MAX_MAGNITUDE = 1e12  # the largest ‖β‖₁·K / tol at which rounding error is far below tol
MAX_ROUNDS = 30


def column_sizes(X: Matrix) -> Floats:
    sizes = abs(X).max(axis=0)
    return np.asarray(sizes.toarray().ravel() if is_sparse(X) else sizes)


def solve_in_rounds(
    solver: Solver, X: Matrix, dual: Dual, start: Floats | None, tol: float
) -> Machine:
    # Rotate to principal axes: two huge columns can differ by something small that matters.
    can_rotate, sample = not is_sparse(X) and min(X.shape) <= 500, X[:: 1 + X.shape[0] // 5000]
    axes = np.linalg.svd(sample, full_matrices=False)[2] if can_rotate else None
    Z = X if axes is None else X @ axes.T
    sizes = np.maximum(column_sizes(Z), 1e-150)
    rounding = 0.0 if axes is None else 1e-14 * np.abs(axes) @ np.abs(X).max(axis=0)
    varies = sizes > 1e-150 + rounding
    smallest = sizes[varies].min() if varies.any() else 1.0

    has_no_C = dual.hard or dual.finds_margin
    weight = len(dual.rows) / smallest**2 if has_no_C else dual.bound.sum()  # a guess at ‖β‖₁
    w, iterations, local = np.zeros(len(sizes)), 0, np.arange(len(dual.rows)) % Z.shape[0]
    margin = 1.0  # ν-SVC's ρ, by which its β and w have been divided
    for done in range(MAX_ROUNDS):
        cap_factor = 10 ** min(max(done - 2, 0), 4)  # if w settles slowly, scale down less
        cap = math.sqrt(cap_factor * MAX_MAGNITUDE * max(tol, 1e-3) / weight)
        # Features of like size share one factor, which keeps the geometry between them.
        d = np.minimum(min(1, cap / min(sizes.max(), 100 * smallest)), cap / sizes) * varies
        kept_w = (1 - d * d) * w
        shifted = replace(dual, rows=local, target=dual.target - margin * matvec(Z, kept_w)[local])
        scaled = Z.multiply(d).tocsr() if is_sparse(Z) else Z * d
        found = solver(LinearGram(scaled), shifted, start)
        beta, iterations = found.beta, iterations + found.iterations
        start = shifted.guess_from(found)
        if dual.finds_margin:
            kept_w *= margin / (margin := float(dual.bound[0] / found.bound[0]))
        Z_beta = matvec(Z.T, beta)
        step = d * d * Z_beta + kept_w - w
        w += step
        guess, weight = weight, float(np.abs(beta).sum()) or weight
        # A small step shows convergence only if d was not far smaller than this β needs.
        is_still = np.abs(matvec(Z, step)).max() < tol / 10 and guess < 10 * weight
        settled = is_still or (d[varies] == 1).all()
        if settled or not found.converged:
            break

    stop = None if settled else STALLED
    stop = stop if found.converged else Stop(found.stop_reason, found.out_of_time, found.collapsed)
    dual = dual.ordinary(found)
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
