"""Kernel values between many points: as a matrix, or summed with weights and never stored.

Both work a tile at a time. A few *target* points, one to a vector lane, are laid out feature by
feature in a *panel*. The *source* points stream past it, and each gives one vector of the tile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.kernels import Formula, apply_kernel
from svm.compiled.simd import full, lanes, load, maximum, store

TILE = 128  # sources in a tile, which then fits in the fastest cache

# CSR values, columns and row starts, then each row's squared length.
Sparse = tuple[Floats, Any, Any, Floats]
Points = Floats | Sparse


def _by_layout(dense: Callable[..., None], sparse: Callable[..., None]) -> Callable[..., None]:
    """One name for two functions; the type of the first argument picks one at compile time."""

    def either(*args: Any) -> None:
        raise NotImplementedError("only compiled code can call this")

    def pick(*args: Any) -> Callable[..., None]:
        return dense if isinstance(args[0], types.Array) else sparse

    options = {"_nrt": False, "fastmath": {"contract"}, "no_cfunc_wrapper": True}
    overload(either, jit_options=options, strict=False)(pick)  # type: ignore[no-untyped-call]
    return either


def _place_dense(points: Floats, targets: Indices, panel: Floats, keep: bool) -> None:
    """Write the targets into the panel. The next ones overwrite them, so there is no erasing."""
    if keep:
        for lane in range(len(targets)):
            row = np.uintp(targets[lane])
            for feature in range(points.shape[1]):
                panel[feature, lane] = points[row, feature]


def _place_sparse(points: Sparse, targets: Indices, panel: Floats, keep: bool) -> None:
    """Write the targets into the panel, or erase them. Its last row takes their squared lengths."""
    values, columns, starts, lengths = points
    for lane in range(len(targets)):
        row = targets[lane]
        panel[-1, lane] = lengths[row]
        for at in range(starts[row], starts[row + 1]):
            panel[columns[at], lane] = values[at] if keep else 0.0


def _measure_dense(
    points: Floats, sources: Indices, panel: Floats, distance: bool, tile: Floats
) -> None:
    """Dot products or squared distances, four sources at a time to reuse each loaded vector.

    Distances come from differences, because ‖x‖² + ‖z‖² − 2x·z cancels far from the origin.
    """
    width, last = lanes(panel), len(sources) - 1
    for s in range(0, len(sources), 4):
        a, b = points[sources[s]], points[sources[min(s + 1, last)]]
        c, d = points[sources[min(s + 2, last)]], points[sources[min(s + 3, last)]]
        sum_a = sum_b = sum_c = sum_d = full(panel, 0.0)
        if distance:
            for feature in range(len(a)):
                z = load(panel, feature * width)
                to_a, to_b = z - a[feature], z - b[feature]
                to_c, to_d = z - c[feature], z - d[feature]
                sum_a += to_a * to_a
                sum_b += to_b * to_b
                sum_c += to_c * to_c
                sum_d += to_d * to_d
        else:
            for feature in range(len(a)):
                z = load(panel, feature * width)
                sum_a += z * a[feature]
                sum_b += z * b[feature]
                sum_c += z * c[feature]
                sum_d += z * d[feature]
        store(tile, s * width, sum_a)
        store(tile, (s + 1) * width, sum_b)
        store(tile, (s + 2) * width, sum_c)
        store(tile, (s + 3) * width, sum_d)


def _measure_sparse(
    points: Sparse, sources: Indices, panel: Floats, distance: bool, tile: Floats
) -> None:
    """Dot products or squared distances, skipping each source's zeros."""
    values, columns, starts, lengths = points
    width = lanes(panel)
    target_lengths = load(panel, panel.size - width)
    for s in range(len(sources)):
        row = np.uintp(sources[s])
        total = full(panel, 0.0)
        for at in range(np.uintp(starts[row]), np.uintp(starts[row + np.uintp(1)])):
            total += load(panel, columns[at] * width) * values[at]
        if distance:
            total = maximum(target_lengths + lengths[row] - total * 2.0, 0.0)
        store(tile, s * width, total)


_place = _by_layout(_place_dense, _place_sparse)
_measure = _by_layout(_measure_dense, _measure_sparse)


@inner
def _add_weighted(tile: Floats, weights: Floats, out: Floats) -> None:
    """out += Σₛ weights[s] · tile[s]. The tile's spare last row holds the sum on its way."""
    width = lanes(tile)
    even = odd = full(tile, 0.0)  # two chains of additions run side by side
    for s in range(0, len(weights) - 1, 2):
        even += load(tile, s * width) * weights[s]
        odd += load(tile, (s + 1) * width) * weights[s + 1]
    if len(weights) % 2:
        even += load(tile, (len(weights) - 1) * width) * weights[-1]
    store(tile, TILE * width, even + odd)
    for lane in range(len(out)):
        out[lane] += tile[TILE, lane]


@compiled
def evaluate(
    formula: Formula,
    source_points: Points,
    sources: Indices,
    target_points: Points,
    targets: Indices,
    first: int,
    last: int,
    matrix: Floats,
    weights: Floats,
    sums: Floats,
    scratch: Floats,
) -> None:
    """Evaluate K(sources[s], targets[t]) for first ≤ t < last.

    If `weights` has rows, add Σₛ weights[m, s] · K to sums[m, t]. Otherwise write K to
    matrix[s, t], whose rows are padded to whole vectors. `scratch` is zeros: a row for each row
    of the tile and of the panel, and a spare row after each.
    """
    width = lanes(scratch)
    tile, panel = scratch[: TILE + 1], scratch[TILE + 1 :]
    for t in range(first, last, width):
        end = min(t + width, last)
        _place(target_points, targets[t:end], panel, np.bool_(True))
        for s in range(0, len(sources), TILE):
            some = sources[s : s + TILE]
            _measure(source_points, some, panel, formula[1], tile)
            apply_kernel(formula, tile, len(some))
            for m in range(len(weights)):
                _add_weighted(tile, weights[m, s : s + TILE], sums[m, t:end])
            if len(weights) == 0:
                for k in range(len(some)):
                    store(matrix, (s + k) * matrix.shape[1] + t, load(tile, k * width))
        _place(target_points, targets[t:end], panel, np.bool_(False))


@compiled
def gather(matrix: Floats, rows: Indices, out: Floats) -> None:
    """out[s, t] = matrix[rows[s], rows[t]]."""
    for s in range(len(rows)):
        row = matrix[rows[s]]
        for t in range(len(rows)):
            out[s, t] = row[np.uintp(rows[t])]


@compiled
def add_rows(matrix: Floats, rows: Indices, weights: Floats, out: Floats) -> None:
    """out += Σₛ weights[s] · matrix[rows[s]]."""
    for s in range(len(rows)):
        row, weight = matrix[rows[s]], weights[s]
        for t in range(len(out)):
            out[t] += weight * row[t]
