"""Sequential minimal optimisation on a working set whose kernel matrix K is at hand.

    maximise  pᵀβ − ε‖β‖₁ − ½ βᵀKβ    subject to  lower ≤ β ≤ upper,  Σβ = 0

Each step raises one βᵢ and lowers one βⱼ by the same amount, which keeps the sum. With the
gradient g = p − Kβ, raising βₖ gains g[k] + up[k] a unit and lowering it loses g[k] + down[k].
The offsets `up` and `down` are ±ε, or infinite where a bound forbids the move, so the loops
over all variables need no branch. β is optimal when no gain exceeds any loss.

A ν dual also fixes ‖β‖₁, so i and j must be on the same *side*: both positive or both negative.
Each side then has its own offsets, infinite for the other side's variables, and they take turns.

K's rows, the gradient, the diagonal and the offsets are padded to whole vectors.
"""

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.newton import SMO_COST, SMO_GAIN, newton_is_due, newton_step
from svm.compiled.optimality import Box, is_free, offsets, side_of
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

# Rows of the `state` array, which starts as zeros apart from the gradient. A second side has
# two more rows, for its own UP and DOWN.
GRADIENT, DIAGONAL, UP, DOWN = range(4)
SLICE = 4e7  # arithmetic in one call: about 10 ms


@inner
def update_gradient_and_choose_i(
    state: Floats, side: int, K_i: Floats, K_j: Floats, step: float
) -> tuple[int, float, float]:
    """g −= step · (Kᵢ − Kⱼ), and in the same pass find the next i: the best variable to raise.

    Returns it, its gain a unit, and the smallest loss a unit among those that can be lowered.
    """
    size = state.shape[1]
    up, down = (UP + 2 * side) * size, (DOWN + 2 * side) * size
    best, least = full(state, -np.inf), full(state, np.inf)
    best_at = position = lane_numbers(state)
    for k in range(0, size, lanes(state)):
        gradient = load(state, k) - (load(K_i, k) - load(K_j, k)) * step
        store(state, k, gradient)
        gain = gradient + load(state, up + k)
        best_at = where(gain > best, position, best_at)
        best = maximum(gain, best)
        least = minimum(gradient + load(state, down + k), least)
        position += lanes(state)
    top = largest(best)
    return int(largest(where(top > best, full(state, 0.0), best_at))), top, -largest(0.0 - least)


@inner
def choose_j(
    state: Floats, side: int, K_i: Floats, i: int, top: float, min_curvature: float
) -> int:
    """The partner that gains most with i: the largest slope² / curvature (Fan, Chen, Lin 2005)."""
    size = state.shape[1]
    best = full(state, -1.0)
    best_at = position = lane_numbers(state)
    own, down = state[DIAGONAL, i], (DOWN + 2 * side) * size
    for k in range(0, size, lanes(state)):
        slope = maximum(top - (load(state, k) + load(state, down + k)), 0.0)
        curvature = load(state, DIAGONAL * size + k) + own - load(K_i, k) * 2.0
        gain = slope * slope / maximum(curvature, min_curvature)
        best_at = where(gain > best, position, best_at)
        best = maximum(gain, best)
        position += lanes(state)
    return int(largest(where(largest(best) > best, full(state, 0.0), best_at)))


@inner
def clip(box: Box, i: int, j: int, step: float) -> tuple[float, float, float]:
    """Shorten the step so that neither variable passes a bound, or zero, where |β| has a corner.

    Returns the step and the new βᵢ and βⱼ. A variable that reaches its limit lands on it exactly.
    """
    beta, lower, upper = box
    ceiling = 0.0 if beta[i] < 0 else upper[i]
    floor = 0.0 if beta[j] > 0 else lower[j]
    room_i, room_j = ceiling - beta[i], beta[j] - floor
    step = min(step, room_i, room_j)
    stretched = step * (1 + 1e-13)  # two rooms that differ by rounding alone are both used up
    return (
        step,
        ceiling if stretched >= room_i else beta[i] + step,
        floor if stretched >= room_j else beta[j] - step,
    )


@inner
def _sides(state: Floats) -> int:
    return len(state) // 2 - 1


