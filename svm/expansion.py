"""A fitted model as a sum over its support vectors, ready to be evaluated at new points."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from svm.arrays import Floats, Indices, Matrix, is_sparse
from svm.compiled.kernels import KERNELS, Formula
from svm.kernel_values import SourcePoints
from svm.runner import Runner


def class_pairs(n_classes: int) -> list[tuple[int, int]]:
    """The one-vs-one pairs, in the order of `machines_`."""
    return list(combinations(range(n_classes), 2))


def vote(values: Floats, n_classes: int) -> Floats:
    """Class scores (..., n_classes) from one-vs-one values (..., n_machines).

    A score is the number of pairs that the class wins, plus less than a third of a vote from
    its summed values, which breaks ties.
    """
    by_machine = np.moveaxis(np.asarray(values), -1, 0)
    votes = np.zeros((n_classes, *by_machine.shape[1:]))
    total = np.zeros_like(votes)
    for f, (negative, positive) in zip(by_machine, class_pairs(n_classes), strict=True):
        wins = f > 0
        votes[positive] += wins
        votes[negative] += ~wins
        total[positive] += f
        total[negative] -= f
    scores: Floats = votes + total / (3 * (np.abs(total) + 1))
    return np.moveaxis(scores, 0, -1)


@dataclass(frozen=True, eq=False)
class Group:
    """Support vectors that serve the same machines: those of one class."""

    vectors: Indices
    machines: Indices
    beta: Floats  # (machines, vectors)


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σ β K(vector, x) + intercept for every machine."""

    kernel: str  # a key of KERNELS, or "precomputed" if the caller supplies kernel values
    gamma: float
    degree: int
    coef0: float
    vectors: Matrix
    groups: tuple[Group, ...]
    intercepts: Floats
    w: Floats | None  # (machines, features), for the linear kernel

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_sources"}

    @property
    def formula(self) -> Formula:
        return KERNELS[self.kernel].formula(self.gamma, self.degree, self.coef0)

    @cached_property
    def _sources(self) -> SourcePoints:
        return SourcePoints(self.vectors, self.formula)

    def values(self, X: Matrix, runner: Runner) -> Floats:
        """(rows, machines)."""
        if self.w is not None:
            return np.asarray(X @ self.w.T + self.intercepts)
        sources = self._sources
        if is_sparse(X) and not is_sparse(sources.X):
            sources = SourcePoints(sparse.csr_array(self.vectors), self.formula)
        points, rows = sources.targets(X), np.arange(X.shape[0])
        out = np.zeros((len(self.intercepts), len(rows)))
        for group in self.groups:
            out[group.machines] += sources.sums(group.vectors, group.beta, points, rows, runner)
        return out.T + self.intercepts

    def values_from_kernel(self, K: Matrix) -> Floats:
        """(rows, machines), given each row's kernel value with each support vector."""
        out = np.tile(self.intercepts, (K.shape[0], 1))
        for group in self.groups:
            out[:, group.machines] += K[:, group.vectors] @ group.beta.T
        return out
