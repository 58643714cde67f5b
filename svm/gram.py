"""Where the solver gets kernel values: computed from points, or looked up in a matrix."""

from typing import Any, Protocol

import numpy as np

from svm.arrays import Floats, Indices, Matrix, contiguous, empty_square
from svm.compiled.kernel_sums import Terms
from svm.compiled.kernel_tiles import add_rows, gather
from svm.compiled.kernels import Formula
from svm.dual import Dual
from svm.kernel_values import MAX_SPREAD, WORTH_SHARING, SourcePoints
from svm.runner import Runner

CHEAP = 60  # a kernel value of less arithmetic costs about as much as a trip to memory


class Gram(Protocol):
    """The kernel matrix of a set of training rows. Solving leaves it unchanged, so reuse it."""

    cost: float
    """Roughly the arithmetic in one value."""
    suits_float32: bool
    """Do its values keep their meaning when computed in single precision?"""

    def square(self, rows: Indices, runner: Runner) -> Floats:
        """K[rows, rows] in float64, each row padded to whole vectors with finite values."""

    def fill(
        self, sources: Indices, targets: Indices, out: Floats, slots: Indices, runner: Runner
    ) -> None:
        """out[slots] = K[sources, targets], padded likewise."""

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        """weights @ K[sources, targets], in float64."""


def diagonal(gram: Gram, rows: Indices, runner: Runner) -> Floats:
    """K[k, k] for each of the rows."""
    starts = range(0, len(rows), 64)
    return np.concatenate([gram.square(rows[at : at + 64], runner).diagonal() for at in starts])


class StoredGram:
    """A symmetric kernel matrix that is already in memory."""

    cost = 10.0
    suits_float32 = True

    def __init__(self, matrix: Floats) -> None:
        self.matrix = contiguous(matrix, np.float64)

    def square(self, rows: Indices, runner: Runner) -> Floats:
        K = empty_square(len(rows))
        self.fill(rows, rows, K, np.arange(len(rows)), runner)
        return K

    def fill(
        self, sources: Indices, targets: Indices, out: Floats, slots: Indices, runner: Runner
    ) -> None:
        gather(self.matrix, sources, targets, out, slots)

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        out = np.zeros(len(self.matrix))
        step = 1 + 10**6 // len(out)
        for at in range(0, len(sources), step):
            runner.poll()
            add_rows(self.matrix, sources[at : at + step], weights[at : at + step], out)
        return out[targets]


class PointGram:
    """Kernel values computed on demand from dense or sparse points."""

    def __init__(self, X: Matrix, formula: Formula) -> None:
        self.sources = SourcePoints(X, formula)
        self.cost = self.sources.points.cost
        self.suits_float32 = self.sources.spread < MAX_SPREAD

    def square(self, rows: Indices, runner: Runner) -> Floats:
        return self.sources.square(rows, runner)

    def fill(
        self, sources: Indices, targets: Indices, out: Floats, slots: Indices, runner: Runner
    ) -> None:
        points = self.sources.points if out.dtype == np.float64 else self.sources.in_float32
        self.sources.fill(sources, points, targets, out, slots, runner)

    def sums(self, sources: Indices, weights: Floats, targets: Indices, runner: Runner) -> Floats:
        if len(sources) * len(targets) * self.cost < WORTH_SHARING:
            return self._plain_sums(sources, weights, targets, runner)
        # Take each row once, though ν-SVR names it twice, and the sources' own sums at half price.
        out = np.bincount(sources, weights, self.sources.points.count)
        (sources,), is_wanted = (out != 0).nonzero(), np.zeros(len(out), bool)
        weights, is_wanted[targets] = out[sources], True
        if len(sources) > len(targets) / 8:
            out[sources] = self.sources.own_sums(sources, weights, runner)
            is_wanted[sources] = False
        (others,) = is_wanted.nonzero()
        out[others] = self._plain_sums(sources, weights, others, runner)
        return out[targets]

    def _plain_sums(
        self, sources: Indices, weights: Floats, targets: Indices, runner: Runner
    ) -> Floats:
        terms = Terms(
            contiguous(weights)[None], np.array([len(sources)]), np.zeros((1, 1), np.intp)
        )
        return np.asarray(
            self.sources.sums(sources, terms, self.sources.points, targets, runner)[0]
        )


class PairGram(PointGram):
    """For pairs of small classes. A class's values with itself serve all its pairs: keep them."""

    def __init__(self, gram: PointGram, classes: list[Indices], runner: Runner) -> None:
        self.sources, self.suits_float32, self.cost = gram.sources, gram.suits_float32, gram.cost
        self._blocks: dict[int, Floats] = {}  # by the class's first row
        self._last_rows = {rows.item(-1) for rows in classes}
        self._subtracted = self.sources.subtracted(1e-9)

        def compute(rows: Indices) -> None:
            self._blocks[int(rows[0])] = gram.square(rows, runner)

        runner.each(compute, classes, share=True)

    def has_pair(self, dual: Dual) -> bool:
        """Are both its classes among those kept?"""
        return dual.rows.item(0) in self._blocks and dual.rows.item(-1) in self._last_rows

    def pair(self, rows: Indices) -> tuple[Any, ...]:
        """A plain `ClassPair`, given all the rows of one class and then all those of another."""
        points, first = self.sources.points, self._blocks[rows.item(0)]
        side, second = (points.data, points.lengths, rows), self._blocks[rows.item(len(first))]
        formula, is_costly = tuple(self.sources.formula), self.cost > CHEAP
        return formula, self._subtracted, side, points.features, is_costly, first, second
