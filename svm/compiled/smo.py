"""Sequential minimal optimisation on a working set whose kernel matrix K is at hand.

    maximise  pᵀβ − ε‖β‖₁ − ½ βᵀKβ    subject to  lower ≤ β ≤ upper,  Σβ = 0

Each step raises one βᵢ and lowers one βⱼ by the same amount, which keeps the sum. With the
gradient g = p − Kβ, raising βₖ gains g[k] + up[k] a unit and lowering it loses g[k] + down[k].
The offsets `up` and `down` are ±ε, or infinite where a bound forbids the move, so the loops
over all variables need no branch. β is optimal when no gain exceeds any loss.

K's rows, the gradient, the diagonal and the offsets are padded to whole vectors.
"""

import numpy as np

from svm.arrays import Floats
from svm.compiled.jit import compiled, inner
from svm.compiled.newton import newton_step
from svm.compiled.simd import (
    full,
    lane_numbers,
    lanes,
    largest,
    load,
    maximum,
    minimum,
    store,
    where,
)

# Rows of the `state` array.
GRADIENT, UP, DOWN, DIAGONAL = range(4)


@inner
def set_offsets(
    state: Floats, k: int, beta: float, lower: float, upper: float, epsilon: float
) -> None:
    """Record which ways βₖ may move, and the slope of −ε|βₖ| each way."""
    state[UP, k] = -np.inf if beta >= upper else (epsilon if beta < 0 else -epsilon)
    state[DOWN, k] = np.inf if beta <= lower else (-epsilon if beta > 0 else epsilon)


@inner
def update_gradient_and_choose_i(
    K: Floats, state: Floats, i: int, j: int, step: float
) -> tuple[int, float, float]:
    """g −= step · (Kᵢ − Kⱼ), and in the same pass find the next i: the best variable to raise.

    Returns it, its gain a unit, and the smallest loss a unit among those that can be lowered.
    """
    size = state.shape[1]
    best, least = full(state, -np.inf), full(state, np.inf)
    best_at = position = lane_numbers(state)
    for k in range(0, size, lanes(state)):
        gradient = load(state, k) - (load(K, i * size + k) - load(K, j * size + k)) * step
        store(state, k, gradient)
        gain = gradient + load(state, UP * size + k)
        best_at = where(gain > best, position, best_at)
        best = maximum(gain, best)
        least = minimum(gradient + load(state, DOWN * size + k), least)
        position += lanes(state)
    top = largest(best)
    return int(largest(where(top > best, full(state, 0.0), best_at))), top, -largest(0.0 - least)


@inner
def choose_j(K: Floats, state: Floats, i: int, top: float, flat: float) -> int:
    """The partner that gains most with i: the largest slope² / curvature (Fan, Chen, Lin 2005)."""
    size = state.shape[1]
    best = full(state, -1.0)
    best_at = position = lane_numbers(state)
    own = state[DIAGONAL, i]
    for k in range(0, size, lanes(state)):
        slope = maximum(top - (load(state, k) + load(state, DOWN * size + k)), 0.0)
        curvature = load(state, DIAGONAL * size + k) + own - load(K, i * size + k) * 2.0
        gain = slope * slope / maximum(curvature, flat)
        best_at = where(gain > best, position, best_at)
        best = maximum(gain, best)
        position += lanes(state)
    return int(largest(where(largest(best) > best, full(state, 0.0), best_at)))


@inner
def clip(
    beta: Floats, lower: Floats, upper: Floats, i: int, j: int, step: float
) -> tuple[float, float, float]:
    """Shorten the step so that neither variable passes a bound, or zero, where |β| has a corner.

    Returns the step and the new βᵢ and βⱼ. A variable that reaches its limit lands on it exactly.
    """
    ceiling = 0.0 if beta[i] < 0 else upper[i]
    floor = 0.0 if beta[j] > 0 else lower[j]
    room_i, room_j = ceiling - beta[i], beta[j] - floor
    step = min(step, room_i, room_j)
    reach = step * (1 + 1e-13)  # two rooms that differ by rounding alone are both used up
    return (
        step,
        ceiling if reach >= room_i else beta[i] + step,
        floor if reach >= room_j else beta[j] - step,
    )


@compiled
def smo(
    K: Floats,
    state: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    epsilon: float,
    tol: float,
    max_steps: int,
    newton_credit: float,
) -> tuple[int, float, float, tuple[int, int, float, float, float]]:
    """Improve β and state[GRADIENT] in place until the violation is below `tol`.

    SMO steps earn credit, counted in arithmetic, that Newton steps spend, so neither kind can
    take most of the time in vain. A credit of −∞ gives plain SMO.

    Returns the number of steps, the violation, the credit left, and the last step's i, j, slope,
    curvature and clipped length.
    """
    count, size = len(beta), state.shape[1]
    scale, free = 1e-30, 0
    for k in range(size):
        state[UP, k], state[DOWN, k] = -np.inf, np.inf
    for k in range(count):
        state[DIAGONAL, k] = K[k, k]
        scale = max(scale, abs(K[k, k]))
    precision = np.finfo(K.dtype).eps
    flat = precision * scale  # a smaller curvature is rounding error, or the kernel is indefinite

    steps = i = j = np.intp(0)
    step = 0.0
    last = (i, j, 0.0, 0.0, 0.0)
    offsets_known = False
    while True:
        if not offsets_known:
            free, offsets_known = 0, True
            for k in range(count):
                set_offsets(state, k, beta[k], lower[k], upper[k], epsilon)
                free += lower[k] < beta[k] < upper[k] and beta[k] != 0

        # Choose a pair.
        i, top, bottom = update_gradient_and_choose_i(K, state, i, j, step)
        if not top - bottom >= tol or steps >= max_steps:
            return steps, top - bottom, newton_credit, last
        j = choose_j(K, state, i, top, flat)
        steps += 1

        if free > 2 and newton_credit > free * free * (free / 6 + 30) + free * size:
            newton_credit -= newton_step(K, state[GRADIENT], beta, lower, upper, epsilon, precision)
            step, offsets_known = 0.0, False
            continue
        newton_credit += 2 * size + 100

        # Step to the top of the parabola along that pair, and clip to the box.
        slope = np.float64(top) - (state[GRADIENT, j] + state[DOWN, j])
        curvature = max(np.float64(K[i, i]) + K[j, j] - 2.0 * K[i, j], flat)
        step, new_i, new_j = clip(beta, lower, upper, i, j, slope / curvature)
        for k, new in ((i, new_i), (j, new_j)):
            free -= lower[k] < beta[k] < upper[k] and beta[k] != 0
            free += lower[k] < new < upper[k] and new != 0
            beta[k] = new
            set_offsets(state, k, new, lower[k], upper[k], epsilon)
        last = (i, j, slope, curvature, step)
