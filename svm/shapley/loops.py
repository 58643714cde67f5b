"""The compiled loops: Shapley values of K(vector, x), for one SIMD vector of support vectors.

f is a weighted sum of those kernels, and Shapley values are linear in f. A player on which the row
and the background row agree adds nothing, so the loops visit only those that differ.
"""

from typing import Any, NamedTuple

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.kernels import LOG2_E, RBF, Formula, apply_kernel
from svm.compiled.simd import (
    exp2,
    full,
    lanes,
    largest,
    load,
    maximum,
    minimum,
    square,
    store,
    total,
)

MAX_EXPONENT = 100.0  # a factor under 2⁻¹⁰⁰ is nothing, and a capped exponent is safe to subtract
TINY = 1e-120  # added to running products, because subnormal numbers are very slow
SCRATCH_ROWS = 8
SUMS, EXPONENTS, FACTORS, MIDDLE, HALF, INTEGRAL, UP, DOWN = range(SCRATCH_ROWS)


class Pairs(NamedTuple):
    """Every pair of a row and a background row, with the columns sorted by player."""

    rows: Floats
    background: Floats
    starts: Indices  # player p has the columns starts[p]:starts[p + 1]
    differing: Indices  # the players on which each pair differs, one pair after another
    ends: Indices  # pair k has differing[ends[k]:ends[k + 1]]


class Rules(NamedTuple):
    """Gauss–Legendre rules of rising size. Each node u also stands for −u."""

    nodes: Floats
    weights: Floats
    starts: Indices
    reach: Floats  # a rule is exact to rounding while Σ|a − b| is no more than this


@compiled
def add_values(
    pairs: Pairs,
    panels: Floats,
    beta: Floats,
    formula: Formula,
    rules: Rules,
    scratch: Floats,
    out: Floats,
) -> None:
    """Add the values, summed over the background, to out[row, player, machine].

    `panels` holds the support vectors as (blocks, columns, lanes), and `beta` likewise.
    """
    for block in range(len(panels)):
        for row in range(len(pairs.rows)):
            if formula.code == RBF:
                _sum_exactly(pairs, row, panels[block], formula.gamma * LOG2_E, rules, scratch)
            else:
                _sum_over_two_orders(pairs, row, panels[block], formula, scratch)
            _empty_into(out[row], scratch[SUMS], beta[block])


@inner
def _sum_exactly(
    pairs: Pairs, row: int, panel: Floats, scale: float, rules: Rules, scratch: Floats
) -> None:
    """The RBF kernel is a product of a factor for each player: aₖ at the row, bₖ at the other.

    So φⱼ = (aⱼ − bⱼ) ∫₀¹ Πₖ≠ⱼ (t·aₖ + (1 − t)·bₖ) dt.
    """
    sums, exponents, a = scratch[SUMS], scratch[EXPONENTS], scratch[FACTORS]
    middle, half, integral = scratch[MIDDLE], scratch[HALF], scratch[INTEGRAL]
    width, starts, whole = lanes(scratch), pairs.starts, full(scratch, 0.0)
    for p in range(len(starts) - 1):
        exponent = _exponent(panel, pairs.rows[row], starts[p], starts[p + 1], scale)
        store(exponents, p * width, exponent)
        store(a, p * width, exp2(0.0 - exponent))
        whole += exponent
    for other in range(len(pairs.background)):
        pair, z = row * len(pairs.background) + other, pairs.background[other]
        players = pairs.differing[pairs.ends[pair] : pairs.ends[pair + 1]]
        shared, spread = whole, full(scratch, 0.0)
        for k, p in enumerate(players):
            b = exp2(0.0 - _exponent(panel, z, starts[p], starts[p + 1], scale))
            step = (load(a, p * width) - b) * 0.5
            store(middle, k * width, b + step)
            store(half, k * width, step)
            store(integral, k * width, full(scratch, 0.0))
            shared -= load(exponents, p * width)
            spread += maximum(step, 0.0 - step)
        _integrate(rules, 2 * largest(spread), len(players), scratch)
        agreed = exp2(minimum(0.0 - shared, 0.0))  # the factors on which the two rows agree
        for k, p in enumerate(players):
            value = agreed * load(half, k * width) * load(integral, k * width)
            store(sums, p * width, load(sums, p * width) + value)


