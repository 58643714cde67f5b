"""What the linear kernel's two quick methods work on, and when they stop."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svm.arrays import Floats
from svm.dual import Dual
from svm.linear.gram import LinearGram
from svm.stopping import PRECISION, StoppingRule


@dataclass
class Estimate:
    """β, with a w and b that agree with it more and more."""

    gram: LinearGram
    dual: Dual
    rule: StoppingRule
    problem: int
    beta: Floats
    w: Floats
    b: Floats  # one for each side
    steps: int = 0

    @classmethod
    def at(
        cls, gram: LinearGram, dual: Dual, beta: Floats, rule: StoppingRule, problem: int
    ) -> Self:
        b = np.full(dual.sides, 0.0 if dual.classes else dual.target.mean())
        return cls(gram, dual, rule, problem, beta, np.zeros(gram.points.features), b)

    @property
    def required_sums(self) -> Floats:
        """Σβ on each side."""
        total = self.dual.total
        return np.array([total / 2, -total / 2] if self.dual.sides == 2 else [total])

    @property
    def spread(self) -> float:
        """The size of a residual at the start, or 0 where the dual has no scale of its own."""
        dual = self.dual
        return 0.0 if dual.total else 1.0 if dual.classes else float(dual.target.std())

    @property
    def goal(self) -> float:
        """The largest gain a unit that may be left. A violation adds two of them."""
        margin = abs(self.b[0] - self.b[1]) / 2 if self.dual.finds_margin else 1.0
        return float(0.3 * self.rule.tol * margin)

    @property
    def is_out_of_budget(self) -> bool:
        return self.rule.limit_reached(self.steps) is not None

    def must_stop(self, violation: float) -> bool:
        """Report progress. Has a limit been reached, or has rounding error swamped the goal?"""
        fraction = 0.9 * self.rule.share_fallen(violation)
        self.rule.runner.record(self.problem, self.steps, violation, fraction)
        error = PRECISION[8] * self.gram.largest * max(self.beta.max(), -self.beta.min())
        return self.is_out_of_budget or not error < 100 * self.goal
