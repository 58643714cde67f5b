"""The variables that shrinking has not set aside, in compact arrays."""

from typing import Any

import numpy as np

from svm.arrays import Floats, Indices, aligned, padded
from svm.compiled.optimality import FALL, RISE, Box, balancing_epsilon, kkt_state
from svm.compiled.smo import GRADIENT
from svm.dual import Dual, Machine, Stop


class ActiveSet:
    """Some of a dual's variables: `members` says which."""

    def __init__(
        self, members: Indices, box: Box, gradient: Floats, epsilon: float, sides: int, dtype: Any
    ) -> None:
        self.members, self.box, self.epsilon, self.sides = members, box, epsilon, sides
        self.count = len(members)
        self.state = aligned((2 + 2 * sides, padded(self.count, dtype)), dtype)
        self.gradient = self.state[GRADIENT, : self.count]
        self.gradient[:] = gradient
        self.violations = np.empty((2, self.count))
        self.steps = 0
        self.update_kkt()

    @classmethod
    def whole(cls, dual: Dual, box: Box, gradient: Floats) -> "ActiveSet":
        return cls(np.arange(len(gradient)), box, gradient, dual.epsilon, dual.sides, np.float64)

    def update_kkt(self) -> None:
        """Bring the violation and the rest up to date with β and the gradient."""
        if self.sides == 2:
            self.epsilon = balancing_epsilon(self.gradient, self.box, self.epsilon)
        self.violation, self.intercept, self.free, self.beta_squared = kkt_state(
            self.gradient, self.box, self.epsilon, self.violations
        )

    def machine(self, dual: Dual, iterations: int, stop: Stop | None) -> Machine:
        return dual.machine(self.box.beta.copy(), self.gradient, self.intercept, iterations, stop)

    def movable(self, margin: float) -> Indices:
        """The variables that some step could move with a gain, or a loss of under `margin`."""
        return np.flatnonzero(np.maximum(self.violations[RISE], self.violations[FALL]) >= -margin)

    def are_free(self, among: Indices | slice = slice(None)) -> Floats:
        size, lower, upper = np.abs(self.box.beta[among]), self.box.lower, self.box.upper
        return np.asarray((size > 0) & (size < np.maximum(upper[among], -lower[among])))

    def subset(self, kept: Indices, dtype: Any) -> "ActiveSet":
        # Only differences between gradients matter, and small values round less in float32.
        gradient = self.gradient[kept] - self.intercept
        box = Box(*(values[kept] for values in self.box))
        return ActiveSet(self.members[kept], box, gradient, self.epsilon, self.sides, dtype)
