"""The loops around SMO: optimise a shrinking set of variables, then check all of them."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svm.active import ActiveSet
from svm.arrays import Floats
from svm.cache import RowCache
from svm.compiled.kernel_tiles import add_rows
from svm.compiled.newton import new_newton_budget
from svm.compiled.optimality import (
    Box,
    make_feasible,
)
from svm.compiled.smo import smo
from svm.direct import NEGLIGIBLE, Attempt, is_small, solve_small_pair, solve_whole
from svm.dual import Dual, Machine
from svm.gram import Gram, PairGram
from svm.linear.shortcut import has_shortcut, head_start
from svm.nu import FixedTotal
from svm.runner import Runner
from svm.stopping import StoppingRule

SMALL = 512  # variables; no more than this gain nothing from float32
MANY = 2500  # rows; no more than this gain nothing from a sample
MAX_DIRECT_STEPS = 10_000  # more are better taken with shrinking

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
    rule = StoppingRule(dual, tol, max_iter, runner)
    solver = _Solver(gram, dual, rule, runner, problem, shrinking, cache_size)
    if has_shortcut(gram, dual):
        start, solver.iterations = head_start(gram, dual, start, rule, problem)
        rule.kernel_size = float(gram.points.lengths[dual.rows][start != 0].max(initial=0))
    elif start is None and isinstance(dual, FixedTotal) and len(dual.training_rows) > MANY:
        start = _start_from_sample(gram, dual, cache_size, runner)
    box = dual.box(start)
    machine, small = None, is_small(dual, gram, cache_size)
    if isinstance(gram, PairGram) and gram.has_pair(dual) and (small or not runner.out_of_time):
        machine = solver.try_directly(partial(solve_small_pair, gram.pair(dual.rows), dual), box)
    elif small:
        machine = solver.try_directly(
            partial(solve_whole, gram.square(dual.rows, runner), dual), box
        )
    machine = machine or solver.run(box)
    runner.record(problem, solver.iterations, solver.violation, 1.0)
    return machine


def _start_from_sample(gram: Gram, dual: FixedTotal, cache_size: float, runner: Runner) -> Floats:
    """A ν dual must start with many variables at a bound. A sample's rough f says which."""
    unreported = Runner(runner.threads, runner.time_limit, lambda _: runner.poll())
    limits: dict[str, Any] = {"tol": 0.03, "max_iter": len(dual.rows), "cache_size": cache_size}
    found = solve(gram, dual.sample(8), runner=unreported, **limits)
    (used,) = found.beta.nonzero()
    return dual.guess_from_values(gram.sums(found.rows[used], found.beta[used], dual.rows, runner))


