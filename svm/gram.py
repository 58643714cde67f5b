"""Where the solver gets kernel values: computed from points, or looked up in a matrix."""

from typing import Protocol

import numpy as np

from svm.arrays import Floats, Indices, Matrix, plain, times
from svm.compiled import pairwise
from svm.compiled.kernels import LINEAR, Formula
from svm.points import NEAR, Sources
from svm.runner import Runner


class Gram(Protocol):
    """The kernel matrix of a set of training rows. Solving leaves it unchanged, so reuse it."""

    cost: float
    """Roughly the arithmetic in one value."""
    suits_float32: bool
    """Do its values keep their meaning when computed in single precision?"""

    def fill(
        self, sources: Indices, targets: Indices, out: Floats, slots: Indices, runner: Runner
    ) -> None:
        """out[slots] = K[sources, targets], each row padded with finite values."""

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        """weights @ K[sources, targets], in float64."""


class StoredGram:
    """A symmetric kernel matrix that is already in memory."""

    cost = 10.0
    suits_float32 = True

    def __init__(self, matrix: Floats, place: Indices | None = None) -> None:
        """Training row r is row and column `place[r]` of the matrix; by default, r."""
        self.matrix = plain(matrix, np.float64)
        self.place = np.arange(len(matrix)) if place is None else place

    def fill(
        self, sources: Indices, targets: Indices, out: Floats, slots: Indices, runner: Runner
    ) -> None:
        pairwise.gather(self.matrix, self.place[sources], self.place[targets], out, slots)

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        out = np.zeros(len(self.matrix))
        rows, step = self.place[sources], 1 + 10**6 // len(out)
        for at in range(0, len(rows), step):
            runner.check_in()
            pairwise.add_rows(self.matrix, rows[at : at + step], weights[at : at + step], out)
        return out[self.place[targets]]


class PointGram:
    """Kernel values computed on demand from dense or sparse points."""

    def __init__(self, X: Matrix, formula: Formula) -> None:
        self.sources = Sources(X, formula)
        self.cost = self.sources.points.cost
        self.suits_float32 = self.sources.reach < NEAR

    def stored(self, order: Indices, runner: Runner) -> StoredGram:
        """The whole matrix, laid out in this order: rows that are used together belong together."""
        return StoredGram(self.sources.square(order, runner), np.argsort(order))

    def fill(
        self, sources: Indices, targets: Indices, out: Floats, slots: Indices, runner: Runner
    ) -> None:
        points = self.sources.points if out.dtype == np.float64 else self.sources.single
        self.sources.fill(sources, points, targets, out, slots, runner)

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        if self.sources.formula[0] == LINEAR:
            X = self.sources.X
            return times(X, times(X[sources].T, weights))[targets]
        points = self.sources.points
        return np.asarray(self.sources.sums(sources, weights[None], points, targets, runner)[0])
