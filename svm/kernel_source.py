"""The kernel values that all the duals of one fit share, and the choice of what to store."""

from collections.abc import Callable

import numpy as np

from svm.arrays import Floats, Indices
from svm.dual import Dual, Machine
from svm.gram import Gram, PairGram, PointGram, StoredGram
from svm.linear.shortcut import has_shortcut
from svm.runner import Runner
from svm.solver import SMALL, solve

Solver = Callable[[Gram, Dual, Floats | None], Machine]

COSTLY = 150  # a kernel value of more arithmetic than this may be worth storing
MAX_BLOCK_WORK = 3e8  # so that a pair of classes takes one short compiled call


def _classes(duals: list[Dual]) -> list[Indices]:
    """The rows of each class. The first pairs are (0, 1), (0, 2) and so on, so they hold all."""
    later = [dual.rows[dual.lower == 0] for dual in duals if dual.classes and dual.classes[0] == 0]
    return [duals[0].rows[duals[0].lower < 0], *later]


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
        if not isinstance(gram, PointGram) or all(has_shortcut(gram, dual) for dual in duals):
            return 0.0
        count = gram.sources.points.count
        # Fewer pairs or rows would not repay compiling the code for pairs.
        has_pairs = len(duals) > (3 if count > SMALL else 6) and not duals[0].hard
        classes = _classes(duals) if has_pairs else []
        most = min(megabytes * 2**20 / 256, MAX_BLOCK_WORK / gram.cost)  # values in a class's block
        small = [rows for rows in classes if len(rows) ** 2 <= most]
        blocks, whole = (sum(n * n for n in ns) * 8 / 2**20 for ns in (map(len, small), [count]))
        can_pair = len(small) > 2 and blocks < budget
        can_store = whole < budget and gram.cost > COSTLY
        if (
            can_store
            and not (can_pair and len(small) == len(classes))
            and self._mostly_support(duals[0], runner)
        ):
            self.gram = StoredGram(gram.square(np.arange(count), runner))  # half is mirrored
            return float(whole)
        if can_pair:
            self.gram = PairGram(gram, small, runner)
            return float(blocks)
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
