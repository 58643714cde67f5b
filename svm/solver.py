"""The loops around SMO: descend on a shrinking set of variables, then check all of them."""

import math
import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svm.active import ActiveSet
from svm.arrays import Floats, zeros
from svm.cache import RowCache
from svm.compiled.newton import new_ledger
from svm.compiled.optimality import make_feasible, recheck
from svm.compiled.pair import solve_pair
from svm.compiled.pairwise import add_rows
from svm.compiled.smo import GRADIENT, smo
from svm.dual import Dual, Machine
from svm.gram import Gram, PairGram
from svm.runner import Runner

SMALL = 512  # variables; no more than this gain nothing from float32
UNSEEN = 1e-3  # a change in f below this share of tol is too small to matter
PRECISION = {4: 2.0**-23, 8: 2.0**-52}  # by bytes in a float

STALLED = (
    "The fit stalled, because rounding error is larger than tol. "
    "Scale the features, or lower C, γ or the degree."
)
INSEPARABLE = (
    "The classes cannot be separated with this kernel, by any margin wide enough to compute, "
    "so there is no hard margin. Use a finite C, or a more flexible kernel."
)
NO_TUBE = "No tube of this width holds every point, as an infinite C demands. Lower C or raise ε."


def solve(
    gram: Gram,
    dual: Dual,
    start: Floats | None = None,
    *,
    tol: float = 1e-3,
    max_iter: int = -1,
    shrinking: bool = True,
    cache_size: float = 200,
    runner: Runner | None = None,
    problem: int = 0,
) -> Machine:
    """Solve a dual, from β = 0 or from a feasible point near `start`.

    Raises ValueError if C is infinite and there is no solution, and OverflowError if the kernel
    overflows. `problem` tells the runner's duals apart in its progress reports.
    """
    runner = runner or Runner()
    limit = max_iter if max_iter >= 0 else max(10**7, 100 * len(dual.rows))
    solver = _Solver(gram, dual, runner, problem, float(tol), limit, shrinking, cache_size)
    solver.target_size = float(np.abs(dual.target).max()) if dual.classes is None else 1.0
    count = len(dual.rows)
    box = np.array([zeros(count) if start is None else start, dual.lower, dual.upper])
    machine = solver.try_directly(box) if is_small(dual, gram, cache_size) else None
    machine = machine or solver.run(box)
    runner.note(problem, solver.iterations, solver.violation, 1.0)
    return machine


def is_small(dual: Dual, gram: Gram, cache_size: float) -> bool:
    """Is it quicker to compute the dual's whole kernel matrix than to choose among its rows?"""
    values = len(dual.rows) ** 2
    return values <= min(700**2, 3e7 / gram.cost, cache_size * 2**20 / 8) and not dual.hard


def _solve_whole(
    K: Floats, dual: Dual, box: Floats, unseen: float, tol: float, max_steps: int, ledger: Floats
) -> tuple[int, float, Floats, tuple[float, float, int, float]]:
    """The whole method in a few lines: run SMO on all of K, then check. Returns as `solve_pair`."""
    count, target, epsilon = len(K), dual.target, dual.epsilon
    slot, state, urgency = np.arange(count), zeros(4, K.shape[1]), np.empty((2, count))
    gradient = state[GRADIENT, :count]
    recheck(K, slot, target, box, epsilon, 0.0, gradient, urgency)
    steps, scale, _ = smo(K, slot, state, box, epsilon, tol, max_steps, ledger)
    dust = unseen / scale if scale else 0.0
    return steps, scale, gradient, recheck(K, slot, target, box, epsilon, dust, gradient, urgency)


