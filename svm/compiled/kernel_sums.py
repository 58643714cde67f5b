"""Weighted sums of kernel values, for predicting and checking. The values are never stored."""

from typing import NamedTuple

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.jit import compiled, inner
from svm.compiled.kernel_tiles import TILE, Side, fill_tile, place
from svm.compiled.kernels import Formula
from svm.compiled.simd import full, lanes, load, store, total


class Terms(NamedTuple):
    """Sources in groups. For each m, those of group g add to sum `sums[g, m]` with `weights[m]`."""

    weights: Floats  # (m, sources)
    ends: Indices  # where each group's sources end
    sums: Indices  # (groups, m)


@inner
def _add_weighted(tile: Floats, weights: Floats, out: Floats, at: int) -> None:
    """The vector of `out` that starts at `at` gains Σₛ weights[s] · tile[s]."""
    width, count = lanes(tile), len(weights)
    A, B = load(out, at), full(tile, 0.0)
    C = D = B  # four chains of additions run side by side
    for s in range(0, count - 3, 4):
        A += load(tile, s * width) * weights[np.uintp(s)]
        B += load(tile, (s + 1) * width) * weights[np.uintp(s + 1)]
        C += load(tile, (s + 2) * width) * weights[np.uintp(s + 2)]
        D += load(tile, (s + 3) * width) * weights[np.uintp(s + 3)]
    for s in range(count - count % 4, count):
        B += load(tile, s * width) * weights[np.uintp(s)]
    store(out, at, (A + B) + (C + D))


@compiled
def add_sums(
    formula: Formula,
    subtracted: int,
    sources: Side,
    targets: Side,
    out: Floats,
    terms: Terms,
    scratch: Floats,
    first: int,
    last: int,
) -> None:
    """As `fill_matrix`, but add weighted sums of K's rows to those of `out`, and never store K."""
    weights, ends, sums = terms
    width, tile, panel = lanes(scratch), scratch[: TILE + 1], scratch[TILE + 1 :]
    for t in range(first, last, width):
        placed = Side(targets.points, targets.lengths, targets.rows[t : min(t + width, last)])
        place(placed.points, placed.rows, panel, np.bool_(True))
        for group in range(len(ends)):
            for s in range(ends[group - 1] if group else 0, ends[group], TILE):
                end = min(s + TILE, ends[group])
                some = Side(sources.points, sources.lengths, sources.rows[s:end])
                fill_tile(formula, subtracted, some, placed, panel, tile)
                for m in range(len(weights)):
                    _add_weighted(tile, weights[m, s:end], out, sums[group, m] * out.shape[1] + t)
        place(placed.points, placed.rows, panel, np.bool_(False))


@compiled
def add_own_sums(
    formula: Formula,
    subtracted: int,
    side: Side,
    weights: Floats,
    out: Floats,
    scratch: Floats,
    first: int,
    last: int,
) -> None:
    """The part of out += weights @ K[side, side] that the targets from `first` to `last` hold.

    K is symmetric, so each value above the diagonal serves twice. `weights` and `out` are padded.
    """
    width, tile, panel = lanes(scratch), scratch[: TILE + 1], scratch[TILE + 1 :]
    points, lengths, rows = side
    mirrored = np.zeros((last, width))  # each source's sum, still spread over the lanes
    for t in range(first, last, width):
        end, own = min(t + width, last), load(weights, t)
        placed = Side(points, lengths, rows[t:end])
        place(points, placed.rows, panel, np.bool_(True))
        for s in range(0, end, TILE):
            some = Side(points, lengths, rows[s : min(s + TILE, end)])
            fill_tile(formula, subtracted, some, placed, panel, tile)
            _add_weighted(tile, weights[s : s + len(some.rows)], out, t)
            for k in range(min(TILE, t - s)):
                at = (s + k) * width
                store(mirrored, at, load(mirrored, at) + load(tile, k * width) * own)
        place(points, placed.rows, panel, np.bool_(False))
    for s in range(last):
        out[s] += total(load(mirrored, s * width))
