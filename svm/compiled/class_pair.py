"""SMO on a pair of small classes, computing only the kernel rows that it turns out to need.

A fit of many classes has hundreds of pairs, each too quick to return to Python for its rows. The
variables are the first class's rows and then the second's. Variable k's row is K[slot[k]], or is
absent if slot[k] is −1.
"""

from typing import Any, NamedTuple

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.kernel_tiles import TILE, Side, fill_tile, place
from svm.compiled.kernels import Formula
from svm.compiled.optimality import Box, balancing_epsilon, kkt_state, recheck, worst_violators
from svm.compiled.simd import lanes
from svm.compiled.smo import GRADIENT, smo


class ClassPair(NamedTuple):
    formula: Formula
    subtracted: int  # in how many columns distances come from differences, not dot products
    side: Side  # the rows of both classes
    features: int
    is_costly: bool  # is a kernel value quicker to find in K than to compute again?
    first_block: Floats  # the kernel matrix of each class with itself
    second_block: Floats


@inner
def _count(values: Floats, ignored: float) -> int:
    """How many values are not `ignored`. NumPy's way would allocate, and is slow to compile."""
    count = 0
    for k in range(len(values)):
        count += values[k] != ignored
    return count


@compiled
def _fetch_rows(
    pair: ClassPair, wanted: Indices, K: Floats, slot: Indices, scratch: Floats
) -> None:
    """Give the `wanted` variables the next unused rows of K."""
    points, lengths, rows = pair.side
    first, second = pair.first_block, pair.second_block
    tile, panel = scratch[: TILE + 1], scratch[TILE + 1 :]
    count, split, used = len(rows), len(first), _count(slot, -1)
    lists = np.empty((4, count), np.intp)
    new, targets, absent, sources = lists[0], lists[1], lists[2], lists[3]
    for own, start, others in (first, 0, (split, count)), (second, split, (0, split)):
        # Copy the values within this class.
        added = 0
        for k in wanted:
            if start <= k < start + len(own):
                row, known = K[used + added, start:], own[k - start]
                for t in range(len(own)):
                    row[t] = known[t]
                for t in range(count - start, len(row)):
                    row[t] = 0.0
                slot[k], new[added], targets[added] = used + added, k, rows[k]
                added += 1

        # K is symmetric, so the rows that the other class already has give some more.
        left = 0
        for t in range(others[0], others[1]):
            absent[left], sources[left] = t, rows[t]
            is_known = pair.is_costly and slot[t] >= 0
            left += not is_known
            for a in range(added if is_known else 0):
                K[used + a, t] = K[slot[t], new[a]]

        # Compute the rest.
        for a in range(0, added, lanes(K)):
            placed = Side(points, lengths, targets[a : min(a + lanes(K), added)])
            place(points, placed.rows, panel, np.bool_(True))
            for s in range(0, left, TILE):
                some, columns = Side(points, lengths, sources[s : min(s + TILE, left)]), absent[s:]
                fill_tile(pair.formula, pair.subtracted, some, placed, panel, tile)
                for lane in range(len(placed.rows)):
                    row = K[used + a + lane]
                    for t in range(len(some.rows)):
                        row[np.uintp(columns[t])] = tile[t, lane]
            place(points, placed.rows, panel, np.bool_(False))
        used += added


@compiled
def solve_pair(
    plain_pair: tuple[Any, ...],
    target: Floats,
    plain_box: tuple[Floats, Floats, Floats],
    sides: int,
    negligible: float,
    tol: float,
    max_steps: int,
    newton_budget: Floats,
) -> tuple[int, float, Floats, float, tuple[float, float, int, float]]:
    """Fetch the rows of the worst violators and run `smo` part of the way, in turn; then check.

    A change in f of `negligible` is too small to matter. With two sides, `tol` is a share of the
    margin. Returns the number of steps, the largest K[k, k] in use, the recomputed gradient, ε and
    the `kkt_state`. Plain tuples stand in for named ones, which are slow to pass to Python.
    """
    formula, subtracted, side, features, is_costly, first, second = plain_pair
    pair = ClassPair(Formula(*formula), subtracted, Side(*side), features, is_costly, first, second)
    box = Box(*plain_box)
    count, beta, width = len(target), box.beta, lanes(target)
    K, slot = np.empty((count, count + -count % width)), np.empty(count, np.intp)
    state, scratch = np.zeros((2 + 2 * sides, K.shape[1])), np.zeros((TILE + 1 + features, width))
    gradient, violations = state[GRADIENT, :count], np.empty((2, count))
    steps, kernel_size, used, wanted = 0, 0.0, 0, np.empty(count, np.intp)
    for k in range(count):
        slot[k], wanted[used] = -1, k
        used += beta[k] != 0
    _fetch_rows(pair, wanted[:used], K, slot, scratch)
    for k in range(count):
        kernel_size = max(kernel_size, abs(K[slot[k], k])) if beta[k] else kernel_size
    recheck(K, slot, target, box, 0.0, 0.0, gradient, violations)
    while steps < max_steps:
        epsilon = balancing_epsilon(gradient, box, 0.0) if sides == 2 else 0.0
        violation = kkt_state(gradient, box, epsilon, violations).violation
        goal = tol * max(abs(epsilon), violation) if sides == 2 else tol
        if not goal <= violation < np.inf:
            break
        # While nearly every row fetched belongs to a support vector, fetch ever more at a time.
        batch = width * (1 + used // 8 if _count(beta, 0.0) > 0.8 * used else 1)
        wanted = worst_violators(violations, slot, violation, batch)
        _fetch_rows(pair, wanted, K, slot, scratch)
        used += len(wanted)
        aim = max(goal, violation / 6)
        taken, kernel_size, _ = smo(K, slot, state, box, 0.0, aim, max_steps - steps, newton_budget)
        steps += taken
        if not (taken or len(wanted)):
            break
    snap_tolerance = negligible / kernel_size if kernel_size else 0.0
    recheck(K, slot, target, box, 0.0, snap_tolerance, gradient, violations)
    epsilon = balancing_epsilon(gradient, box, 0.0) if sides == 2 else 0.0
    violation, intercept, free, beta_squared = kkt_state(gradient, box, epsilon, violations)
    return steps, kernel_size, gradient, epsilon, (violation, intercept, free, beta_squared)
