"""Loops for the linear kernel, which keeps w = Σ βₖxₖ and needs no kernel values."""

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import by_layout, compiled, inner
from svm.compiled.kernel_tiles import PointData, SparseData
from svm.compiled.optimality import offsets, side_of
from svm.compiled.simd import full, lanes, load, prefetch, store, total

AHEAD = 4  # rows between asking memory for one and using it


def _dot_dense(points: Floats, row: int, w: Floats) -> float:
    count, width = points.shape[1], lanes(w)
    sums, rest, whole = full(w, 0.0), 0.0, count - count % width
    for k in range(0, whole, width):
        sums += load(points, row * count + k) * load(w, k)
    for k in range(np.uintp(whole), np.uintp(count)):
        rest += points[np.uintp(row), k] * w[k]
    return float(total(sums) + rest)


def _dot_sparse(points: SparseData, row: int, w: Floats) -> float:
    values, columns, starts = points
    at, end, one = np.uintp(starts[row]), np.uintp(starts[row + 1]), np.uintp(1)
    even = odd = 0.0  # two chains of additions run side by side
    while at + one < end:
        even += values[at] * w[columns[at]]
        odd += values[at + one] * w[columns[at + one]]
        at += one + one
    return even + odd + (values[at] * w[columns[at]] if at < end else 0.0)


def _add_dense(points: Floats, row: int, weight: float, w: Floats) -> None:
    count, width = points.shape[1], lanes(w)
    whole = count - count % width
    for k in range(0, whole, width):
        store(w, k, load(w, k) + load(points, row * count + k) * weight)
    for k in range(np.uintp(whole), np.uintp(count)):
        w[k] += points[np.uintp(row), k] * weight


def _add_sparse(points: SparseData, row: int, weight: float, w: Floats) -> None:
    values, columns, starts = points
    for at in range(np.uintp(starts[row]), np.uintp(starts[row + 1])):
        w[columns[at]] += values[at] * weight


def _prefetch_dense(points: Floats, row: int) -> None:
    for k in range(0, min(points.shape[1], 128), 8):
        prefetch(points, row * points.shape[1] + k)


def _prefetch_sparse(points: SparseData, row: int) -> None:
    values, columns, starts = points
    for at in range(starts[row], min(starts[row + 1], starts[row] + 128), 16):
        prefetch(values, at)
        prefetch(values, at + 8)
        prefetch(columns, at)


def _outer_dense(points: Floats, rows: Indices, out: Floats, block: Floats) -> None:
    """A block of rows at a time, and four rows of `out`, whose sums stay in registers."""
    size, width = out.shape[1], lanes(out)
    for first in range(0, len(rows), len(block)):
        count = min(len(block), len(rows) - first)
        for r in range(count):
            _prefetch(points, rows[min(first + r + AHEAD, len(rows) - 1)])
            x, copy = points[rows[first + r]], block[r]
            for k in range(len(x)):
                copy[k] = x[k]
        for a in range(0, points.shape[1], 4):
            for at in range(a - a % width, size, width):
                A, B = load(out, a * size + at), load(out, (a + 1) * size + at)
                C, D = load(out, (a + 2) * size + at), load(out, (a + 3) * size + at)
                for r in range(count):
                    z, x = load(block, r * size + at), block[r, a:]
                    A, B, C, D = A + z * x[0], B + z * x[1], C + z * x[2], D + z * x[3]
                store(out, a * size + at, A)
                store(out, (a + 1) * size + at, B)
                store(out, (a + 2) * size + at, C)
                store(out, (a + 3) * size + at, D)


def _outer_sparse(points: SparseData, rows: Indices, out: Floats, block: Floats) -> None:
    values, columns, starts = points
    for row in rows:
        end = np.uintp(starts[row + 1])
        for a in range(np.uintp(starts[row]), end):
            line, value = out[columns[a]], values[a]
            for b in range(a, end):
                line[columns[b]] += value * values[b]


