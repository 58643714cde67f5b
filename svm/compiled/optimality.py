"""The optimality (KKT) conditions: how far they are from holding, and for which variables."""

from typing import NamedTuple

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled_with_gil, inner
from svm.compiled.kernel_tiles import add_rows

LEVELS = 128  # bins in the histogram that ranks violators
RISE, FALL = range(2)  # the rows of `violations`


class Box(NamedTuple):
    """The variables and their bounds. Solving changes `beta` in place."""

    beta: Floats
    lower: Floats
    upper: Floats


class KKTState(NamedTuple):
    violation: float  # the largest gain less the smallest loss; NaN after an overflow
    intercept: float
    free: int  # how many variables are free
    beta_squared: float  # ‖β‖²


@inner
def is_free(beta: float, lower: float, upper: float) -> int:
    """1 if the variable is neither at a bound nor at zero, and otherwise 0."""
    return 1 if (lower < beta) & (beta < upper) & (beta != 0) else 0


@inner
def side_of(lower: float, sides: int) -> int:
    """Where a dual has two sides, its positive variables are side 0 and its negative ones 1."""
    return sides - 1 if lower < 0 else 0


@inner
def offsets(beta: float, lower: float, upper: float, epsilon: float) -> tuple[float, float]:
    """Add these to the gradient for the gain a unit from raising β and the loss from lowering it.

    They are the slope of −ε|β| each way, or infinite where a bound forbids the move.
    """
    up, down = (epsilon if beta < 0 else -epsilon), (-epsilon if beta > 0 else epsilon)
    return (-np.inf if beta >= upper else up), (np.inf if beta <= lower else down)


@inner
def _closed(top: float, bottom: float) -> tuple[float, float]:
    """At the largest ν no variable can rise, or none can fall. The range then has only one end."""
    return (bottom if top == -np.inf else top), (top if bottom == np.inf else bottom)


@compiled_with_gil
def balancing_epsilon(gradient: Floats, box: Box, default: float) -> float:
    """The ε that best fits a dual of two sides, whose slopes are b + ε and b − ε at the optimum.

    With it, `kkt_state` gives the larger of the sides' violations. `default` is for an empty side.
    """
    beta, lower, upper = box
    difference = 0.0
    for negative in (False, True):
        top, bottom = -np.inf, np.inf
        for k in range(len(beta)):
            on_side = (lower[k] < 0) == negative
            top = max(top, gradient[k] if on_side & (beta[k] < upper[k]) else -np.inf)
            bottom = min(bottom, gradient[k] if on_side & (beta[k] > lower[k]) else np.inf)
        top, bottom = _closed(top, bottom)
        difference += -(top + bottom) if negative else top + bottom
    return difference / 4 if abs(difference) < np.inf else default


@compiled_with_gil
def kkt_state(gradient: Floats, box: Box, epsilon: float, violations: Floats) -> KKTState:
    """Test the conditions, and fill in each variable's `violations`.

    violations[RISE, k] is the most that raising βₖ gains a unit with any partner, and
    violations[FALL, k] is the same for lowering it.
    """
    beta, lower, upper = box
    rise, fall = violations[RISE], violations[FALL]
    top, bottom, free, level, size, zero = -np.inf, np.inf, 0, 0.0, 0.0, 0.0
    for k in range(len(beta)):
        up, down = offsets(beta[k], lower[k], upper[k], epsilon)
        rise[k], fall[k] = gradient[k] + up, gradient[k] + down
    for k in range(len(beta)):
        top, bottom = max(top, rise[k]), min(bottom, fall[k])
        size += beta[k] * beta[k]
        zero += gradient[k] * 0.0  # NaN if the gradient is not finite
        if is_free(beta[k], lower[k], upper[k]):
            free += 1
            level += rise[k]
    top, bottom = _closed(top, bottom)
    for k in range(len(beta)):
        rise[k], fall[k] = rise[k] - bottom, top - fall[k]
    # A free variable's slope is the intercept. With none, take the middle of the allowed range.
    return KKTState(top - bottom + zero, level / free if free else (top + bottom) / 2, free, size)


