"""The optimality (KKT) conditions: how far they are from holding, and who is most to blame.

A `box` has three rows: β, lower and upper.
"""

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import brief, inner
from svm.compiled.pairwise import add_rows

LEVELS = 128


@inner
def is_free(beta: float, lower: float, upper: float) -> int:
    """1 if the variable is neither at a bound nor at zero, and otherwise 0."""
    return 1 if (lower < beta) & (beta < upper) & (beta != 0) else 0


@inner
def offsets(beta: float, lower: float, upper: float, epsilon: float) -> tuple[float, float]:
    """Add these to the gradient for the gain a unit from raising β and the loss from lowering it.

    They are the slope of −ε|β| each way, or infinite where a bound forbids the move.
    """
    up, down = (epsilon if beta < 0 else -epsilon), (-epsilon if beta > 0 else epsilon)
    return (-np.inf if beta >= upper else up), (np.inf if beta <= lower else down)


@brief
def survey(
    gradient: Floats, box: Floats, epsilon: float, urgency: Floats
) -> tuple[float, float, int, float]:
    """Returns the violation, the intercept, the number of free variables and ‖β‖².

    The violation is the largest gain less the smallest loss, or NaN if anything has overflowed.
    urgency[0, k] is set to the most that raising βₖ gains a unit with any partner, and
    urgency[1, k] to the same for lowering it.
    """
    beta, lower, upper, rise, fall = box[0], box[1], box[2], urgency[0], urgency[1]
    top, bottom, free, level, size, zero = -np.inf, np.inf, 0, 0.0, 0.0, 0.0
    for k in range(len(beta)):
        up, down = offsets(beta[k], lower[k], upper[k], epsilon)
        rise[k], fall[k] = gradient[k] + up, gradient[k] + down
    for k in range(len(beta)):
        top, bottom = max(top, rise[k]), min(bottom, fall[k])
        size += beta[k] * beta[k]
        zero += gradient[k] * 0.0
        if is_free(beta[k], lower[k], upper[k]):
            free += 1
            level += rise[k]
    for k in range(len(beta)):
        rise[k], fall[k] = rise[k] - bottom, top - fall[k]
    # A free variable's slope is the intercept. With none, take the middle of the allowed range.
    return top - bottom + zero, level / free if free else (top + bottom) / 2, free, size


@brief
def make_feasible(box: Floats, dust: float) -> None:
    """Bring β inside the box and to a sum of 0.

    What rounding has left just short of a bound or of zero goes onto it, if within `dust`.
    """
    beta, lower, upper = box[0], box[1], box[2]
    positive = negative = most_room = largest = 0.0
    roomiest = 0
    for k in range(len(beta)):
        largest = max(largest, abs(beta[k]))
    dust = min(dust, 1e-10 * largest)
    for k in range(len(beta)):
        room = min(beta[k] - lower[k], upper[k] - beta[k], abs(beta[k]))
        if room <= dust:
            bound = upper[k] if beta[k] > 0 else lower[k]
            beta[k] = bound if abs(beta[k]) > abs(bound) / 2 else 0.0
        elif room > most_room:
            most_room, roomiest = room, k
        positive, negative = positive + max(beta[k], 0.0), negative + max(-beta[k], 0.0)
    excess = positive - negative
    if abs(excess) < most_room:
        beta[roomiest] -= excess if abs(excess) > 1e-13 * positive else 0.0
    elif abs(excess) > 1e-11 * positive:  # scale the heavier sign down
        for k in range(len(beta)):
            if (beta[k] > 0) == (excess > 0):
                beta[k] *= min(positive, negative) / max(positive, negative)


@brief
def recheck(
    K: Floats,
    slot: Indices,
    target: Floats,
    box: Floats,
    epsilon: float,
    dust: float,
    gradient: Floats,
    urgency: Floats,
) -> tuple[float, float, int, float]:
    """Make β feasible, compute gradient = target − Kβ afresh, and `survey` it."""
    make_feasible(box, dust)
    for k in range(len(target)):
        gradient[k] = -target[k]
    add_rows(K, slot, box[0], gradient)
    for k in range(len(target)):
        gradient[k] = -gradient[k]
    return survey(gradient, box, epsilon, urgency)


@brief
def objectives(
    beta: Floats, target: Floats, values: Floats, bound: Floats, epsilon: float, signed: bool
) -> tuple[float, float, float, float]:
    """Σβf, targetᵀβ − ε‖β‖₁, Σ bound·slack and the largest slack. `signed` means classes."""
    pull = reward = loss = worst = 0.0
    for k in range(len(beta)):
        pull += beta[k] * values[k]
        reward += beta[k] * target[k] - epsilon * abs(beta[k])
        miss = target[k] - values[k]
        slack = max(miss * target[k] if signed else abs(miss) - epsilon, 0.0)
        loss += bound[k] * slack
        worst = max(worst, slack)
    return pull, reward, loss, worst


@brief
def most_urgent(urgency: Floats, slot: Indices, violation: float, count: int) -> Indices:
    """Up to `count` variables to raise and `count` to lower, among those without a slot.

    They are ranked by a histogram, which is quicker than sorting. The worst violators tend to
    be neighbours, of which one step cures many, so all but the very worst are shuffled a little.
    """
    rank = np.empty(len(slot), np.intp)
    quota = np.empty(2 * LEVELS, np.intp)
    for level in range(2 * LEVELS):
        quota[level] = 0
    rise, fall = urgency[0], urgency[1]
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
