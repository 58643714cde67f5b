"""When a fit ends: it has converged, reached a limit, or been stalled by rounding error."""

import math
from dataclasses import replace

import numpy as np

from svm.active import ActiveSet
from svm.arrays import Floats
from svm.dual import Dual, Machine, Stop
from svm.nu import AROUND_ORIGIN, NO_MARGIN, NuClassification, OneClass
from svm.runner import Runner

PRECISION = {4: 2.0**-23, 8: 2.0**-52}  # by bytes in a float
MAX_STALLS = 4
MIN_MARGIN = 1e4  # in rounding errors
STALLED = Stop(
    "The fit stalled, because rounding error is larger than tol. "
    "Scale the features, or lower C, γ or the degree."
)


def certified(machine: Machine, dual: Dual, tol: float) -> Machine:
    """No fit has converged if its duality gap is still a large part of its objective."""
    gap, size = machine.primal - machine.dual, abs(machine.primal)
    if not (machine.converged and gap > max(0.1, 100 * tol) * size):
        return machine
    if isinstance(dual, OneClass):  # whose objective is −½‖w‖²
        return replace(machine, converged=False, stop_reason=AROUND_ORIGIN.reason, collapsed=True)
    # Where a tube holds every row, the primal is little but C times errors far below `tol`.
    fits_every_row = (
        np.abs(dual.ordinary(machine).target - machine.values).max() < machine.epsilon + tol
    )
    if not dual.classes and fits_every_row and gap < 1.001 * size + tol**2:
        return machine
    return replace(machine, converged=False, stop_reason=STALLED.reason)


class StoppingRule:
    """Judges one dual after each pass, and sets the `goal`: the violation that SMO aims for."""

    def __init__(self, dual: Dual, tol: float, max_iter: int, runner: Runner) -> None:
        self.dual, self.tol, self.runner, self.goal = dual, float(tol), runner, 0.9 * float(tol)
        self.max_iter = max_iter if max_iter >= 0 else max(10**7, 100 * len(dual.rows))
        has_labels = dual.classes and not dual.finds_margin
        self.target_size = 1.0 if has_labels else float(abs(dual.target).max())
        self.kernel_size = 0.0  # the largest K[k, k] in use, which the solver keeps up to date
        self.passes, self._stalls, self._best = 0, 0, math.inf
        self._accepted: Machine | None = None
        self.margin = 1.0

    def follow_margin(self, epsilon: float, violation: float, beta_squared: float) -> None:
        """ν-SVC divides f by its margin ρ at the end, so `tol` and the goal are shares of ρ."""
        if self.dual.finds_margin:
            margin = max(abs(epsilon), violation, self.rounding_error(beta_squared), 1e-200)
            self.tol, self.goal = (x * (margin / self.margin) for x in (self.tol, self.goal))
            self.margin = margin

    def has_collapsed(self, gradient: Floats, beta_squared: float) -> bool:
        """Is the margin of ν-SVC, or the w of one-class, lost in rounding error?"""
        if not isinstance(self.dual, NuClassification | OneClass):
            return False
        size = self.margin if self.dual.finds_margin else abs(gradient).max()
        return bool(size <= MIN_MARGIN * self.rounding_error(beta_squared) + 1e-200)

    def final_machine(self, whole: ActiveSet, iterations: int) -> Machine | None:
        """The fit's result, given freshly checked variables, or None if another pass is due."""
        self.follow_margin(whole.epsilon, whole.violation, whole.beta_squared)
        if self.has_collapsed(whole.gradient, whole.beta_squared):
            reason = NO_MARGIN if self.dual.classes else AROUND_ORIGIN
            return self._accepted or whole.machine(self.dual, iterations, reason)
        if self.is_met(whole.violation, whole.beta_squared):
            if self._accepted is None:  # further passes only narrow the gap, so limit their work
                self.max_iter = min(self.max_iter, 4 * iterations + 10_000)
            self._accepted = machine = whole.machine(self.dual, iterations, None)
            reached, floor = (
                min(self.goal, whole.violation),
                10 * self.rounding_error(whole.beta_squared),
            )
            self.goal = self.tighter_goal(machine, reached, whole.free, floor)
            if not self.goal:
                return machine
        stop = STALLED if self._stalls > MAX_STALLS else self.limit_reached(iterations)
        if stop and self.passes:  # always make one pass, so that a resumed fit makes progress
            return self._accepted or whole.machine(self.dual, iterations, stop)
        return None

    def record_pass(self, whole: ActiveSet, steps: int) -> None:
        """A pass stalls if it is held up by rounding error and fails to halve the violation."""
        self.passes += 1
        if self.near_rounding_error(whole) or not steps:
            self._stalls += not 0 < whole.violation < self._best / 2
            self.goal = min(self.goal, self.tol / 4)  # leave room for the rounding error
        self._best = min(self._best, whole.violation)

    def is_met(self, violation: float, beta_squared: float) -> bool:
        """Is the violation below `tol`, and rounding error too small to be the reason?"""
        return violation < self.tol and self.rounding_error(beta_squared) < 10 * self.tol

    def tighter_goal(self, machine: Machine, reached: float, free: int, floor: float) -> float:
        """A smaller violation to aim for if the duality gap is still wide, and otherwise 0.

        The primal multiplies each violation by C, so with a large C, `tol` alone leaves it far off.
        """
        gap = machine.primal - machine.dual
        share = self.tol / self.margin * (1 if free <= 40 else 100)  # few are quick to fix
        allowed = share * abs(machine.dual)
        if gap > allowed and reached > floor and not machine.collapsed:
            return max(floor, reached * allowed / gap / 10)
        return 0.0

    def limit_reached(self, iterations: int) -> Stop | None:
        if iterations >= self.max_iter:
            return Stop(
                f"The fit reached its limit of {self.max_iter:,} iterations. "
                "Scale the features, lower C or raise max_iter."
            )
        if self.runner.out_of_time:
            return Stop(f"The fit reached its time limit of {self.runner.time_limit:g} s.", True)
        return None

    def share_fallen(self, violation: float) -> float:
        """How far the violation has come from 2 to `tol`, on a log scale: from 0 to about 1."""
        fallen = 1 - math.log1p(max(violation, 0) / self.tol) / math.log1p(2 / self.tol)
        return fallen if fallen > 0 else 0.0

    def rounding_error(self, beta_squared: float, float_bytes: int = 8) -> float:
        """The rounding error to expect in the gradient."""
        size = self.kernel_size * math.sqrt(beta_squared) + self.target_size
        return PRECISION[float_bytes] * size

    def near_rounding_error(self, active: ActiveSet) -> bool:
        return active.violation < 1000 * self.rounding_error(
            active.beta_squared, active.state.itemsize
        )