_dot = by_layout(_dot_dense, _dot_sparse)
_add = by_layout(_add_dense, _add_sparse)
_prefetch = by_layout(_prefetch_dense, _prefetch_sparse)
_outer = by_layout(_outer_dense, _outer_sparse)


@compiled
def dot_rows(points: PointData, rows: Indices, w: Floats, out: Floats) -> None:
    """out = X[rows] @ w."""
    for k in range(len(rows)):
        _prefetch(points, rows[min(k + AHEAD, len(rows) - 1)])
        out[k] = _dot(points, rows[k], w)


@compiled
def sum_rows(points: PointData, rows: Indices, weights: Floats, out: Floats) -> None:
    """out += weights @ X[rows]."""
    for k in range(len(rows)):
        _prefetch(points, rows[min(k + AHEAD, len(rows) - 1)])
        _add(points, rows[k], weights[k], out)


@compiled
def sum_outer_products(points: PointData, rows: Indices, out: Floats, block: Floats) -> None:
    """out += X[rows]ᵀX[rows], above the diagonal. Both arrays are padded to whole vectors."""
    _outer(points, rows, out, block)


@inner
def _best_beta(unclipped: float, threshold: float, lower: float, upper: float) -> float:
    """Move towards 0 by `threshold`, which is the effect of −ε|β|, and clip to the bounds."""
    return min(max(unclipped - min(max(unclipped, -threshold), threshold), lower), upper)


@compiled
def proximal_beta(
    beta: Floats, lower: Floats, upper: Floats, residual: Floats, sigma: float, epsilon: float
) -> Floats:
    """The p within the bounds that maximises p·residual − ε|p| − (p − β)² / 2σ."""
    out = np.empty(len(beta))
    for k in range(len(beta)):
        out[k] = _best_beta(beta[k] + sigma * residual[k], sigma * epsilon, lower[k], upper[k])
    return out


@compiled
def loss_along(
    beta: Floats,
    lower: Floats,
    upper: Floats,
    residual: Floats,
    sigma: float,
    epsilon: float,
    p: Floats,
    change: Floats,
    length: float,
) -> tuple[float, float]:
    """If f moves by length · change: the rise in the smoothed loss's slope, and its curvature."""
    rise = curvature = 0.0
    for k in range(len(beta)):
        unclipped = beta[k] + sigma * (residual[k] - length * change[k])
        new = _best_beta(unclipped, sigma * epsilon, lower[k], upper[k])
        rise += (p[k] - new) * change[k]
        curvature += change[k] * change[k] * ((lower[k] < new) & (new < upper[k]) & (new != 0))
    return rise, sigma * curvature


@compiled
def coordinate_pass(
    points: PointData,
    order: Indices,
    rows: Indices,
    table: Floats,
    epsilon: float,
    w: Floats,
    b: Floats,
    penalty: float,
    margin: float,
) -> tuple[int, float]:
    """Move each variable in `order` to its own best value, and w and its side's b with it.

    A row of `table` holds a variable's β, bounds, target and ‖x‖². Those held at a bound by over
    `margin` are dropped from `order`. Returns how many are left, and the largest gain a unit.
    """
    kept, worst = 0, 0.0
    for at in range(len(order)):
        later = order[min(at + 2 * AHEAD, len(order) - 1)]
        prefetch(table, later * table.shape[1])
        prefetch(rows, later)
        _prefetch(points, rows[order[min(at + AHEAD, len(order) - 1)]])
        k = order[at]
        beta, lower, upper, target, length = table[k]
        side = side_of(lower, len(b))
        residual = target - _dot(points, rows[k], w) - b[side]
        up, down = offsets(beta, lower, upper, epsilon)
        gain = max(residual + up, -residual - down)
        order[kept] = k
        kept += gain > -margin
        if gain > 0:
            worst, sigma = max(worst, gain), 1 / (length + penalty)
            table[k, 0] = _best_beta(beta + sigma * residual, sigma * epsilon, lower, upper)
            _add(points, rows[k], table[k, 0] - beta, w)
            b[side] += penalty * (table[k, 0] - beta)
    return kept, worst
