"""SMO one step at a time, for watching it work."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from svm.arrays import Floats
from svm.compiled.smo import GRADIENT, smo
from svm.estimators import SVC
from svm.runner import Runner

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

    Plain SMO can need very many steps, and with a hard margin that cannot be met it never ends,
    so take as many as you want with `itertools.islice`. `max_iter` also ends it.
    """
    model = clone(estimator)
    X, duals = model._prepare(X, y, None)
    if len(duals) != 1 or X.shape[0] > MAX_ROWS:
        raise ValueError(f"Stepping through SMO needs two classes and at most {MAX_ROWS:,} rows.")
    (dual,) = duals
    gram, centre = model._gram(X)
    K = gram.block(dual.rows, Runner())
    if not np.isfinite(K).all():
        raise ValueError(model._overflow_message())
    # The linear kernel is solved on centred points, which moves Kβ by the constant w·centre.
    along_centre = np.zeros(len(K)) if centre is None else (X - centre) @ centre

    def steps() -> Iterator[Step]:
        beta, state = np.zeros(len(K)), np.zeros((4, K.shape[1]))
        state[GRADIENT, : len(K)] = dual.target
        problem = K, state, beta, dual.lower, dual.upper, dual.epsilon, float(model.tol)
        violation = smo(*problem, 0, -np.inf)[1]
        count = 0
        while violation >= model.tol and count != model.max_iter:
            _, remaining, _, (i, j, slope, curvature, clipped) = smo(*problem, 1, -np.inf)
            count += 1
            gradient = state[GRADIENT, : len(K)] - beta @ along_centre
            machine = dual.machine(beta.copy(), gradient, count, "")
            yield Step(
                i=i,
                j=j,
                violation=violation,
                slope=slope,
                curvature=curvature,
                gain=slope**2 / (2 * curvature),
                unclipped=slope / curvature,
                clipped=clipped,
                beta=machine.beta,
                gradient=gradient,
                intercept=machine.intercept,
                primal=machine.primal,
                dual=machine.dual,
                remaining=remaining,
            )
            violation = remaining

    return steps()
