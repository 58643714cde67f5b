"""The kernel values that all the duals of one fit share, and the choice of what to store."""

from collections.abc import Callable

import numpy as np

from svm.arrays import Floats
from svm.dual import Dual, Machine
from svm.gram import Gram, PairGram, PointGram, StoredGram
from svm.linear.shortcut import has_shortcut
from svm.runner import Runner
from svm.solver import SMALL, is_small, solve

Solver = Callable[[Gram, Dual, Floats | None], Machine]

COSTLY = 150  # a kernel value of more arithmetic than this may be worth storing


class KernelSource:
    """Solves duals on one `Gram`. The linear kernel has a subclass, which also finds w."""

    def __init__(self, gram: Gram) -> None:
        self.gram = gram

    def solve(self, solver: Solver, dual: Dual, start: Floats | None, tol: float) -> Machine:
        return self.finish(solver(self.gram, dual, start))

    def finish(self, machine: Machine) -> Machine:
        """Express a solution in terms of the original features."""
        return machine

    def store_if_quicker(self, duals: list[Dual], megabytes: float, runner: Runner) -> float:
        """Compute now what most of the work will need, if it fits. Returns the megabytes used."""
        gram, budget = self.gram, 2 / 3 * megabytes
        if not isinstance(gram, PointGram) or any(has_shortcut(gram, dual) for dual in duals):
            return 0.0
        count = gram.sources.points.count
        many = len(duals) > 3 and count > SMALL  # fewer rows would not repay compiling for pairs
        if (
            many
            and not duals[0].total
            and all(is_small(dual, gram, megabytes / 8) for dual in duals)
        ):
            # The first pairs are (0, 1), (0, 2) and so on, so they hold every class.
            others = [d.rows[d.target > 0] for d in duals if d.classes and d.classes[0] == 0]
            classes = [duals[0].rows[duals[0].target < 0], *others]
            if (size := sum(len(rows) ** 2 for rows in classes) * 8 / 2**20) < budget:
                self.gram = PairGram(gram, classes, runner)
                return float(size)
        size = count * count * 8 / 2**20
        if size < budget and gram.cost > COSTLY and self._mostly_support(duals[0], runner):
            self.gram = StoredGram(gram.square(np.arange(count), runner))  # half is mirrored
            return float(size)
        return 0.0

    def _mostly_support(self, dual: Dual, runner: Runner) -> bool:
        """In a trial on a sample of the rows, do nearly all become support vectors?"""
        if dual.total:  # ν gives the share, and the start of such a dual needs their rows too
            return bool(dual.total > 0.3 * dual.bound.sum() / (1 if dual.classes else dual.sides))
        if len(dual.rows) < 500 or dual.hard:
            return len(dual.rows) < 500
        count = len(dual.rows)
        sample = np.argsort(dual.target)[:: count // min(200, count // 10)]
        trial = dual.part(sample, dual.classes)
        if not (trial.lower.any() and trial.upper.any()):
            return False
        beta = solve(self.gram, trial, tol=0.1, max_iter=1000, runner=Runner(runner.threads)).beta
        return bool(np.count_nonzero(beta) > 0.85 * len(beta))
