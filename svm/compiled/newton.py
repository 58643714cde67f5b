"""A Newton step on all free variables at once.

SMO zigzags when the objective is a long narrow valley, as it is with a large C or unscaled
features. With the other variables held still the objective is a plain quadratic, so one linear
system gives the way to its top.
"""

import math

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.optimality import Box, is_free, side_of
from svm.compiled.simd import full, lane_numbers, lanes, load, store, total, where

# A step must end in time for the next progress report.
MAX_FREE, MAX_COST = 1000, 2e8

# Entries of `newton_budget`: what SMO has spent and gained since the last Newton step, what that
# step cost, and how much arithmetic Newton may spend for each unit that SMO does.
SMO_COST, SMO_GAIN, NEWTON_COST, SHARE = range(4)


def new_newton_budget(share: float = 1.0) -> Floats:
    """A share of 0 gives plain SMO."""
    return np.array([0.0, 0.0, 0.0, share])


@inner
def _fixed_cost(free: int, row_cost: float) -> float:
    return free * free * (free / 10 + 20) + (free / 2 + 15) * row_cost


@inner
def newton_is_due(newton_budget: Floats, free: int, row_cost: float) -> bool:
    """Has SMO done as much work as a Newton step costs? Small steps come sooner than that."""
    cost = max(_fixed_cost(free, row_cost), newton_budget[NEWTON_COST]) / (1 + 200 / (free + 20))
    return 2 < free <= MAX_FREE and newton_budget[SHARE] * newton_budget[SMO_COST] > cost


@inner
def _update_budget(newton_budget: Floats, gain: float, cost: float) -> None:
    """Shift the effort towards whichever kind of step has gained more for its cost."""
    advantage = (gain / cost) / (newton_budget[SMO_GAIN] / newton_budget[SMO_COST])
    share = math.sqrt(newton_budget[SHARE] * advantage) if advantage > 0 else 0.0
    newton_budget[SMO_COST] = newton_budget[SMO_GAIN] = 0.0
    newton_budget[NEWTON_COST], newton_budget[SHARE] = cost, min(max(share, 0.15), 12.0)


@inner
def _factorise(U: Floats, m: int) -> bool:
    """Cholesky in place, A = UᵀU, which also applies U⁻ᵀ to the right-hand sides.

    A variable whose pivot is not positive is left out, marked by a row of zeros. Returns
    False if A is plainly indefinite: the quadratic then has no top to head for.
    """
    size, width = U.shape[1], lanes(U)
    for a in range(m):
        diagonal = U[a, a]
        for at in range(a - a % width, m + 3, 2 * width):
            left, right = load(U, a * size + at), load(U, a * size + at + width)
            for earlier in range(a):
                left -= load(U, earlier * size + at) * U[earlier, a]
                right -= load(U, earlier * size + at + width) * U[earlier, a]
            store(U, a * size + at, left)
            store(U, a * size + at + width, right)
        if U[a, a] < -1e-3 * abs(diagonal):
            return False
        scale = 1 / math.sqrt(U[a, a]) if U[a, a] > 0 else 0.0
        for at in range(a - a % width, m + 3, width):
            scaled = load(U, a * size + at) * scale
            store(U, a * size + at, where(lane_numbers(U) + at > a - 1, scaled, 0.0))
    return True


@inner
def _leave_out(U: Floats, m: int, gone: int) -> None:
    """Remove one variable from the factor by rotating its row into the later ones."""
    size, width = U.shape[1], lanes(U)
    for a in range(gone + 1, m):
        if U[a, a] > 0:
            inverse = 1 / math.sqrt(U[a, a] ** 2 + U[gone, a] ** 2)
            cos, sin = U[a, a] * inverse, U[gone, a] * inverse
            for at in range(a - a % width, m + 3, width):
                row, old = load(U, a * size + at), load(U, gone * size + at)
                store(U, a * size + at, row * cos + old * sin)
                store(U, gone * size + at, old * cos - row * sin)
    for at in range(0, size, width):
        store(U, gone * size + at, full(U, 0.0))


@inner
def _remove_along(U: Floats, m: int, column: int, other: int) -> None:
    """Make one right-hand side orthogonal to another."""
    along = length = 0.0
    for a in range(m):
        along += U[a, column] * U[a, other]
        length += U[a, other] * U[a, other]
    for a in range(m):
        U[a, column] -= along / length * U[a, other]