@inner
def _set_offsets(state: Floats, box: Box, k: int, epsilon: float) -> None:
    at = 2 * side_of(box.lower[k], _sides(state))
    up, down = offsets(box.beta[k], box.lower[k], box.upper[k], epsilon)
    state[UP + at, k], state[DOWN + at, k] = up, down


@inner
def _prepare(
    K: Floats, slot: Indices, state: Floats, box: Box, epsilon: float
) -> tuple[int, float]:
    """Fill in the offsets. Returns the number of free variables and the largest K[k, k] in use."""
    free, kernel_size = 0, 0.0
    for side in range(_sides(state)):
        for k in range(state.shape[1]):
            state[UP + 2 * side, k], state[DOWN + 2 * side, k] = -np.inf, np.inf
    for k in range(len(slot)):
        if slot[k] >= 0:
            _set_offsets(state, box, k, epsilon)
            free += is_free(box.beta[k], box.lower[k], box.upper[k])
            if state[DIAGONAL, k] == 0:  # not yet copied
                state[DIAGONAL, k] = K[slot[k], k]
            kernel_size = max(kernel_size, abs(state[DIAGONAL, k]) * (box.beta[k] != 0))
    return free, kernel_size


@compiled
def smo(
    K: Floats,
    slot: Indices,
    state: Floats,
    box: Box,
    epsilon: float,
    tol: float,
    max_steps: int,
    newton_budget: Floats,
) -> tuple[int, float, tuple[int, int, float, float, float]]:
    """Improve β and the gradient in place, until the violation is below `tol` or the slice ends.

    Variable k's kernel row is K[slot[k]]; if slot[k] is −1 the variable stays still.

    Returns the number of steps, the largest K[k, k] in use, and the last step's i, j, slope,
    curvature and clipped length.
    """
    beta, lower, upper = box
    precision, tiny = np.finfo(K.dtype).eps, np.finfo(K.dtype).tiny
    row_cost = state.shape[1] * K.itemsize / 4
    free, kernel_size = _prepare(K, slot, state, box, epsilon)
    sides = _sides(state)
    steps = i = j = side = optimal_sides = int(np.intp(0))
    step = work = 0.0
    last = (i, j, 0.0, 0.0, 0.0)
    K_i = K_j = K[0]  # any row will do for a step of 0
    while True:
        # Choose a pair. The last step's update of the gradient shares the search for i.
        side = sides - 1 - side
        i, top, bottom = update_gradient_and_choose_i(state, side, K_i, K_j, step)
        step, optimal_sides = 0.0, 0 if top - bottom >= tol else optimal_sides + 1
        if optimal_sides == sides or steps >= max_steps or work > SLICE:
            return steps, kernel_size, last
        if optimal_sides:
            continue
        K_i = K[slot[i]]
        min_curvature = precision * abs(K_i[i]) + tiny  # less is rounding error or indefinite K
        j = choose_j(state, side, K_i, i, top, min_curvature)
        kernel_size = max(kernel_size, abs(K_i[i]))
        if j >= len(slot) or not top > state[GRADIENT, j] + state[DOWN + 2 * side, j]:
            return steps, kernel_size, last  # overflow or underflow has hidden every gain
        K_j = K[slot[j]]
        steps += 1

        if newton_is_due(newton_budget, free, row_cost):
            gradient = state[GRADIENT]
            work += newton_step(K, slot, gradient, box, sides, epsilon, precision, newton_budget)
            free = _prepare(K, slot, state, box, epsilon)[0]
            continue

        # Step to the top of the parabola along that pair, and clip to the box.
        slope = np.float64(top) - (state[GRADIENT, j] + state[DOWN + 2 * side, j])
        curvature = max(np.float64(K_i[i]) + K_j[j] - 2.0 * K_i[j], min_curvature)
        step, new_i, new_j = clip(box, i, j, slope / curvature)
        for k, new in ((i, new_i), (j, new_j)):
            free += is_free(new, lower[k], upper[k]) - is_free(beta[k], lower[k], upper[k])
            beta[k] = new
            _set_offsets(state, box, k, epsilon)

        last = (i, j, slope, curvature, step)
        kernel_size = max(kernel_size, abs(K_j[j]))
        work += 2 * row_cost + 300
        newton_budget[SMO_COST] += 2 * row_cost + 300
        newton_budget[SMO_GAIN] += step * (slope - step * curvature / 2)
