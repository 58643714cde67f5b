"""Exact values where the kernel and the budget allow them, and otherwise an estimate."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from svm.arrays import Floats, Indices, Matrix, as_matrix, is_sparse
from svm.runner import Progress, Runner
from svm.shapley.methods import AnyFunction, KernelSum, Linear, method_for
from svm.shapley.pieces import Game
from svm.shapley.players import players_of

BUDGET = 1e10  # rows × background rows × support vectors × players on which the two rows differ
# These treat each column on its own, so the values before them are those after them.
SCALERS = StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler
WORTH_SHARING = 3e5
PROBES = 32  # pairs that show how many columns two rows differ in
SAMPLES = 4  # independent estimates, whose spread gives the standard error
MIN_DRAWS, MAX_DRAWS = 2, 256  # pairs that one sample has for each row


class EstimateWarning(UserWarning):
    """`contributions` has returned a sampled estimate rather than exact values."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """Shapley values, which add up over the players to `f − base`, even when they are sampled."""

    values: Floats  # (rows, len(players), machines)
    players: Indices  # all of them, but for those of sparse data that are 0 in every row given
    n_players: int
    f: Floats  # (rows, machines)
    base: Floats  # each machine's mean f over the background
    error: Floats | None  # the standard error of each of `values`, if they are sampled

    @property
    def is_exact(self) -> bool:
        return self.error is None


def contributions(
    model: Any, X: Any, background: Any, groups: Any = None, *, budget: float = BUDGET
) -> Floats:
    """Shapley values of f(x), shaped (rows, features), with a last axis for several machines.

    Each row's values add up to its f(x) less the mean f of the `background` rows. f is
    `model.machine_values`, so a positive value favours the second class of a pair.

    `groups` joins columns into one player. It is either lists of columns, which become the first
    players while every other column follows on its own, or one label for each column. Whole
    numbers as labels are put in order, and other labels come as they first appear.

    The values are exact for the linear kernel, and for the RBF kernel while the work is within
    `budget`. Otherwise they are a sampled estimate, the same one every time, and come with an
    `EstimateWarning`. `explain` says so in its result instead, with the standard errors.
    """
    found = explain(model, X, background, groups, budget=budget)
    if found.error is not None:
        warnings.warn(
            "These contributions are a sampled estimate, with standard errors of up to "
            f"{found.error.max(initial=0):.2g}. They are exact for the linear kernel, and for the "
            "RBF kernel with fewer rows, fewer background rows or a larger budget.",
            EstimateWarning,
            stacklevel=2,
        )
    values = found.values
    if len(found.players) < found.n_players:
        values = np.zeros((len(values), found.n_players, len(found.base)))
        values[:, found.players] = found.values
    return values[..., 0] if len(found.base) == 1 else values


def explain(
    model: Any,
    X: Any,
    background: Any,
    groups: Any = None,
    *,
    budget: float = BUDGET,
    progress: Callable[[Progress], object] | None = None,
) -> Explanation:
    """`contributions` with all that is known of them. An exception from `progress` stops it."""
    if not budget > 0:
        raise ValueError(f"budget must be a number above 0 (inf for no limit), not {budget!r}.")
    names = getattr(X, "columns", ())
    if isinstance(model, Pipeline) and all(isinstance(s, SCALERS) for _, s in model.steps[:-1]):
        for _, scaler in model.steps[:-1]:
            X, background = scaler.transform(X), scaler.transform(background)
        model = model[-1]
    rows, others = _tables(X, background)
    method = method_for(model, background)
    f, at_background = method.f(X), method.f(background)
    player_of = players_of(groups, rows.shape[1], names)
    n_players = int(player_of.max()) + 1
    players = np.arange(n_players)
    if is_sparse(rows):
        players = np.unique(player_of[np.concatenate([[0], rows.indices, others.indices])])
    position = np.full(n_players, -1)
    position[players] = np.arange(len(players))
    game = Game(rows, position[player_of], len(players), f.shape[1])
    base = at_background.mean(axis=0)
    answer = partial(Explanation, players=players, n_players=n_players, f=f, base=base)
    if isinstance(method, Linear):
        return answer(values=method.values(game, others), error=None)

    differing = min(game.players, columns_differing(rows, others))
    work = len(f) * method.work(differing)  # for each background row
    is_exact = method.is_exact or game.players <= 2  # two players have only two orders
    is_exact &= len(at_background) <= max(budget / work, SAMPLES * MIN_DRAWS)
    runner = Runner(getattr(model, "n_jobs", None), None, progress, 1 if is_exact else SAMPLES)
    if is_exact:
        return answer(values=_mean(method, game, others, work, runner), error=None)
    draws = int(np.clip(budget / work / SAMPLES, MIN_DRAWS, max(MAX_DRAWS, len(at_background))))
    samples = [
        _mean(method, game, others[_drawn(at_background, draws, seed)], work, runner, seed)
        for seed in range(SAMPLES)
    ]
    for sample in samples:
        _add_up_to(f - base, sample)
    error = np.std(samples, axis=0, ddof=1) / math.sqrt(SAMPLES)
    return answer(values=np.mean(samples, axis=0), error=error)


def _tables(X: Any, background: Any) -> tuple[Matrix, Matrix]:
    """Both dense, or both sparse."""
    try:
        rows, others = as_matrix(X), as_matrix(background)
    except ValueError as error:
        raise ValueError(
            f"X and background must hold numbers ({error}). Prepare them first, pass the SVM "
            "alone, and join each one-hot block with `groups`."
        ) from None
    if rows.ndim != 2 or rows.shape[1:] != others.shape[1:] or 0 in (*rows.shape, *others.shape):
        raise ValueError(
            "X and background must be tables of equal width with a row or more, not "
            f"{rows.shape} and {others.shape}. For one row, pass X[[i]]."
        )
    if is_sparse(rows) or is_sparse(others):
        return sparse.csr_array(rows), sparse.csr_array(others)
    return rows, others


def columns_differing(X: Matrix, background: Matrix) -> float:
    """About how many columns a row and a background row differ in, from a few pairs."""
    rows, others = (np.arange(PROBES) * each.shape[0] // PROBES for each in (X, background))
    return max(1.0, float((X[rows] != background[others[::-1]]).sum()) / PROBES)


def _mean(
    method: KernelSum | AnyFunction,
    game: Game,
    background: Matrix,
    work: float,
    runner: Runner,
    seed: int | None = None,
) -> Floats:
    # Somebody else's function may not be safe on two threads.
    share = isinstance(method, KernelSum) and work * background.shape[0] > WORTH_SHARING
    return game.mean_over(background, partial(method.summed, runner=runner), runner, share, seed)


def _drawn(f: Floats, count: int, seed: int) -> Indices:
    """Every background row equally often or, if there are too many, rows spread evenly over f."""
    if count >= len(f):
        return np.tile(np.arange(len(f)), count // len(f))
    places = (np.arange(count) + np.random.default_rng(seed).random(count)) * len(f) / count
    return np.argsort(f[:, 0], kind="stable")[places.astype(np.intp)]


def _add_up_to(wanted: Floats, values: Floats) -> None:
    """A sample of the background has another mean. Share the difference by the values' sizes."""
    size = np.abs(values) + np.finfo(float).tiny
    values += size / size.sum(axis=1, keepdims=True) * (wanted - values.sum(axis=1))[:, None]
