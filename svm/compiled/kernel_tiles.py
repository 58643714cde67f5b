"""Kernel values between many points, computed a tile at a time.

A few *target* points, one to a vector lane, are laid out feature by
feature in a *panel*. The *source* points stream past it, and each gives one vector of the tile.
"""

from typing import Any, NamedTuple

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import by_layout, compiled, compiled_with_gil, inner
from svm.compiled.kernels import Formula, apply_kernel
from svm.compiled.simd import full, lanes, load, maximum, prefetch, square, store

TILE = 126  # sources in a tile, which then fits in the fastest cache

SparseData = tuple[Floats, Any, Any]  # CSR values, columns and row starts
PointData = Floats | SparseData


class Side(NamedTuple):
    """The sources or the targets: some `rows` of `points`, whose squared `lengths` are known."""

    points: PointData
    lengths: Floats
    rows: Indices


def _place_dense(points: Floats, targets: Indices, panel: Floats, write: bool) -> None:
    """Write the targets into the panel. The next ones overwrite them, so there is no erasing."""
    if write:
        for lane in range(len(targets)):
            row = np.uintp(targets[lane])
            for feature in range(points.shape[1]):
                panel[feature, lane] = points[row, feature]


def _place_sparse(points: SparseData, targets: Indices, panel: Floats, write: bool) -> None:
    """Write the targets into the panel, or erase them."""
    values, columns, starts = points
    for lane in range(len(targets)):
        row = targets[lane]
        for at in range(starts[row], starts[row + 1]):
            panel[columns[at], lane] = values[at] if write else 0.0


@inner
def _row(sources: Indices, s: int) -> np.uintp:
    """Source s, or the last if there are fewer. Unsigned, so numba need not test for wrapping."""
    return np.uintp(sources[np.uintp(min(s, len(sources) - 1))])


def _dot_or_distance_dense(
    points: Floats, sources: Indices, panel: Floats, subtracted: int, tile: Floats
) -> None:
    """Dot products or squared differences, for six sources at a time.

    Each loaded vector is then used six times, and the six sums keep the multipliers busy.
    """
    width = lanes(panel)
    for s in range(0, len(sources), 6):
        a, b = points[_row(sources, s)], points[_row(sources, s + 1)]
        c, d = points[_row(sources, s + 2)], points[_row(sources, s + 3)]
        e, f = points[_row(sources, s + 4)], points[_row(sources, s + 5)]
        A = B = C = D = E = F = full(panel, 0.0)
        if subtracted:
            for k in range(len(a)):
                z = load(panel, k * width)
                A, B, C = A + square(z - a[k]), B + square(z - b[k]), C + square(z - c[k])
                D, E, F = D + square(z - d[k]), E + square(z - e[k]), F + square(z - f[k])
        else:
            for k in range(len(a)):
                z = load(panel, k * width)
                A, B, C = A + z * a[k], B + z * b[k], C + z * c[k]
                D, E, F = D + z * d[k], E + z * e[k], F + z * f[k]
        store(tile, s * width, A)
        store(tile, (s + 1) * width, B)
        store(tile, (s + 2) * width, C)
        store(tile, (s + 3) * width, D)
        store(tile, (s + 4) * width, E)
        store(tile, (s + 5) * width, F)


def _dot_or_distance_sparse(
    points: SparseData, sources: Indices, panel: Floats, subtracted: int, tile: Floats
) -> None:
    """Squared differences, or dot products, which skip each source's zeros.

    If only the first columns are subtracted, −½ of their sum joins the others' dot product.
    """
    values, columns, starts = points
    width = lanes(panel)
    for s in range(len(sources)):
        row = np.uintp(sources[s])
        first, end = np.uintp(starts[row]), np.uintp(starts[row + np.uintp(1)])
        sums = full(panel, 0.0)
        for feature in range(subtracted):
            difference = load(panel, feature * width)
            if first < end and columns[first] == feature:
                difference -= values[first]
                first += np.uintp(1)
            sums += square(difference)
        sums *= 1.0 if subtracted == len(panel) else -0.5
        for at in range(first, end):
            sums += load(panel, columns[at] * width) * values[at]
        store(tile, s * width, sums)


