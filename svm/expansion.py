"""A fitted model as a sum over its support vectors, ready to be evaluated at new points."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from svm.arrays import Floats, Indices, Matrix, contiguous, is_sparse
from svm.compiled.kernel_sums import Terms
from svm.compiled.kernels import KERNELS, Formula
from svm.compiled.votes import count_votes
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
    *shape, machines = np.shape(values)
    if machines != n_classes * (n_classes - 1) // 2:
        raise ValueError(
            f"{machines} values a row are not one for each pair of {n_classes} classes."
        )
    by_machine = contiguous(np.reshape(values, (-1, machines)).T, np.float64)
    votes, total = np.zeros((2, n_classes, by_machine.shape[1]))
    count_votes(by_machine, votes, total)
    scores: Floats = votes + total / (3 * (np.abs(total) + 1))
    return scores.T.reshape(*shape, n_classes)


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
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @property
    def formula(self) -> Formula:
        return KERNELS[self.kernel].formula(self.gamma, self.degree, self.coef0)

    @cached_property
    def _sources(self) -> SourcePoints:
        return SourcePoints(self.vectors, self.formula)

    @cached_property
    def _terms(self) -> tuple[Indices, Terms]:
        """All the groups end to end: their vectors, and their weights."""
        groups = self.groups
        weights = contiguous(np.hstack([group.beta for group in groups]))
        ends = np.cumsum([len(group.vectors) for group in groups])
        sums = np.array([group.machines for group in groups], np.intp)
        return np.concatenate([group.vectors for group in groups]), Terms(weights, ends, sums)

    def values(self, X: Matrix, runner: Runner) -> Floats:
        """(rows, machines)."""
        if self.w is not None:
            out = np.asarray(self.w @ X.T)
        else:
            sources = self._sources
            if is_sparse(X) and not is_sparse(sources.X):
                sources = SourcePoints(sparse.csr_array(self.vectors), self.formula)
            out = sources.sums(*self._terms, sources.targets(X), np.arange(X.shape[0]), runner)
        out += self.intercepts[:, None]
        return out.T

    def values_from_kernel(self, K: Matrix) -> Floats:
        """(rows, machines), given each row's kernel value with each support vector."""
        out = np.tile(self.intercepts, (K.shape[0], 1))
        for group in self.groups:
            out[:, group.machines] += K[:, group.vectors] @ group.beta.T
        return out