@compiled_with_gil
def make_feasible(box: Box, snap_tolerance: float) -> None:
    """Bring β inside the box and to a sum of 0. With no negative variables, the sum is left alone.

    A variable within `snap_tolerance` of a bound or of zero is put exactly on it.
    """
    beta, lower, upper = box
    positive = negative = most_room = largest = lowest = 0.0
    roomiest = 0
    for k in range(len(beta)):
        largest, lowest = max(largest, abs(beta[k])), min(lowest, lower[k])
    snap_tolerance = min(snap_tolerance, 1e-10 * largest)
    for k in range(len(beta)):
        room = min(beta[k] - lower[k], upper[k] - beta[k], abs(beta[k]))
        if room <= snap_tolerance:
            bound = upper[k] if beta[k] > 0 else lower[k]
            beta[k] = bound if abs(beta[k]) > abs(bound) / 2 else 0.0
        elif room > most_room:
            most_room, roomiest = room, k
        positive, negative = positive + max(beta[k], 0.0), negative + max(-beta[k], 0.0)
    excess = positive - negative if lowest < 0 else 0.0
    if abs(excess) < most_room:
        beta[roomiest] -= excess if abs(excess) > 1e-13 * positive else 0.0
    elif abs(excess) > 1e-11 * positive:  # scale the heavier sign down
        for k in range(len(beta)):
            if (beta[k] > 0) == (excess > 0):
                beta[k] *= min(positive, negative) / max(positive, negative)


@compiled_with_gil
def recheck(
    K: Floats,
    slot: Indices,
    target: Floats,
    box: Box,
    epsilon: float,
    snap_tolerance: float,
    gradient: Floats,
    violations: Floats,
) -> KKTState:
    """Make β feasible, compute gradient = target − Kβ afresh, and return its `kkt_state`."""
    make_feasible(box, snap_tolerance)
    for k in range(len(target)):
        gradient[k] = -target[k]
    add_rows(K, slot, box.beta, gradient)
    for k in range(len(target)):
        gradient[k] = -gradient[k]
    return kkt_state(gradient, box, epsilon, violations)


@compiled_with_gil
def objectives(
    beta: Floats,
    target: Floats,
    values: Floats,
    intercept: float,
    bound: Floats,
    epsilon: float,
    has_classes: bool,
) -> tuple[float, float, float, float]:
    """βᵀKβ, (target − b)ᵀβ − ε‖β‖₁, Σ bound·slack and the largest slack.

    Where Σβ = 0, taking off b changes nothing but saves the digits of a target far from 0.
    """
    norm_squared = linear_term = loss = worst = 0.0
    for k in range(len(beta)):
        norm_squared += beta[k] * (values[k] - intercept)
        linear_term += beta[k] * (target[k] - intercept) - epsilon * abs(beta[k])
        miss = target[k] - values[k]
        slack = max(miss * target[k] if has_classes else abs(miss) - epsilon, 0.0)
        loss += bound[k] * slack
        worst = max(worst, slack)
    return norm_squared, linear_term, loss, worst


@compiled_with_gil
def worst_violators(violations: Floats, slot: Indices, violation: float, count: int) -> Indices:
    """Up to `count` variables to raise and `count` to lower, among those without a slot.

    They are ranked by a histogram, which is quicker than sorting. The worst violators tend to be
    neighbours, and one step fixes many of those, so all but the very worst are shuffled a little.
    """
    rank = np.empty(len(slot), np.intp)
    quota = np.empty(2 * LEVELS, np.intp)
    for level in range(2 * LEVELS):
        quota[level] = 0
    rise, fall = violations[RISE], violations[FALL]
    for k in range(len(slot)):
        share = max(rise[k], fall[k]) / violation
        shuffled = share * (1 - (k * 40503 & 255) / 1280)
        level = int((LEVELS - 2) * max(shuffled, 0.0)) + 1 if share < 1 else LEVELS - 1
        rank[k] = level + LEVELS * (fall[k] > rise[k]) if (share > 0) & (slot[k] < 0) else 0
    for k in range(len(slot)):
        if rank[k]:
            quota[np.uintp(rank[k])] += 1
    for side in (0, LEVELS):
        left = count
        for level in range(side + LEVELS - 1, side, -1):
            quota[level] = min(quota[level], left)
            left -= quota[level]
    found = 0
    for k in range(len(slot)):
        if quota[np.uintp(rank[k])]:
            quota[rank[k]] -= 1
            rank[found] = k
            found += 1
    return rank[:found]
