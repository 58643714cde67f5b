"""The variables that are still in play, in compact arrays."""

from typing import Any

import numpy as np

from svm.arrays import Floats, Indices, aligned, padded
from svm.compiled.optimality import survey
from svm.compiled.smo import GRADIENT


class ActiveSet:
    """Some of a dual's variables: `members` says which. `box` holds their β, lower and upper."""

    def __init__(
        self, members: Indices, box: Floats, gradient: Floats, epsilon: float, dtype: Any
    ) -> None:
        self.members, self.box, self.epsilon = members, box, epsilon
        self.count = len(members)
        self.state = aligned((4, padded(self.count, dtype)), dtype)
        self.gradient = self.state[GRADIENT, : self.count]
        self.gradient[:] = gradient
        self.urgency = np.empty((2, self.count))
        self.steps = 0
        self.survey()

    def survey(self) -> None:
        """Bring the violation and the rest up to date with β and the gradient."""
        self.violation, self.intercept, self.free, self.beta_squared = survey(
            self.gradient, self.box, self.epsilon, self.urgency
        )

    def contested(self, margin: float) -> Indices:
        """The variables that some step could move with a gain, or a loss of under `margin`."""
        return np.flatnonzero(np.maximum(self.urgency[0], self.urgency[1]) >= -margin)

    def are_free(self, among: Indices | slice = slice(None)) -> Floats:
        size = np.abs(self.box[0, among])
        return np.asarray((size > 0) & (size < np.maximum(self.box[2, among], -self.box[1, among])))

    def subset(self, kept: Indices, dtype: Any) -> "ActiveSet":
        # Only differences matter, and this saves digits.
        gradient = self.gradient[kept] - self.intercept
        return ActiveSet(self.members[kept], self.box.take(kept, 1), gradient, self.epsilon, dtype)