@dataclass
class _Solver:
    gram: Gram
    dual: Dual
    rule: StoppingRule
    runner: Runner
    problem: int
    shrinking: bool
    cache_size: float
    iterations: int = 0
    violation: float = math.inf  # at the last check

    def try_directly(self, attempt: Callable[..., Attempt], box: Box) -> Machine | None:
        """Solve and check a few times, which is all that most small problems need.

        Returns None if that was not enough. Its progress is then left in `box`.
        """
        dual, rule, newton_budget = self.dual, self.rule, new_newton_budget()
        for _ in range(4):
            max_steps = min(MAX_DIRECT_STEPS, rule.max_iter) - self.iterations
            steps, rule.kernel_size, gradient, epsilon, kkt = attempt(
                box, rule, max_steps, newton_budget
            )
            self.iterations += steps
            self.violation = kkt.violation
            rule.follow_margin(epsilon, kkt.violation, kkt.beta_squared)
            if rule.has_collapsed(gradient, kkt.beta_squared):
                break
            if rule.is_met(kkt.violation, kkt.beta_squared):
                machine = dual.machine(
                    box.beta.copy(), gradient, kkt.intercept, self.iterations, None
                )
                goal = rule.tighter_goal(machine, min(rule.goal, kkt.violation), kkt.free, 0.0)
                if not goal:
                    return machine
                rule.goal = goal
            elif not dual.finds_margin:  # whose goal has just changed
                break
        rule.goal = 0.9 * rule.tol
        if not math.isfinite(self.violation + rule.kernel_size):
            raise OverflowError
        return None

    def run(self, box: Box) -> Machine:
        """Optimise and check in turn, until the stopping rule ends the fit."""
        dual, rule, count = self.dual, self.rule, len(box.beta)
        self.whole = whole = ActiveSet.whole(dual, box, dual.target)
        self.cache = RowCache(self.gram, dual.rows, self.cache_size, self.runner)
        self.newton_budget, self.violation = new_newton_budget(), whole.violation
        if box.beta.any():
            began = time.perf_counter()
            self.check(None)
            is_worse_than_zero = (box.beta * (dual.target + whole.gradient)).sum() < 0
            if is_worse_than_zero and not dual.total:
                box.beta[:] = 0
                self.check(None)
            # Otherwise a resumed fit could spend its whole time limit on checking its start.
            self.runner.pause_clock(time.perf_counter() - began)

        suits_float32 = SMALL < count < 2**24 and self.gram.suits_float32 and not dual.hard
        while not (machine := rule.final_machine(whole, self.iterations)):
            before, steps = (box.beta.copy(), whole.gradient.copy()), self.iterations
            is_accurate = rule.rounding_error(whole.beta_squared) < 1e-4 * rule.tol
            self.optimise(use_float32=suits_float32 and not rule.passes)
            self.check(before if is_accurate else None)
            rule.record_pass(whole, self.iterations - steps)
        return replace(machine, iterations=self.iterations)

    def optimise(self, use_float32: bool) -> None:
        """Run SMO until the active variables are optimal. Only large sets ever use float32."""
        whole, cache, rule = self.whole, self.cache, self.rule
        # A start with many free variables has far to go, so shrinking now would be a guess.
        active = whole if use_float32 and whole.free > 200 else self.shrunk(whole, use_float32)
        if use_float32 and active is whole:
            active = whole.subset(whole.members, np.float32)
        best, idle = math.inf, 0
        while active.violation >= rule.goal:
            cache.refill(active)
            steps = self.run_slice(active)
            rule.follow_margin(active.epsilon, active.violation, active.beta_squared)
            error = rule.rounding_error(active.beta_squared, active.state.itemsize)
            if self.dual.hard and rule.kernel_size < math.inf and not error < rule.target_size / 50:
                raise ValueError(INSEPARABLE if self.dual.classes else NO_TUBE)  # β is unbounded
            if not math.isfinite(active.violation + rule.kernel_size):
                if not use_float32:
                    raise OverflowError
                rule.kernel_size = 0.0
                return  # float32 has overflowed: drop these steps, and let float64 try

            held_up = rule.near_rounding_error(active) or not steps
            stuck = held_up and active.violation > 0.9 * best
            best, idle = min(best, active.violation), idle + 1 if stuck else 0
            is_close = active.violation < max(rule.goal, 2 * error if use_float32 else 0)
            is_lost = self.dual.finds_margin and rule.has_collapsed(
                active.gradient, active.beta_squared
            )
            if is_close or is_lost or idle > 20 or rule.limit_reached(self.iterations):
                break
            active = self.shrunk(active, use_float32)
        whole.box.beta[active.members] = active.box.beta

    def run_slice(self, active: ActiveSet) -> int:
        """One slice of SMO on the variables whose rows are cached. Returns its number of steps."""
        K, slot = self.cache.K, self.cache.slot
        # Stop at a third of the violation if other rows may then be needed or the set can shrink.
        stop_early = self.cache.used < active.count or active.count > SMALL
        aim = max(0.99 * self.rule.goal, active.violation / 3 if stop_early else 0)
        max_steps = min(max(1000, active.count), self.rule.max_iter - self.iterations)
        steps, self.rule.kernel_size, _ = smo(
            K, slot, active.state, active.box, active.epsilon, aim, max_steps, self.newton_budget
        )
        self.iterations += steps
        active.steps += steps
        active.update_kkt()
        self.report(active.violation)
        return steps

    def shrunk(self, active: ActiveSet, use_float32: bool) -> ActiveSet:
        """Set aside the variables firmly at a bound, if that repays computing rows anew."""
        if not self.shrinking or active.count <= 128 or not active.beta_squared:
            return active
        kept = active.movable(margin=10 * self.rule.tol)
        dropped, cost = active.count - len(kept), self.gram.cost
        if not 0.3 * active.count <= dropped < active.count:
            return active
        if active is self.cache.active_set:
            # Expect as many steps again as there have been, and a few more batches of rows.
            saved = dropped * (15 * active.steps + 200 * cost)
            lost = min(self.cache.used, 2 * active.free + 100, len(kept)) * len(kept) * cost
            if saved < lost + 1e6:
                return active
        self.whole.box.beta[active.members] = active.box.beta
        return active.subset(kept, np.float32 if use_float32 and len(kept) > SMALL else np.float64)

    def check(self, before: tuple[Floats, Floats] | None) -> None:
        """Recompute the gradient of every variable from float64 kernel values, and test it.

        Given an earlier checked β and gradient, only what has changed since is summed.
        """
        whole, cache, rows = self.whole, self.cache, self.dual.rows
        change, gradient = whole.box.beta, self.dual.target
        size = self.rule.kernel_size
        make_feasible(whole.box, NEGLIGIBLE * self.rule.tol / size if size else 0.0)
        if before:
            old_beta, old_gradient = before
            if 2 * np.count_nonzero(change != old_beta) < np.count_nonzero(change):
                change, gradient = change - old_beta, old_gradient
        (moved,) = (change != 0).nonzero()
        whole.gradient[:] = gradient
        if cache.active_set is whole and (cache.slot[moved] >= 0).all():
            add_rows(cache.K, cache.slot[moved], -change[moved], whole.gradient)
        else:
            whole.gradient -= self.gram.sums(rows[moved], change[moved], rows, self.runner)
        whole.update_kkt()
        self.violation = whole.violation
        if not math.isfinite(whole.violation):
            raise OverflowError

    def report(self, violation: float) -> None:
        """Estimate progress: the violation is level while support vectors are found, then falls."""
        found = 1 - math.exp(-3 * self.iterations / self.whole.count)
        fraction = 0.5 * found + 0.45 * self.rule.share_fallen(violation)
        self.runner.record(self.problem, self.iterations, violation, fraction)
