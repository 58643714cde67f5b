"""Rows against background rows, in pieces small enough to be dense, on several threads."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from svm.arrays import Floats, Indices, Matrix, contiguous, is_sparse
from svm.runner import Runner
from svm.shapley.loops import Pairs

MAX_ROWS, MAX_BACKGROUND = 16, 64  # in one piece
MAX_CELLS = 2_000_000  # pairs × columns in one piece


@dataclass(frozen=True, eq=False)
class Piece:
    """Some pairs. Of sparse rows it keeps only the columns that are not 0 in all of them."""

    pairs: Pairs
    columns: Indices  # the original number of each column of `pairs`
    width: int  # the original number of columns
    was_sparse: bool


@dataclass(frozen=True, eq=False)
class Game:
    """Rows to explain, and the player of each of their columns."""

    X: Matrix
    player_of: Indices  # −1 where a whole player is 0 in every row and background row
    players: int
    machines: int

    def mean_over(
        self,
        background: Matrix,
        summed: Callable[[Piece], Floats],
        runner: Runner,
        share: bool,
        seed: int | None = None,
    ) -> Floats:
        """(rows, players, machines), from a function that sums over one piece's background.

        With a `seed`, each pair's differing players are listed in a random order.
        """
        count, others = self.X.shape[0], background.shape[0]
        out, lock = np.zeros((count, self.players, self.machines)), threading.Lock()
        most = min(MAX_BACKGROUND, max(1, MAX_CELLS // self.players), others)
        step = min(MAX_ROWS, max(1, MAX_CELLS // (most * self.players)))
        # Two halves, so that even one row has two threads; a + b is b + a, so the sum repeats.
        middle = (others + 1) // 2 if share else others
        tasks = list(product(range(0, count, step), [(0, middle), (middle, others)][: 1 + share]))

        def work(number: int) -> None:
            first, (start, end) = tasks[number]
            rows = self.X[first : first + step]
            random = None if seed is None else np.random.default_rng([seed, number])
            found = np.zeros_like(out[first : first + step])
            for at in range(start, end, most):
                piece, players = self._piece(rows, background[at : min(at + most, end)], random)
                found[:, players] += summed(piece)
            with lock:
                out[first : first + step] += found / others
            runner.record(seed or 0, 0, 0.0, (number + 1) / len(tasks))

        runner.each(work, range(len(tasks)), share)
        return out

    def _piece(
        self, rows: Matrix, background: Matrix, random: np.random.Generator | None
    ) -> tuple[Piece, Indices]:
        width, was_sparse = rows.shape[1], is_sparse(rows)
        columns = np.union1d(rows.indices, background.indices) if was_sparse else np.arange(width)
        columns = columns[np.argsort(self.player_of[columns], kind="stable")]
        x, z = dense(rows, columns), dense(background, columns)
        players, starts = np.unique(self.player_of[columns], return_index=True)
        differs = (x[:, None] != z).reshape(len(x) * len(z), len(columns))
        if len(players) < len(columns):
            differs = np.logical_or.reduceat(differs, starts, axis=1)
        pair, differing = np.nonzero(differs)
        if random is not None:
            differing = differing[np.argsort(pair + 0.5 * random.random(len(pair)))]
        ends = pair.searchsorted(np.arange(len(differs) + 1))
        pairs = Pairs(x, z, np.append(starts, len(columns)), contiguous(differing), ends)
        return Piece(pairs, columns, width, was_sparse), players


def dense(X: Matrix, columns: Indices) -> Floats:
    return contiguous(X[:, columns].toarray() if is_sparse(X) else X.take(columns, axis=1))