place = by_layout(_place_dense, _place_sparse)
_dot_or_distance = by_layout(_dot_or_distance_dense, _dot_or_distance_sparse)


@inner
def _to_distances(tile: Floats, sources: Side, targets: Side) -> None:
    """‖x − z‖² = ‖x‖² + ‖z‖² − 2 x·z: half the work of subtracting, but it can cancel."""
    width = lanes(tile)
    for lane in range(len(targets.rows)):
        tile[TILE, lane] = targets.lengths[targets.rows[lane]]
    across = load(tile, TILE * width)
    for s in range(len(sources.rows)):
        distance = across + sources.lengths[np.uintp(sources.rows[s])] - load(tile, s * width) * 2.0
        store(tile, s * width, maximum(distance, 0.0))


@inner
def fill_tile(
    formula: Formula, subtracted: int, sources: Side, targets: Side, panel: Floats, tile: Floats
) -> None:
    """tile[s, t] = K(source s, target t), for the targets that are in the panel."""
    _dot_or_distance(sources.points, sources.rows, panel, subtracted, tile)
    if formula.uses_distance and subtracted < len(panel):
        _to_distances(tile, sources, targets)
    apply_kernel(formula, tile, len(sources.rows))


@compiled
def fill_matrix(
    formula: Formula,
    subtracted: int,
    sources: Side,
    targets: Side,
    out: Floats,
    slots: Indices,
    symmetric: bool,
    scratch: Floats,
    first: int,
    last: int,
) -> None:
    """out[slots[s], t] = K[s, t] for the targets from `first` to `last`, padded to whole vectors.

    Distances come from differences in the first `subtracted` columns. If `symmetric`, the sources
    are the targets, and half is mirrored. `scratch` is one vector wide and starts as zeros. It
    holds the tile, a spare row and the panel.
    """
    width, tile, panel = lanes(scratch), scratch[: TILE + 1], scratch[TILE + 1 :]
    for t in range(first, last, width):
        end = min(t + width, last)
        placed = Side(targets.points, targets.lengths, targets.rows[t:end])
        place(placed.points, placed.rows, panel, np.bool_(True))
        count = end if symmetric else len(sources.rows)
        for s in range(0, count, TILE):
            some = Side(sources.points, sources.lengths, sources.rows[s : min(s + TILE, count)])
            fill_tile(formula, subtracted, some, placed, panel, tile)
            for k in range(len(some.rows)):
                at = slots[s + k] * out.shape[1] + t
                store(out, at, load(tile, k * width))
                prefetch(out, at + width)
            for lane in range(end - t if symmetric else 0):
                mirror = out[t + lane, s:]
                for k in range(len(some.rows)):
                    mirror[k] = tile[k, lane]
        place(placed.points, placed.rows, panel, np.bool_(False))


@compiled
def gather(matrix: Floats, rows: Indices, columns: Indices, out: Floats, slots: Indices) -> None:
    """out[slots[s], t] = matrix[rows[s], columns[t]], and zero in the padding."""
    for s in range(len(rows)):
        row, copy = matrix[rows[s]], out[slots[s]]
        for t in range(0, len(columns), 4):
            prefetch(matrix[rows[min(s + 1, len(rows) - 1)]], columns[t])
        for t in range(len(columns)):
            copy[t] = row[np.uintp(columns[t])]
        for t in range(len(columns), len(copy)):
            copy[t] = 0.0


@compiled_with_gil
def add_rows(matrix: Floats, rows: Indices, weights: Floats, out: Floats) -> None:
    """out += Σₛ weights[s] · matrix[rows[s]]."""
    for s in range(len(rows)):
        row, weight = matrix[rows[s]], weights[s]
        for t in range(len(out) if weight else 0):
            out[t] += weight * row[t]
