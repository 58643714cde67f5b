"""The outer loop: pick a working set, run SMO on it, update the gradient, check."""

import math

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.smo import GRADIENT, smo
from svm.dual import Dual, Machine
from svm.gram import Gram
from svm.runner import Runner

PRECISION = float(np.finfo(np.float64).eps)


def _working_set(up: Floats, down: Floats, limit: int) -> Indices:
    """The free variables and the worst violators on each side."""
    count = len(up)
    free = np.flatnonzero(up == down)
    fresh = min(max(128, len(free) // 2), limit // 4)
    if count <= min(limit, len(free) + 3 * fresh):
        return np.arange(count)
    if len(free) > limit - 2 * fresh:
        free = free[np.argsort(-np.abs(up[free] - up[free].mean()))[: limit - 2 * fresh]]
    chosen = np.zeros(count, bool)
    chosen[free] = True
    for side in -up, down:
        chosen[np.argpartition(np.where(chosen, np.inf, side), fresh)[:fresh]] = True
    return np.flatnonzero(chosen)


def solve(
    gram: Gram,
    dual: Dual,
    start: Floats | None = None,
    *,
    tol: float = 1e-3,
    max_iter: int = -1,
    cache_size: float = 200,
    runner: Runner | None = None,
    problem: int = 0,
) -> Machine:
    """Solve a dual, from β = 0 or from the feasible point nearest to `start`."""
    runner = runner or Runner()
    rows = dual.rows
    limit = max(16, int(math.sqrt(cache_size * 2**20 / 16)))
    max_iter = max_iter if max_iter >= 0 else max(10**7, 100 * len(rows))
    beta = np.zeros(len(rows)) if start is None else dual.feasible(start)

    def recompute() -> Floats:
        support = np.flatnonzero(beta)
        return dual.target - gram.sums(rows[support], beta[support], rows, runner)

    gradient = dual.target.copy() if start is None else recompute()
    exact, iterations, reason, noise, stalls = True, 0, "", 0.0, 0
    while True:
        up, down = dual.slopes(beta, gradient)
        violation = float(up.max() - down.min())
        if not np.isfinite(gradient).all():
            raise OverflowError
        runner.note(
            problem, iterations, violation, 1 - min(1, math.log(max(violation / tol, 1)) / 9)
        )
        if noise > 0.1 and dual.bound[0] == np.inf:
            raise ValueError(
                "The classes cannot be separated with this kernel, so there is no hard margin. "
                "Use a finite C, or a more flexible kernel."
            )
        stalls += violation < noise
        if runner.out_of_time:
            reason = f"The fit reached its time limit of {runner.time_limit:g} s."
        elif iterations >= max_iter:
            reason = f"The fit reached its limit of {max_iter:,} iterations."
        elif stalls > 10:
            reason = "Rounding error is larger than tol. Scale the features or lower C."
        if violation < tol or reason:
            if exact:
                return dual.machine(beta, gradient, iterations, "" if violation < tol else reason)
            gradient, exact = recompute(), True
            continue

        chosen = _working_set(up, down, limit)
        K = gram.block(rows[chosen], runner)
        if not np.isfinite(K.diagonal()).all():
            raise OverflowError
        state = np.zeros((4, K.shape[1]))
        state[GRADIENT, : len(chosen)] = gradient[chosen]
        new, lower, upper = beta[chosen], dual.lower[chosen], dual.upper[chosen]
        goal = 0.9 * tol if len(chosen) == len(rows) else max(0.9 * tol, 0.1 * violation)
        budget = min(max_iter - iterations, 10**7 // K.shape[1], 100 * len(chosen))
        iterations += smo(K, state, new, lower, upper, dual.epsilon, goal, budget, 0.0)[0]
        change = new - beta[chosen]
        moved = np.flatnonzero(change)
        beta[chosen] = new
        gradient -= gram.sums(rows[chosen[moved]], change[moved], rows, runner)
        exact = False
        noise = PRECISION * float(np.abs(beta).sum() * np.abs(K.diagonal()).max())
