"""The training rows as one fit's duals see them: through a kernel."""

from collections.abc import Callable

import numpy as np

from svm.arrays import Floats
from svm.dual import Dual, Machine
from svm.gram import Gram, PointGram
from svm.runner import Runner
from svm.solver import solve

Solver = Callable[[Gram, Dual, Floats | None], Machine]

COSTLY = 150  # arithmetic in one kernel value


class Space:
    """Holds the kernel source that all the duals share."""

    def __init__(self, gram: Gram) -> None:
        self.gram = gram

    def solve(self, solver: Solver, dual: Dual, start: Floats | None, tol: float) -> Machine:
        return self.finish(solver(self.gram, dual, start))

    def finish(self, machine: Machine) -> Machine:
        """Express a solution in terms of the original features."""
        return machine

    def store_if_quicker(self, duals: list[Dual], megabytes: float, runner: Runner) -> float:
        """Compute the whole matrix now, if it fits and most of it will be needed.

        Symmetry then halves the work, and pairs of classes share it. Returns the megabytes used.
        """
        if not isinstance(self.gram, PointGram):
            return 0.0
        count = self.gram.sources.points.count
        size: float = count * count * 8 / 2**20
        if size > 2 / 3 * megabytes:
            return 0.0
        small_pairs = len(duals) > 3 and max(len(dual.rows) for dual in duals) < 500
        if not (small_pairs or (self.gram.cost > COSTLY and self._mostly_support(duals[0]))):
            return 0.0
        label = np.zeros(count, np.intp)
        for dual in duals:
            if dual.classes:
                label[dual.rows] = np.where(dual.target > 0, *dual.classes[::-1])
        self.gram = self.gram.stored(label.argsort(kind="stable"), runner)
        return size

    def _mostly_support(self, dual: Dual) -> bool:
        """In a trial on a sample of the rows, do nearly all become support vectors?"""
        if len(dual.rows) < 500 or dual.hard:
            return len(dual.rows) < 500
        count = len(dual.rows)
        sample = np.argsort(dual.target)[:: count // min(200, count // 10)]
        parts = dual.rows, dual.target, dual.lower, dual.upper
        rows, target, lower, upper = (part[sample] for part in parts)
        if not (lower.any() and upper.any()):
            return False
        trial = Dual(rows, target, lower, upper, dual.epsilon, dual.classes)
        beta = solve(self.gram, trial, tol=0.1, max_iter=1000).beta
        return bool(np.count_nonzero(beta) > 0.85 * len(beta))
