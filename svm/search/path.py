"""Compiled loops for a grid: one dual at rising values of C, on a kernel matrix held in memory.

A solve that starts from its neighbour's solution takes microseconds, far less than a call from
Python. So the whole path is walked here, around the solver's own `smo`.

K has a row for each variable. Its columns are the variables, then the test rows, then padding.
"""

import numpy as np

from svm.arrays import Floats
from svm.compiled.jit import compiled, inner
from svm.compiled.kernel_tiles import add_rows, gather
from svm.compiled.kernels import Formula, apply_kernel
from svm.compiled.optimality import FALL, RISE, Box, kkt_state, make_feasible, recheck
from svm.compiled.simd import lanes
from svm.compiled.smo import DIAGONAL, GRADIENT, SLICE, smo

# Rows of `table`, which has an entry for each variable. WEIGHT is its bound at C = 1, SUMMED is
# the β that `K_beta` was last computed from, and FIRST is the solution for the first C.
BETA, LOWER, UPPER, WEIGHT, TARGET, SUMMED, FIRST, PRESENT_C = range(8)

FEW = 96  # variables; no more than this gain nothing from shrinking
MANY = 300  # more than this are solved part of the way, and then shrunk again
MAX_BLOCK_SHARE = 0.4  # the share of the variables up to which copying their rows pays
TINY = 1e-12  # an intercept this small loses most of its digits in target − Kβ
IMPRECISE = -1


@compiled
def to_kernel(formula: Formula, products: Floats, K: Floats) -> None:
    """Kernel values from dot products or squared distances. The two may be one array."""
    for k in range(len(K)):
        row, source = K[k : k + 1], products[k]
        for t in range(len(source)):
            row[0, t] = source[t]
        apply_kernel(formula, row, len(source) // lanes(K))


@inner
def _move_to(C: float, table: Floats, K_beta: Floats) -> None:
    """Set the bounds for C. β is scaled along with them, unless few variables are at one."""
    before, held, support = table[PRESENT_C, 0], 0, 0
    for k in range(table.shape[1]):
        held += abs(table[BETA, k]) >= min(before, C) * table[WEIGHT, k]
        support += table[BETA, k] != 0
    follows = held > (support / 10 if before < C else 0)
    factor = C / before if follows else 1.0
    for k in range(table.shape[1]):
        beta, bound = table[BETA, k], C * table[WEIGHT, k]
        at_bound = follows and abs(beta) >= before * table[WEIGHT, k]
        table[BETA, k] = np.sign(beta) * (bound if at_bound else min(abs(beta) * factor, bound))
        table[SUMMED, k] = table[BETA, k] if table[SUMMED, k] == beta else table[SUMMED, k] * factor
        table[LOWER, k] = -bound if table[LOWER, k] < 0 else 0.0
        table[UPPER, k] = bound if table[UPPER, k] > 0 else 0.0
    for t in range(len(K_beta)):
        K_beta[t] *= factor
    table[PRESENT_C, 0] = C


@compiled
def solve_path(
    K: Floats,
    table: Floats,
    K_beta: Floats,
    Cs: Floats,
    cell: int,
    epsilon: float,
    tol: float,
    newton_budget: Floats,
    values: Floats,
    support: Floats,
) -> int:
    """Solve for Cs[cell] and those after it. Returns the first unsolved cell when the slice ends.

    `K_beta` is table[SUMMED] @ K. Each solution gives a row of `values`, f at the test rows,
    and one of `support`, |β|. Returns IMPRECISE if rounding error gets near `tol`.
    """
    count, work, size = table.shape[1], 0.0, 0.0
    beta, target = table[BETA], table[TARGET]
    box = Box(beta, table[LOWER], table[UPPER])
    gradient, change, violations = np.empty(count), np.empty(count), np.empty((2, count))
    chosen = np.empty(count, np.intp)
    for k in range(count):
        size = max(size, abs(K[k, k]))

    while cell < len(Cs) and work < SLICE:
        if Cs[cell] != table[PRESENT_C, 0]:
            _move_to(Cs[cell], table, K_beta)

        # Check every variable, on a gradient brought up to date with those that have moved.
        make_feasible(box, min(1e-3 * tol / size, 1e-12 * Cs[cell]))
        moved = 0
        for k in range(count):
            if beta[k] != table[SUMMED, k]:
                chosen[moved], change[moved] = k, beta[k] - table[SUMMED, k]
                table[SUMMED, k] = beta[k]
                moved += 1
        add_rows(K, chosen[:moved], change, K_beta)
        for k in range(count):
            gradient[k] = target[k] - K_beta[k]
        violation, intercept, _, beta_squared = kkt_state(gradient, box, epsilon, violations)
        work += (moved + 20) * len(K_beta) + 1000
        if not (np.isfinite(violation) and 2.0**-52 * size * np.sqrt(beta_squared) < tol / 100):
            return IMPRECISE
        if violation < tol:
            if abs(intercept) < TINY:
                # Sum it as a single fit does: with a huge γ, even 10⁻²⁰ decides every prediction.
                for k in range(count):
                    chosen[k] = k
                kkt = recheck(K, chosen, target, box, epsilon, 0.0, gradient, violations)
                intercept = kkt.intercept
            for t in range(values.shape[1]):
                values[cell, t] = K_beta[count + t] + intercept
            for k in range(count):
                support[cell, k] = abs(beta[k])
                if cell == 0:
                    table[FIRST, k] = beta[k]
            cell += 1
            continue

        # Shrink to the variables that could be in a violating pair.
        active = 0
        for k in range(count):
            chosen[active] = k
            active += count <= FEW or max(violations[RISE, k], violations[FALL, k]) > 0
        is_block = active < MAX_BLOCK_SHARE * count
        active = active if is_block else count
        width, slot = active + -active % lanes(K), np.empty(active, np.intp)
        state, copies = np.empty((4, width)), np.empty((3, active))
        part = Box(copies[BETA], copies[LOWER], copies[UPPER])
        for a in range(width):
            state[GRADIENT, a] = state[DIAGONAL, a] = 0.0
        for a in range(active):
            slot[a], chosen[a] = a, chosen[a] if is_block else a
            state[GRADIENT, a] = gradient[chosen[a]]
            for row in (BETA, LOWER, UPPER):
                copies[row, a] = table[row, chosen[a]]
        block = np.empty((active, width)) if is_block else K
        if is_block:
            gather(K, chosen[:active], chosen[:active], block, slot)

        aim = max(0.9 * tol, violation / 30 if active > MANY else 0.0)
        steps, _, _ = smo(
            block, slot, state, part, epsilon, aim, int(SLICE) // width, newton_budget
        )
        work += (steps + active * is_block) * (2 * width + 300)
        for a in range(active):
            beta[chosen[a]] = part.beta[a]
    return cell
