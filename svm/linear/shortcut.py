"""A start for SMO that is usually the optimum already. SMO's own check then decides."""

from typing import TypeGuard

import numpy as np

from svm.arrays import Floats
from svm.dual import Dual
from svm.gram import Gram
from svm.linear.coordinates import ascend
from svm.linear.estimate import Estimate
from svm.linear.gram import LinearGram
from svm.linear.lagrangian import Lagrangian
from svm.nu import NuRegression
from svm.stopping import StoppingRule

MIN_ROWS = 700  # SMO is quicker on fewer
MAX_FEATURES = 4000  # for a Hessian


def has_shortcut(gram: Gram, dual: Dual) -> TypeGuard[LinearGram]:
    if not isinstance(gram, LinearGram) or len(dual.rows) <= MIN_ROWS or not gram.largest:
        return False
    if isinstance(dual, NuRegression) and not np.ptp(dual.target):  # its own start is optimal
        return False
    return gram.points.sparse or _suits_hessian(gram, dual)


def _suits_hessian(gram: LinearGram, dual: Dual) -> bool:
    """Newton steps slow down with features, and SMO and coordinate ascent with C·‖x‖²."""
    rows, features = len(dual.rows), gram.points.features
    if features > MAX_FEATURES or rows < 2 * features:
        return False
    return rows > 8 * features or float(dual.bound.mean() * gram.points.lengths.mean()) > 500


def head_start(
    gram: LinearGram, dual: Dual, start: Floats | None, rule: StoppingRule, problem: int
) -> tuple[Floats, int]:
    """A β for SMO to start from, and the number of steps that it took."""
    rows, features = len(dual.rows), gram.points.features
    # Coordinate ascent may use part of the time that Newton steps, or else SMO, would need.
    suits_hessian = _suits_hessian(gram, dual)
    passes = features**3 / (rows * gram.cost) if suits_hessian else min(50 + rows**2 / 15_000, 5000)
    steps = 0
    if gram.points.sparse and (passes > 100 or not suits_hessian):
        estimate = Estimate.at(gram, dual, dual.box(start).beta, rule, problem)
        if ascend(estimate, passes) or not suits_hessian:
            return estimate.beta, estimate.steps
        steps = estimate.steps
    estimate = Estimate.at(gram, dual, np.zeros(rows), rule, problem)
    estimate.steps = steps
    Lagrangian(estimate).solve()
    if start is not None and estimate.is_out_of_budget:  # so that a resumed fit loses nothing
        return start, 0
    return estimate.beta, estimate.steps
