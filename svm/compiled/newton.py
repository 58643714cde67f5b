"""A Newton step on all free variables at once.

SMO zigzags when the objective is a long narrow valley, as it is with a large C or unscaled
features. With the other variables held still the objective is a plain quadratic, so one linear
system gives the way to its top.
"""

import math

import numpy as np

from svm.arrays import Floats
from svm.compiled.jit import compiled, inner


@inner
def _subtract(target: Floats, factor: float, source: Floats) -> None:
    for k in range(len(target)):
        target[k] -= factor * source[k]


@inner
def _factorise(U: Floats) -> None:
    """Cholesky in place, A = UᵀU, which also applies U⁻ᵀ to the columns to the right of A.

    A variable whose pivot is not positive is left out, marked by a row of zeros.
    """
    for a in range(len(U)):
        row = U[a, a:]
        for earlier in range(a):
            _subtract(row, U[earlier, a], U[earlier, a:])
        scale = 1 / math.sqrt(row[0]) if row[0] > 0 else 0.0
        for k in range(len(row)):
            row[k] *= scale


@inner
def _leave_out(U: Floats, gone: int) -> None:
    """Remove one variable from the factor by rotating its row into the later ones."""
    for a in range(gone + 1, len(U)):
        row, old = U[a, a:], U[gone, a:]
        if row[0] > 0:
            inverse = 1 / math.sqrt(row[0] * row[0] + old[0] * old[0])
            cos, sin = row[0] * inverse, old[0] * inverse
            for k in range(len(row)):
                row[k], old[k] = cos * row[k] + sin * old[k], cos * old[k] - sin * row[k]
    for k in range(U.shape[1]):
        U[gone, k] = 0.0


@inner
def _find_direction(U: Floats, direction: Floats) -> int:
    """Solve A·d = g − b·1, with the b that makes Σd = 0. Returns how many variables take part."""
    m = len(U)
    along = length = total = 0.0
    for a in range(m):
        along += U[a, m] * U[a, m + 1]
        length += U[a, m + 1] * U[a, m + 1]
    taking_part = 0
    for a in range(m - 1, -1, -1):
        U[a, m] -= along / length * U[a, m + 1]
        direction[a] = 0.0
        if U[a, a] > 0:
            rest, row, known = U[a, m], U[a, a + 1 : m], direction[a + 1 :]
            for k in range(len(row)):
                rest -= row[k] * known[k]
            direction[a] = rest / U[a, a]
            total += direction[a]
            taking_part += 1
    for a in range(m):  # rounding must not leak into Σβ
        if U[a, a] > 0:
            direction[a] -= total / taking_part
    return taking_part


@compiled
def newton_step(
    K: Floats,
    gradient: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    epsilon: float,
    precision: float,
) -> float:
    """Move the free variables towards their joint optimum; return the arithmetic that it took.

    A variable that meets a bound on the way stays there, and the rest go on without it.
    """
    free = np.empty(len(beta), np.intp)
    m, shift = 0, 0.0
    for k in range(len(beta)):
        if lower[k] < beta[k] < upper[k] and beta[k] != 0:
            free[m] = k
            m += 1
            shift += abs(K[k, k])

    # A is K on the free variables. A constant added to all of it changes nothing while Σd = 0.
    # A trace of ridge turns a flat direction into a very long step, which a bound then ends.
    work = np.empty((m + 2, m + 2))
    U, direction, before = work[:m], work[m, :m], work[m + 1, :m]
    for a in range(m):
        k = free[a]
        for b in range(a, m):
            U[a, b] = K[k, free[b]] + shift / m
        U[a, a] = U[a, a] * (1 + 8 * precision) + 1e-100
        U[a, m] = gradient[k] - math.copysign(epsilon, beta[k])
        U[a, m + 1] = 1.0
        before[a] = beta[k]
    _factorise(U)
    cost = m * m * (m / 6 + 10) + m * len(gradient)

    while _find_direction(U, direction) > 1:
        cost += m * (m + 40)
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
        _leave_out(U, blocked)

    for a in range(m):
        _subtract(gradient, beta[free[a]] - before[a], K[free[a]])
    return cost
