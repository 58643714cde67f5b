"""Coordinate ascent on β, which suits wide sparse rows such as text.

With w at hand, moving one βₖ to its best value costs only that row's entries. One variable cannot
keep Σβ = 0, so the sum is only penalised, and b, its multiplier, is carried on after each pass.

A few heavy columns, such as numbers beside text, would make every step short. They are scaled down
and carried on as b is: the proximal rounds of rounds.py, with one pass for a round.
"""

import math

import numpy as np

from svm.arrays import Floats
from svm.compiled.linear import coordinate_pass
from svm.linear.estimate import Estimate

PENALTY = 0.05  # on Σβ, as a share of the mean ‖x‖²
HEAVY = 0.015  # the largest share of ‖x‖² that a column keeps


def ascend(estimate: Estimate, max_passes: float) -> bool:
    """Improve the β of sparse rows. Returns False if `max_passes` over all of them are too few."""
    dual, gram, beta, b = estimate.dual, estimate.gram, estimate.beta, estimate.b
    # Where C is small, the bounds shorten the steps more than an ‖x‖² of this size would.
    harmless = estimate.spread / float(dual.bound.mean())
    d = _column_factors(gram.column_squares, HEAVY * harmless * gram.points.count)
    (heavy,), (used,) = (d < 1).nonzero(), beta.nonzero()
    points = (gram.scaled(d) if len(heavy) else gram).points
    w = gram.weighted_sum(dual.rows[used], beta[used], estimate.rule.runner) / d
    lengths, count = points.lengths[dual.rows], len(beta)
    table = np.column_stack([beta, dual.lower, dual.upper, dual.target, lengths])
    estimate.beta, penalty = table[:, 0], PENALTY * max(lengths.mean(), harmless) or 1.0
    # A drift shows that w is not yet Xᵀβ. Putting that right would move f by this much a unit.
    effect = 10 * np.sqrt(gram.column_squares[heavy] / points.count) / d[heavy]

    random, order, margin, work = np.random.default_rng(0), np.arange(count), math.inf, 0
    last_w, last_b, next_full_pass = w[heavy], b.copy(), 10 * count
    while work < max_passes * count:
        random.shuffle(order)
        kept, violation = coordinate_pass(
            points.data, order, dual.rows, table, dual.epsilon, w, b, penalty, margin
        )
        drift_w, drift_b = (1 - d[heavy] ** 2) * (w[heavy] - last_w), b - last_b
        last_w, last_b = w[heavy], b.copy()
        w[heavy] += drift_w
        b += drift_b
        work, estimate.steps = work + len(order) + count // 100 + 1000, estimate.steps + 1
        violation = max(violation, np.abs(drift_b).max() / PENALTY / 2)
        is_met = max(violation, (np.abs(drift_w) * effect).sum()) < estimate.goal
        if estimate.must_stop(violation) or (is_met and len(order) == count):
            return True
        order, margin = order[:kept], max(violation, estimate.goal)
        if is_met or work > next_full_pass:  # some rows may have been wrongly set aside
            order, next_full_pass = np.arange(count), work + 10 * count
    return False


def _column_factors(squares: Floats, least_cap: float) -> Floats:
    """Factors of at most 1, after which no column has much over `HEAVY` of all the squares."""
    cap, floor = squares.sum(), max(least_cap, 1e-9 * squares.max())
    while (smaller := max(floor, HEAVY * np.minimum(squares, cap).sum())) < 0.9 * cap:
        cap = smaller
    return np.asarray(np.sqrt(cap / np.maximum(squares / 2, cap)))
