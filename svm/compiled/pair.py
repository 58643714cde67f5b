"""SMO on a pair of small classes, computing only the kernel rows that it turns out to need.

A fit of many classes has hundreds of pairs, each too quick to return to Python for its rows. The
variables are the first class's rows and then the second's. Variable k's row is K[slot[k]], or is
absent if slot[k] is −1.
"""

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.kernels import Formula
from svm.compiled.optimality import most_urgent, recheck, survey
from svm.compiled.pairwise import TILE, Points, fill_tile, place
from svm.compiled.simd import lanes
from svm.compiled.smo import GRADIENT, smo

# What `pairwise.evaluate` calls formula, subtract, points and lengths; then the pair's rows among
# the points, and the kernel matrix of each class with itself.
Pair = tuple[Formula, bool, Points, Floats, Indices, Floats, Floats]


@inner
def _count(values: Floats, nothing: float) -> int:
    """How many values are not `nothing`. NumPy's way would allocate, and is slow to compile."""
    count = 0
    for k in range(len(values)):
        count += values[k] != nothing
    return count


@compiled
def _fetch_rows(pair: Pair, wanted: Indices, K: Floats, slot: Indices, scratch: Floats) -> None:
    """Give the `wanted` variables the next unused rows of K. No value is computed twice."""
    formula, subtract, points, lengths, rows, first, second = pair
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
            left += slot[t] < 0
            for a in range(0 if slot[t] < 0 else added):
                K[used + a, t] = K[slot[t], new[a]]

        # Compute the rest.
        for a in range(0, added, lanes(K)):
            placed = targets[a : min(a + lanes(K), added)]
            place(points, placed, panel, np.bool_(True))
            for s in range(0, left, TILE):
                some, columns = sources[s : min(s + TILE, left)], absent[s:]
                fill_tile(formula, subtract, points, lengths, some, lengths, placed, panel, tile)
                for lane in range(len(placed)):
                    row = K[used + a + lane]
                    for t in range(len(some)):
                        row[np.uintp(columns[t])] = tile[t, lane]
            place(points, placed, panel, np.bool_(False))
        used += added


@compiled
def solve_pair(
    pair: Pair,
    features: int,
    target: Floats,
    box: Floats,
    unseen: float,
    tol: float,
    max_steps: int,
    ledger: Floats,
) -> tuple[int, float, Floats, tuple[float, float, int, float]]:
    """Fetch the rows of the worst violators and run `smo` part of the way, in turn; then check.

    A change in f of `unseen` is too small to matter. Returns the number of steps, the largest
    K[k, k] in use, the recomputed gradient and its `survey`.
    """
    count, beta, width = len(target), box[0], lanes(target)
    K, slot = np.empty((count, count + -count % width)), np.empty(count, np.intp)
    state, scratch = np.zeros((4, K.shape[1])), np.zeros((TILE + 1 + features, width))
    gradient, urgency = state[GRADIENT, :count], np.empty((2, count))
    steps, scale, used, wanted = 0, 0.0, 0, np.empty(count, np.intp)
    for k in range(count):
        slot[k], wanted[used] = -1, k
        used += beta[k] != 0
    _fetch_rows(pair, wanted[:used], K, slot, scratch)
    for k in range(count):
        scale = max(scale, abs(K[slot[k], k])) if beta[k] else scale
    violation = recheck(K, slot, target, box, 0.0, 0.0, gradient, urgency)[0]
    while steps < max_steps and tol <= violation < np.inf:
        # While nearly every row has gone to a support vector, ask for more and more at a time.
        batch = width * (1 + used // 8 if _count(beta, 0.0) > 0.8 * used else 1)
        wanted = most_urgent(urgency, slot, violation, batch)
        _fetch_rows(pair, wanted, K, slot, scratch)
        used += len(wanted)
        aim = max(tol, violation / 6)
        taken, scale, _ = smo(K, slot, state, box, 0.0, aim, max_steps - steps, ledger)
        steps += taken
        if not (taken or len(wanted)):
            break
        violation = survey(gradient, box, 0.0, urgency)[0]
    dust = unseen / scale if scale else 0.0
    return steps, scale, gradient, recheck(K, slot, target, box, 0.0, dust, gradient, urgency)