@inner
def _exponent(panel: Floats, x: Floats, first: int, last: int, scale: float) -> Any:
    """−log₂ of one player's factor."""
    distance = full(panel, 0.0)
    for column in range(first, last):
        distance += square(load(panel, column * lanes(panel)) - x[column])
    return minimum(distance * scale, MAX_EXPONENT)


@inner
def _integrate(rules: Rules, spread: float, count: int, scratch: Floats) -> None:
    """integral[j] += ∫ Πₖ≠ⱼ (middle[k] + u·half[k]) du over [−1, 1].

    The product without j is that of the factors before j times that of those after it, so nothing
    is divided by a factor that may have underflowed.
    """
    middle, half, integral = scratch[MIDDLE], scratch[HALF], scratch[INTEGRAL]
    before_up, before_down = scratch[UP], scratch[DOWN]
    width, rule = lanes(scratch), 0
    # n nodes are exact up to degree 2n − 1, and the product has degree count − 1.
    while spread > rules.reach[rule] and count > 4 * (rules.starts[rule + 1] - rules.starts[rule]):
        rule += 1
    for node in range(rules.starts[rule], rules.starts[rule + 1]):
        u = rules.nodes[node]
        up = down = full(scratch, 1.0)
        for at in range(0, count * width, width):
            store(before_up, at, up)
            store(before_down, at, down)
            up = up * (load(middle, at) + load(half, at) * u) + TINY
            down = down * (load(middle, at) + load(half, at) * -u) + TINY
        up = down = full(scratch, rules.weights[node])
        for at in range((count - 1) * width, -1, -width):
            so_far = load(integral, at) + up * load(before_up, at)
            store(integral, at, so_far + down * load(before_down, at))
            up = up * (load(middle, at) + load(half, at) * u) + TINY
            down = down * (load(middle, at) + load(half, at) * -u) + TINY


@inner
def _sum_over_two_orders(
    pairs: Pairs, row: int, panel: Floats, formula: Formula, scratch: Floats
) -> None:
    """An estimate for a kernel of the dot product.

    The players change from the row's values to the background row's in the order listed, and
    again in its reverse. Each is credited with the change that it makes in the kernel.
    """
    sums, forward, backward = scratch[SUMS], scratch[UP], scratch[DOWN]
    width, starts, x, at_row = lanes(scratch), pairs.starts, pairs.rows[row], full(scratch, 0.0)
    for column in range(len(x)):
        at_row += load(panel, column * width) * x[column]
    for other in range(len(pairs.background)):
        pair, z = row * len(pairs.background) + other, pairs.background[other]
        players = pairs.differing[pairs.ends[pair] : pairs.ends[pair + 1]]
        dot = at_row
        store(forward, 0, dot)
        for k, p in enumerate(players):
            for column in range(starts[p], starts[p + 1]):
                dot += load(panel, column * width) * (z[column] - x[column])
            store(forward, (k + 1) * width, dot)
        for at in range(0, (len(players) + 1) * width, width):
            store(backward, at, dot + (at_row - load(forward, at)))
        apply_kernel(formula, forward, len(players) + 1)
        apply_kernel(formula, backward, len(players) + 1)
        for k, p in enumerate(players):
            change = load(forward, k * width) - load(forward, (k + 1) * width)
            change += load(backward, (k + 1) * width) - load(backward, k * width)
            store(sums, p * width, load(sums, p * width) + change * 0.5)


@inner
def _empty_into(out: Floats, sums: Floats, beta: Floats) -> None:
    """out[player, machine] += Σ β·sums over the support vectors; then `sums` is 0 again."""
    width = lanes(sums)
    for p in range(out.shape[0]):
        for machine in range(out.shape[1]):
            out[p, machine] += total(load(sums, p * width) * load(beta, machine * width))
        store(sums, p * width, full(sums, 0.0))
