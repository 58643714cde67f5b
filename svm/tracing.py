"""SMO one step at a time, for watching it work."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from svm.active import ActiveSet
from svm.arrays import Floats, padded
from svm.compiled.newton import new_newton_budget
from svm.compiled.smo import smo
from svm.dual import Stop
from svm.estimators import SVC
from svm.runner import Runner
from svm.solver import solve

MAX_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Step:
    """One SMO step, which raised β[i] and lowered β[j] by `clipped`, and the state after it."""

    i: int
    j: int
    violation: float
    """Before the step: i's gradient, the largest that can rise, less the smallest that can fall."""
    slope: float
    """gradient[i] − gradient[j] before the step."""
    curvature: float
    """K[i, i] + K[j, j] − 2 K[i, j]."""
    gain: float
    """slope² / (2 · curvature): what the dual would gain unclipped. j makes it largest."""
    unclipped: float
    """slope / curvature."""
    clipped: float
    beta: Floats
    """y·α for every row."""
    gradient: Floats
    """y − Kβ for every row."""
    intercept: float
    primal: float
    dual: float
    remaining: float
    """The violation after the step. The last step brings it below `tol`."""


def trace(estimator: SVC, X: Any, y: Any) -> Iterator[Step]:
    """The plain SMO steps from β = 0 to the optimum of a two-class SVC, which stays untouched.

    Plain SMO can need very many steps, so take as many as you want with `itertools.islice`, or
    set `max_iter`. Whatever `fit` would refuse is refused here, before the first step.
    """
    if not isinstance(estimator, SVC):
        raise ValueError("Stepping through SMO needs an SVC, whose β starts at 0.")
    model = clone(estimator)
    X, duals = model._prepare(X, y, None)
    if len(duals) != 1 or X.shape[0] > MAX_ROWS:
        raise ValueError(f"Stepping through SMO needs two classes and at most {MAX_ROWS:,} rows.")
    (dual,) = duals
    source = model._kernel_source(X)
    count, slot = len(dual.rows), np.arange(len(dual.rows))
    K = np.empty((count, padded(count)))
    source.gram.fill(dual.rows, dual.rows, K, slot, Runner())
    if not np.isfinite(K).all():
        raise ValueError(model._overflow_message())

    if dual.hard:  # raises if there is no solution for the steps to reach
        source.solve(solve, dual, None, model.tol)

    def steps() -> Iterator[Step]:
        box = dual.box()
        active = ActiveSet.whole(dual, box, dual.target)
        no_newton, taken = new_newton_budget(share=0.0), 0
        while (violation := active.violation) >= model.tol and taken != model.max_iter:
            moved, _, last = smo(K, slot, active.state, box, dual.epsilon, 0.0, 1, no_newton)
            if not moved:  # rounding has hidden every gain
                return
            i, j, slope, curvature, clipped = last
            active.update_kkt()
            taken += 1
            machine = source.finish(active.machine(dual, taken, None))
            yield Step(
                i=i,
                j=j,
                violation=violation,
                slope=slope,
                curvature=curvature,
                gain=slope * slope / (2 * curvature),
                unclipped=slope / curvature,
                clipped=clipped,
                beta=machine.beta,
                gradient=dual.target - machine.values + machine.intercept,
                intercept=machine.intercept,
                primal=machine.primal,
                dual=machine.dual,
                remaining=active.violation,
            )

    return steps()


def model_at(estimator: SVC, X: Any, y: Any, beta: Any) -> SVC:
    """A copy of a two-class SVC, fitted with exactly this β, such as a `Step`'s. Takes no step."""
    model: SVC = clone(estimator)
    X, (dual, *others) = model._prepare(X, y, None)
    beta, lower, upper = box = dual.box(beta)
    if others or beta.shape != lower.shape or not ((lower <= beta) & (beta <= upper)).all():
        raise ValueError("Give two classes, and for each row one β = y·α with α from 0 to C.")
    if abs(beta.sum()) > 1e-6 * np.abs(beta).sum():
        raise ValueError(f"β must sum to 0, not {beta.sum():g}.")
    source = model._kernel_source(X)
    gradient = dual.target - source.gram.sums(dual.rows, beta, dual.rows, Runner(model.n_jobs))
    whole = ActiveSet.whole(dual, box, gradient)
    stop = None if whole.violation < model.tol else Stop("The given β is not the optimum.")
    model._store_fit(X, (source.finish(whole.machine(dual, 0, stop)),), source.gram)
    return model
