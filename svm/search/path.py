"""Compiled loops for a grid: one dual at rising values of C, on a kernel matrix held in memory.

A solve that starts from its neighbour's solution takes microseconds, far less than a call from
Python. So the whole path is walked here, around the solver's own `smo`.

K has a row for each variable. Its columns are the variables, then the test rows, then padding.
"""

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.kernels import Formula, apply_kernel
from svm.compiled.optimality import make_feasible, recheck, survey
from svm.compiled.pairwise import add_rows, gather
from svm.compiled.simd import lanes
from svm.compiled.smo import DIAGONAL, GRADIENT, smo

# Rows of `line`, which has an entry for each variable. The first three are the solver's box.
BETA, LOWER, UPPER, WEIGHT, TARGET, SUMMED, FIRST, PRESENT_C = range(8)

SLICE = 4e7  # arithmetic in one call, after which Python has its turn
FEW = 96  # variables; no more than this gain nothing from shrinking
MANY = 300  # more than this are solved part of the way, and then shrunk again
LARGEST_BLOCK = 0.4  # the share of the variables up to which copying their rows pays
TINY = 1e-12  # an intercept of which target − pull keeps few digits or none
LOST = -1


@compiled
def to_kernel(formula: Formula, measures: Floats, K: Floats) -> None:
    """Kernel values from dot products or squared distances. The two may be one array."""
    for k in range(len(K)):
        row, source = K[k : k + 1], measures[k]
        for t in range(len(source)):
            row[0, t] = source[t]
        apply_kernel(formula, row, len(source) // lanes(K))


@inner
def _move_to(C: float, line: Floats, pull: Floats) -> None:
    """Set the bounds for C. β is scaled along with them, unless they hold back little of it."""
    before, held, support = line[PRESENT_C, 0], 0, 0
    for k in range(line.shape[1]):
        held += abs(line[BETA, k]) >= min(before, C) * line[WEIGHT, k]
        support += line[BETA, k] != 0
    follows = held > (support / 10 if before < C else 0)
    factor = C / before if follows else 1.0
    for k in range(line.shape[1]):
        beta, bound = line[BETA, k], C * line[WEIGHT, k]
        at_bound = follows and abs(beta) >= before * line[WEIGHT, k]
        line[BETA, k] = np.sign(beta) * (bound if at_bound else min(abs(beta) * factor, bound))
        line[SUMMED, k] = line[BETA, k] if line[SUMMED, k] == beta else line[SUMMED, k] * factor
        line[LOWER, k] = -bound if line[LOWER, k] < 0 else 0.0
        line[UPPER, k] = bound if line[UPPER, k] > 0 else 0.0
    for t in range(len(pull)):
        pull[t] *= factor
    line[PRESENT_C, 0] = C


@inner
def _tiny_intercept(
    K: Floats, line: Floats, epsilon: float, slot: Indices, gradient: Floats, urgency: Floats
) -> float:
    """Summed as a single fit sums it. With a huge γ, even 10⁻²⁰ decides every prediction."""
    for k in range(len(slot)):
        slot[k] = k
    return recheck(K, slot, line[TARGET], line[:WEIGHT], epsilon, 0.0, gradient, urgency)[1]


@compiled
def climb(
    K: Floats,
    line: Floats,
    pull: Floats,
    Cs: Floats,
    cell: int,
    epsilon: float,
    tol: float,
    ledger: Floats,
    values: Floats,
    support: Floats,
) -> int:
    """Solve for Cs[cell] and those after it. Returns the first unsolved cell when the slice ends.

    `pull` is line[SUMMED] @ K. Each solution gives a row of `values`, f at the test rows, and one
    of `support`, |β|. Returns LOST if rounding error gets near `tol`.
    """
    count, work, size = line.shape[1], 0.0, 0.0
    box, beta = line[:WEIGHT], line[BETA]
    gradient, change, urgency = np.empty(count), np.empty(count), np.empty((2, count))
    chosen = np.empty(count, np.intp)
    for k in range(count):
        size = max(size, abs(K[k, k]))

    while cell < len(Cs) and work < SLICE:
        if Cs[cell] != line[PRESENT_C, 0]:
            _move_to(Cs[cell], line, pull)

        # Check every variable, on a gradient brought up to date with those that have moved.
        make_feasible(box, min(1e-3 * tol / size, 1e-12 * Cs[cell]))
        moved = 0
        for k in range(count):
            if beta[k] != line[SUMMED, k]:
                chosen[moved], change[moved] = k, beta[k] - line[SUMMED, k]
                line[SUMMED, k] = beta[k]
                moved += 1
        add_rows(K, chosen[:moved], change, pull)
        for k in range(count):
            gradient[k] = line[TARGET, k] - pull[k]
        violation, intercept, _, beta_squared = survey(gradient, box, epsilon, urgency)
        work += (moved + 20) * len(pull) + 1000
        if not (np.isfinite(violation) and 2.0**-52 * size * np.sqrt(beta_squared) < tol / 100):
            return LOST
        if violation < tol:
            if abs(intercept) < TINY:
                intercept = _tiny_intercept(K, line, epsilon, chosen, gradient, urgency)
            for t in range(values.shape[1]):
                values[cell, t] = pull[count + t] + intercept
            for k in range(count):
                support[cell, k] = abs(beta[k])
                if cell == 0:
                    line[FIRST, k] = beta[k]
            cell += 1
            continue

        # Shrink to the variables that could be in a violating pair.
        active = 0
        for k in range(count):
            chosen[active] = k
            active += count <= FEW or max(urgency[0, k], urgency[1, k]) > 0
        is_block = active < LARGEST_BLOCK * count
        active = active if is_block else count
        width, slot = active + -active % lanes(K), np.empty(active, np.intp)
        state, part = np.empty((4, width)), np.empty((3, active))
        for a in range(width):
            state[GRADIENT, a] = state[DIAGONAL, a] = 0.0
        for a in range(active):
            slot[a], chosen[a] = a, chosen[a] if is_block else a
            state[GRADIENT, a] = gradient[chosen[a]]
            for row in range(3):
                part[row, a] = box[row, chosen[a]]
        block = np.empty((active, width)) if is_block else K
        if is_block:
            gather(K, chosen[:active], chosen[:active], block, slot)

        aim = max(0.9 * tol, violation / 30 if active > MANY else 0.0)
        steps = smo(block, slot, state, part, epsilon, aim, int(SLICE) // width, ledger)[0]
        work += (steps + active * is_block) * (2 * width + 300)
        for a in range(active):
            beta[chosen[a]] = part[0, a]
    return cell