@inner
def _find_direction(U: Floats, m: int, side: Floats, direction: Floats) -> bool:
    """Solve A·d = g − b·1, with the b that makes Σd = 0. Two sides have a b and a sum each.

    Returns False if too few variables take part for any to move.
    """
    size, width = U.shape[1], lanes(U)
    taking_part = second = 0.0
    for a in range(m):
        taking_part += U[a, a] > 0
        second += side[a] * (U[a, a] > 0)
        direction[a] = 0.0
    has_two_sides = 0 < second < taking_part
    if taking_part < 2 + has_two_sides:
        return False
    gradient, ones, sides = m, m + 1, m + 2  # the columns of the right-hand sides
    _remove_along(U, m, gradient, ones)
    if has_two_sides:
        _remove_along(U, m, sides, ones)
        _remove_along(U, m, gradient, sides)
    excess = second_excess = 0.0
    for a in range(m - 1, -1, -1):
        if U[a, a] > 0:
            known = full(U, 0.0)
            for at in range((m - 1) // width * width, a - width, -width):
                known += load(U, a * size + at) * load(direction, at)
            direction[a] = (U[a, gradient] - total(known)) * (1 / U[a, a])
            excess += direction[a] * (1 - side[a])
            second_excess += direction[a] * side[a]
    for a in range(m):  # rounding must not leak into the sums
        if U[a, a] > 0:
            direction[a] -= second_excess / second if side[a] else excess / (taking_part - second)
    return True


@compiled
def newton_step(
    K: Floats,
    slot: Indices,
    gradient: Floats,
    box: Box,
    sides: int,
    epsilon: float,
    precision: float,
    newton_budget: Floats,
) -> float:
    """Move the free variables towards their joint optimum; return the arithmetic that it took.

    A variable that meets a bound on the way stays there, and the rest go on without it.
    """
    beta, lower, upper = box
    free = np.empty(len(beta), np.intp)
    m, shift = 0, 0.0
    for k in range(len(beta)):
        if slot[k] >= 0 and is_free(beta[k], lower[k], upper[k]):
            free[m] = k
            m += 1
            shift += abs(K[slot[k], k])

    # A is K on the free variables. A constant added within a side changes nothing while Σd = 0.
    # A tiny addition to the diagonal turns a flat direction into a long step, ended by a bound.
    U = np.zeros((m + 3, (m + 3) // 8 * 8 + 16))  # room for the right-hand sides and whole vectors
    direction, before, side = U[m], U[m + 1], U[m + 2]
    for a in range(m):
        side[a] = side_of(lower[free[a]], sides)
    for a in range(m):
        k = free[a]
        for b in range(a, m):
            U[a, b] = K[slot[k], free[b]] + (shift / m if side[a] == side[b] else 0.0)
        U[a, a] = U[a, a] * (1 + 8 * precision) + 1e-100
        U[a, m] = gradient[k] - math.copysign(epsilon, beta[k])
        U[a, m + 1], U[a, m + 2] = 1.0, side[a]
        before[a] = beta[k]
    concave = _factorise(U, m)
    cost = _fixed_cost(m, len(gradient) * K.itemsize / 4)

    while concave and cost < MAX_COST and _find_direction(U, m, side, direction):
        cost += m * (m * 0.6 + 120)
        length, blocked, blocked_at = 1.0, -1, 0.0
        for a in range(m):
            k, d = free[a], direction[a]
            limit = 0.0 if d * before[a] < 0 else (upper[k] if d > 0 else lower[k])
            if d != 0 and (limit - beta[k]) / d < length:
                length, blocked, blocked_at = (limit - beta[k]) / d, a, limit
        for a in range(m):
            k = free[a]
            beta[k] = min(max(beta[k] + length * direction[a], lower[k]), upper[k])
            U[a, m] *= 1 - length
        if blocked < 0:
            break
        beta[free[blocked]] = blocked_at
        _leave_out(U, m, blocked)

    gain = 0.0  # along a parabola: the distance times the mean of the slopes at its two ends
    for a in range(m):
        k = free[a]
        direction[a] = beta[k] - before[a]
        gain += direction[a] * (gradient[k] / 2 - math.copysign(epsilon, before[a]))
    for a in range(m):
        row = K[slot[free[a]]]
        for at in range(0, len(gradient), lanes(K)):
            store(gradient, at, load(gradient, at) - load(row, at) * direction[a])
    for a in range(m):
        gain += direction[a] * gradient[free[a]] / 2
    _update_budget(newton_budget, gain, cost)
    return cost
