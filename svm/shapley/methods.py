"""The three kinds of f, and how each gets its Shapley values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from svm.arrays import Floats, Indices, Matrix, aligned, contiguous, is_sparse, padded
from svm.compiled.kernels import KERNELS, RBF
from svm.expansion import Expansion
from svm.runner import Runner
from svm.shapley.loops import SCRATCH_ROWS, add_values
from svm.shapley.pieces import MAX_CELLS, Game, Piece, dense
from svm.shapley.quadrature import rules_for

LANES = padded(1)
MAX_VECTORS = 1_024  # in one compiled call
Values = Callable[[Any], Floats]  # rows → f(x), shaped (rows, machines)


@dataclass(frozen=True, eq=False)
class Linear:
    """φⱼ = wⱼ(xⱼ − the background's mean)."""

    f: Values
    w: Floats  # (machines, features)

    def values(self, game: Game, background: Matrix) -> Floats:
        (columns,) = np.nonzero(game.player_of >= 0)
        X, mean = game.X[:, columns], np.asarray(background.mean(axis=0)).ravel()[columns]
        out = np.empty((X.shape[0], game.players, game.machines))
        places = np.arange(len(columns)), game.player_of[columns]
        for machine, w in enumerate(self.w[:, columns]):
            joined = sparse.csr_array((w, places), shape=(len(columns), game.players))
            is_wide = is_sparse(X)
            parts = (X @ joined).toarray() - mean @ joined if is_wide else (X - mean) @ joined
            out[..., machine] = parts
        return out


@dataclass(frozen=True, eq=False)
class KernelSum:
    """Sums over support vectors: exact for the RBF kernel, sampled for those of a dot product."""

    f: Values
    expansions: list[Expansion]  # one for each of a one-vs-rest model's SVMs

    @property
    def is_exact(self) -> bool:
        return self.expansions[0].formula.code == RBF

    def work(self, differing: float) -> float:
        """Of one pair that differs on so many players."""
        return differing * sum(each.vectors.shape[0] + 32 for each in self.expansions)

    def summed(self, piece: Piece, runner: Runner) -> Floats:
        rows, players = len(piece.pairs.rows), len(piece.pairs.starts) - 1
        scratch = aligned((SCRATCH_ROWS, LANES * max(players + 1, 64)), np.float64)
        step = padded(min(MAX_VECTORS, 1 + MAX_CELLS // (1 + len(piece.columns))))
        found = []
        for expansion in self.expansions:
            formula = expansion.formula
            found.append(np.zeros((rows, players, len(expansion.intercepts))))
            for group in expansion.groups:
                out = np.zeros((rows, players, len(group.machines)))
                for first in range(0, len(group.vectors), step):
                    vectors = expansion.vectors[group.vectors[first : first + step]]
                    beta = group.beta[:, first : first + step]
                    if formula.uses_distance:
                        beta = beta * np.exp(-formula.gamma * _rest(vectors, piece.columns))
                    blocks = _in_blocks(dense(vectors, piece.columns)), _in_blocks(beta.T)
                    add_values(piece.pairs, *blocks, formula, rules_for(players), scratch, out)
                    runner.poll()
                found[-1][..., group.machines] += out
        return np.concatenate(found, axis=2)


@dataclass(frozen=True, eq=False)
class AnyFunction:
    """An estimate from an order and its reverse, by calling f on each row along the way."""

    f: Values
    machines: int
    is_exact = False

    def work(self, differing: float) -> float:
        """A guess: f's own cost is unknown."""
        return 2e5 + 1e4 * differing

    def summed(self, piece: Piece, runner: Runner) -> Floats:
        rows, background, starts, differing, ends = piece.pairs
        out = np.zeros((len(rows), len(starts) - 1, self.machines))
        for pair, (row, other) in enumerate(np.ndindex(len(rows), len(background))):
            order = differing[ends[pair] : ends[pair + 1]]
            turn = np.zeros(len(starts) - 1)
            turn[order] = np.arange(len(order))
            changed = turn.repeat(np.diff(starts)) < np.arange(len(order) + 1)[:, None]
            between = np.where(np.vstack([changed, ~changed]), background[other], rows[row])
            forward, backward = np.split(self.f(_at_full_width(between, piece)), 2)
            out[row, order] += np.diff(backward - forward, axis=0) / 2
            runner.poll()
        return out


def method_for(model: Any, background: Any) -> Linear | KernelSum | AnyFunction:
    if isinstance(model, BaseEstimator):
        check_is_fitted(model)
    elif not callable(model):
        raise TypeError(f"model must be a fitted estimator or a function of rows, not {model!r}.")
    svms = [each for each in getattr(model, "estimators_", [model]) if hasattr(each, "machines_")]
    if svms and (svms == [model] or hasattr(model, "label_binarizer_")):  # or one-vs-rest
        return _method_for_svms(svms)
    if hasattr(model, "coef_") and hasattr(model, "intercept_"):
        w = np.atleast_2d(model.coef_.toarray() if is_sparse(model.coef_) else model.coef_)
        checked = partial(validate_data, model, accept_sparse="csr", reset=False)
        return Linear(lambda X: np.asarray(checked(X) @ w.T + model.intercept_), w)
    call = model if callable(model) else getattr(model, "decision_function", None) or model.predict

    def f(X: Any) -> Floats:
        values = np.asarray(call(X), np.float64)
        return values.reshape(len(values), -1)

    return AnyFunction(f, f(background).shape[1])


def _method_for_svms(svms: list[Any]) -> Linear | KernelSum | AnyFunction:
    def f(X: Any) -> Floats:
        return np.hstack([each.machine_values(X) for each in svms])

    kernel, expansions = svms[0].kernel, [each._expansion for each in svms]
    if kernel == "precomputed":
        raise ValueError(
            "A precomputed kernel has no features to credit. Fit the model on the features, "
            "with the kernel as a function."
        )
    if kernel == "linear":
        return Linear(f, np.vstack([each.w for each in expansions]))
    if kernel == "rbf" or not (callable(kernel) or KERNELS[kernel].uses_distance):
        return KernelSum(f, expansions)
    return AnyFunction(f, sum(len(each.intercepts) for each in expansions))


def _in_blocks(table: Floats) -> Floats:
    """(vectors, columns) as (blocks, columns, lanes), filled up with zeros."""
    filled = np.zeros((padded(len(table)), table.shape[1]))
    filled[: len(table)] = table
    blocks = filled.reshape(len(filled) // LANES, LANES, table.shape[1])
    return contiguous(blocks.transpose(0, 2, 1))


def _rest(vectors: Matrix, columns: Indices) -> Floats | float:
    """Each vector's squared length outside these columns, where the piece's rows are all 0."""
    if len(columns) == vectors.shape[1]:
        return 0.0
    outside = np.ones(vectors.shape[1])
    outside[columns] = 0
    return np.asarray((vectors * vectors) @ outside)


def _at_full_width(rows: Floats, piece: Piece) -> Matrix:
    if not piece.was_sparse:
        return rows[:, np.argsort(piece.columns)]
    at, column = np.nonzero(rows)
    places = at.astype(np.int32), piece.columns[column].astype(np.int32)
    return sparse.csr_array((rows[at, column], places), shape=(len(rows), piece.width))