@dataclass
class _Solver:
    gram: Gram
    dual: Dual
    runner: Runner
    problem: int
    tol: float
    max_iter: int
    shrinking: bool
    cache_size: float
    iterations: int = 0
    violation: float = math.inf  # at the last check
    kernel_size: float = 0.0  # the largest K[k, k] in use
    target_size: float = 1.0

    def try_directly(self, box: Floats) -> Machine | None:
        """Solve and check once or twice, which is all that most small problems need.

        Returns None if that was not enough. Its progress is then left in `box`.
        """
        dual, gram, goal, ledger = self.dual, self.gram, 0.9 * self.tol, new_ledger()
        if isinstance(gram, PairGram):
            problem = gram.pair(dual.rows), gram.sources.points.features, dual.target
            attempt = partial(solve_pair, *problem)
        else:
            attempt = partial(_solve_whole, gram.square(dual.rows, self.runner), dual)
        for _ in range(2):
            budget = min(5000, self.max_iter - self.iterations)
            steps, self.kernel_size, gradient, found = attempt(
                box, UNSEEN * self.tol, goal, budget, ledger
            )
            self.iterations += steps
            violation, intercept, free, beta_squared = found
            self.violation = violation
            if not self.passes_check(beta_squared):
                break
            machine = dual.machine(box[0].copy(), gradient, intercept, self.iterations, "")
            if not (goal := self.tighter_goal(machine, min(goal, violation), free, 0.0)):
                return machine
        if not math.isfinite(violation + self.kernel_size):
            raise OverflowError
        return None

    def run(self, box: Floats) -> Machine:
        """Descend and check in turn, until the check passes or something ends the fit."""
        dual, count = self.dual, box.shape[1]
        self.whole = whole = ActiveSet(np.arange(count), box, dual.target, dual.epsilon, np.float64)
        self.cache = RowCache(self.gram, dual.rows, self.cache_size, self.runner)
        self.ledger, self.violation = new_ledger(), whole.violation
        if box[0].any():
            began = time.perf_counter()
            self.check(None)
            if (box[0] * (dual.target + whole.gradient)).sum() < 0:  # a worse start than β = 0
                box[0] = 0
                self.check(None)
            self.runner.excuse(time.perf_counter() - began)  # or going on might get nowhere

        suits_float32 = SMALL < count < 2**24 and self.gram.suits_float32 and not dual.hard
        goal, best, stalls, passes = 0.9 * self.tol, math.inf, 0, 0
        accepted: Machine | None = None
        while True:
            if self.passes_check(whole.beta_squared):
                if accepted is None:  # what follows is a bonus, so it gets a share of the effort
                    self.max_iter = min(self.max_iter, 4 * self.iterations + 10_000)
                accepted = self.result("")
                reached, floor = min(goal, whole.violation), 10 * self.noise(whole.beta_squared)
                if not (goal := self.tighter_goal(accepted, reached, whole.free, floor)):
                    break
            reason = STALLED if stalls > 4 else self.limit_reached()
            if reason and passes:  # one pass at least, so that going on always gets somewhere
                accepted = accepted or self.result(reason)
                break
            before, steps = (box[0].copy(), whole.gradient.copy()), self.iterations
            trusted = self.noise(whole.beta_squared) < 1e-4 * self.tol
            self.descend(goal, rough=suits_float32 and not passes)
            self.check(before if trusted else None)
            passes += 1
            stuck = self.lost_in_noise(whole) or steps == self.iterations
            stalls += stuck and not 0 < whole.violation < best / 2
            best = min(best, whole.violation)
            goal = min(goal, self.tol / 4) if stuck else goal  # leave room for the noise
        return replace(accepted, iterations=self.iterations)

    def descend(self, goal: float, rough: bool) -> None:
        """Run SMO until the active variables are optimal. If `rough`, large sets use float32."""
        whole, cache = self.whole, self.cache
        # A start with many free variables has far to go, so shrinking now would be a guess.
        active = whole if rough and whole.free > 200 else self.shrunk(whole, rough)
        if rough and active is whole:
            active = whole.subset(whole.members, np.float32)
        best, idle = math.inf, 0
        while active.violation >= goal:
            cache.refill(active)
            steps = self.advance(active, goal)
            noise = self.noise(active.beta_squared, active.state.itemsize)
            if self.dual.hard and self.kernel_size < math.inf and not noise < self.target_size / 50:
                raise ValueError(INSEPARABLE if self.dual.classes else NO_TUBE)  # β grows unchecked
            if not math.isfinite(active.violation + self.kernel_size):
                if not rough:
                    raise OverflowError
                self.kernel_size = 0.0
                return  # without these steps; float64 may still cope

            stuck = active.violation > 0.9 * best and (self.lost_in_noise(active) or not steps)
            best, idle = min(best, active.violation), idle + 1 if stuck else 0
            if active.violation < max(goal, 2 * noise * rough) or idle > 20 or self.limit_reached():
                break
            active = self.shrunk(active, rough)
        whole.box[0, active.members] = active.box[0]

    def advance(self, active: ActiveSet, goal: float) -> int:
        """One slice of SMO on the variables whose rows are cached. Returns its number of steps."""
        K, slot = self.cache.K, self.cache.slot
        # Only part of the way, if by then other rows will be wanted or the set can shrink.
        partial = self.cache.used < active.count or active.count > SMALL
        aim = max(0.99 * goal, active.violation / 3 if partial else 0)
        budget = min(max(1000, active.count), self.max_iter - self.iterations)
        steps, self.kernel_size, _ = smo(
            K, slot, active.state, active.box, active.epsilon, aim, budget, self.ledger
        )
        self.iterations += steps
        active.steps += steps
        active.survey()
        self.report(active.violation)
        return steps

    def shrunk(self, active: ActiveSet, rough: bool) -> ActiveSet:
        """Set aside the variables that are firmly at a bound, once that is worth new rows."""
        if not self.shrinking or active.count <= 128 or not active.beta_squared:
            return active
        kept = active.contested(margin=10 * self.tol)
        dropped, cost = active.count - len(kept), self.gram.cost
        if dropped < 0.3 * active.count:
            return active
        if active is self.cache.serving:
            # Expect as many steps again as there have been, and a few more batches of rows.
            saved = dropped * (15 * active.steps + 200 * cost)
            lost = min(self.cache.used, 2 * active.free + 100, len(kept)) * len(kept) * cost
            if saved < lost + 1e6:
                return active
        self.whole.box[0, active.members] = active.box[0]
        return active.subset(kept, np.float32 if rough and len(kept) > SMALL else np.float64)

    def check(self, before: tuple[Floats, Floats] | None) -> None:
        """Recompute the gradient of every variable from float64 kernel values, and survey it.

        Given an earlier checked β and gradient, only what has changed since is summed.
        """
        whole, cache, rows = self.whole, self.cache, self.dual.rows
        change, gradient = whole.box[0], self.dual.target
        make_feasible(whole.box, UNSEEN * self.tol / self.kernel_size if self.kernel_size else 0.0)
        if before and 2 * np.count_nonzero(change != before[0]) < np.count_nonzero(change):
            change, gradient = change - before[0], before[1]
        (moved,) = change.nonzero()
        whole.gradient[:] = gradient
        if cache.serving is whole and (cache.slot[moved] >= 0).all():
            add_rows(cache.K, cache.slot[moved], -change[moved], whole.gradient)
        else:
            whole.gradient -= self.gram.sums(rows[moved], change[moved], rows, self.runner)
        whole.survey()
        self.violation = whole.violation
        if not math.isfinite(whole.violation):
            raise OverflowError

    def noise(self, beta_squared: float, float_bytes: int = 8) -> float:
        """The rounding error to expect in the gradient."""
        size = self.kernel_size * math.sqrt(beta_squared) + self.target_size
        return PRECISION[float_bytes] * size

    def lost_in_noise(self, active: ActiveSet) -> bool:
        return active.violation < 1000 * self.noise(active.beta_squared, active.state.itemsize)

    def passes_check(self, beta_squared: float) -> bool:
        """Was the last check's violation below `tol`, and not by the luck of rounding?"""
        return self.violation < self.tol and self.noise(beta_squared) < 10 * self.tol

    def tighter_goal(self, machine: Machine, reached: float, free: int, floor: float) -> float:
        """A smaller violation to aim for if the duality gap is still wide, and otherwise 0.

        The primal multiplies each violation by C, so with a large C, `tol` alone leaves it far off.
        """
        gap = machine.primal - machine.dual
        allowed = self.tol * abs(machine.dual) * (1 if free <= 40 else 100)  # few are quick to fix
        if gap > allowed and reached > floor:
            return max(floor, reached * allowed / gap / 10)
        return 0.0

    def limit_reached(self) -> str:
        if self.iterations >= self.max_iter:
            return (
                f"The fit reached its limit of {self.max_iter:,} iterations. "
                "Scale the features, lower C or raise max_iter."
            )
        if self.runner.out_of_time:
            return f"The fit reached its time limit of {self.runner.time_limit:g} s."
        return ""

    def report(self, violation: float) -> None:
        """The violation stays level while support vectors are found, then falls geometrically."""
        found = 1 - math.exp(-3 * self.iterations / self.whole.count)
        fallen = 1 - math.log1p(max(violation, 0) / self.tol) / math.log1p(2 / self.tol)
        fraction = 0.5 * found + 0.45 * (fallen if fallen > 0 else 0)
        self.runner.note(self.problem, self.iterations, violation, fraction)

    def result(self, reason: str) -> Machine:
        whole = self.whole
        beta = whole.box[0].copy()
        return self.dual.machine(beta, whole.gradient, whole.intercept, self.iterations, reason)
