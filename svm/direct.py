"""Small problems, which need no cache and no shrinking: run SMO, then check."""

from typing import Any, NamedTuple

import numpy as np

from svm.arrays import Floats, zeros
from svm.compiled.class_pair import solve_pair
from svm.compiled.optimality import Box, KKTState, balancing_epsilon, kkt_state, recheck
from svm.compiled.smo import GRADIENT, smo
from svm.dual import Dual
from svm.gram import Gram
from svm.stopping import StoppingRule

NEGLIGIBLE = 1e-3  # a change in f below this share of tol is too small to matter


def is_small(dual: Dual, gram: Gram, cache_size: float) -> bool:
    """Is it quicker to compute the dual's whole kernel matrix than to choose among its rows?"""
    values = len(dual.rows) ** 2
    return values <= min(700**2, 3e7 / gram.cost, cache_size * 2**20 / 8) and not dual.hard


class Attempt(NamedTuple):
    steps: int
    kernel_size: float  # the largest K[k, k] in use
    gradient: Floats
    epsilon: float
    kkt: KKTState


def solve_whole(
    K: Floats, dual: Dual, box: Box, rule: StoppingRule, max_steps: int, budget: Floats
) -> Attempt:
    """The whole method in a few lines: run SMO on all of K, then check."""
    count, target, epsilon = len(K), dual.target, dual.epsilon
    slot, violations = np.arange(count), np.empty((2, count))
    state = zeros(2 + 2 * dual.sides, K.shape[1])
    gradient = state[GRADIENT, :count]
    gradient[:] = target  # that of β = 0
    if np.count_nonzero(box.beta):
        recheck(K, slot, target, box, epsilon, 0.0, gradient, violations)
    steps, kernel_size, _ = smo(K, slot, state, box, epsilon, rule.goal, max_steps, budget)
    snap_tolerance = NEGLIGIBLE * rule.tol / kernel_size if kernel_size else 0.0
    kkt = recheck(K, slot, target, box, epsilon, snap_tolerance, gradient, violations)
    if dual.sides == 2:
        epsilon = balancing_epsilon(gradient, box, epsilon)
        kkt = kkt_state(gradient, box, epsilon, violations)
    return Attempt(steps, kernel_size, gradient, epsilon, kkt)


def solve_small_pair(
    pair: tuple[Any, ...], dual: Dual, box: Box, rule: StoppingRule, max_steps: int, budget: Floats
) -> Attempt:
    """The same for a pair of small classes, which computes only the rows of K that it needs."""
    plain, aims = (box.beta, box.lower, box.upper), (NEGLIGIBLE * rule.tol, rule.goal / rule.margin)
    found = solve_pair(pair, dual.target, plain, dual.sides, *aims, max_steps, budget)
    return Attempt(*found[:4], KKTState(*found[4]))
