"""Newton's method on w and b, which for few features is far quicker than SMO on every row's β.

This is the augmented Lagrangian method. It keeps β and a penalty σ. For any w and b, let

    p = clip(β + σ·(target − Xw − b))        (first moved towards 0 by σε, in regression)

A *round* takes Newton steps until w = Xᵀp and Σp = 0, then sets β = p and raises σ. The Hessian is
I + σAᵀA, where A holds only the rows whose p is free, so it is cheap to form.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.linalg import lapack

from svm.arrays import Floats, Indices
from svm.compiled.linear import loss_along, proximal_beta
from svm.linear.estimate import Estimate

MAX_ROUNDS, MAX_STEPS = 100, 40  # in all, and in a round
SAMPLE = 6  # rows for each one in a sample


class Lagrangian:
    """Improves an `Estimate` from β = 0. It works on `members`; the other rows keep their β."""

    beta: Floats
    residual: Floats  # target − f

    def __init__(self, estimate: Estimate) -> None:
        self.estimate, self.gram, self.runner = estimate, estimate.gram, estimate.rule.runner
        dual = estimate.dual
        self.mean_length = float(self.gram.points.lengths[dual.rows].mean()) or 1.0  # of ‖x‖²
        # Begin with most rows free and w held firmly by its penalty, which makes a round easy.
        self.sigma = 1000 / (len(dual.rows) * self.mean_length)
        if spread := estimate.spread:
            self.sigma = min(self.sigma, float(dual.bound.mean()) / (2 * spread))

    def solve(self, roughly: bool = False) -> None:
        """Run rounds until the goal is met or, if `roughly`, until β has taken shape."""
        estimate = self.estimate
        if len(estimate.beta) > SAMPLE * (500 + 8 * len(estimate.w)):
            self._start_from_sample()
        self._select_all()
        for _ in range(MAX_ROUNDS):
            before, steps = self.residual.copy(), estimate.steps
            p, is_exact = self._round()
            moved, self.beta, steps = np.abs(p - self.beta), p, estimate.steps - steps
            estimate.beta[self.members] = p
            violation = float(moved.max()) / self.sigma
            if estimate.must_stop(violation):
                return
            if roughly and moved.sum() < np.abs(estimate.beta).sum() / 2:
                return
            if violation >= estimate.goal:
                self.sigma *= 5 if steps <= 4 else 3 if steps <= 10 else 1.5
                self._shrink(2 * math.sqrt(np.square(self.residual - before).mean()))
            elif is_exact and not self._take_back_violators():
                return

    def _start_from_sample(self) -> None:
        """Take w, b and σ from a rough solution for a sample, which may use a sample in turn."""
        estimate, sample = self.estimate, self.estimate.dual.sample(SAMPLE)
        rough = replace(estimate, dual=sample, beta=np.zeros(len(sample.rows)))  # shares w and b
        inner = Lagrangian(rough)
        inner.solve(roughly=True)
        estimate.steps = rough.steps
        self.sigma = inner.sigma * len(rough.beta) / len(estimate.beta)

    def _select_all(self) -> None:
        estimate = self.estimate
        self.members, self.beta = np.arange(len(estimate.beta)), estimate.beta.copy()
        self.dual = estimate.dual
        self.residual = self.dual.target - self._values(estimate.w, estimate.b)
        (used,) = (self.beta != 0).nonzero()
        self.sums = self._sums(used, self.beta[used])

    def _shrink(self, margin: float) -> None:
        """Set aside the rows that would stay at a bound if f moved by about `margin`."""
        if len(self.beta) > 300:
            lengths = self.gram.points.lengths[self.dual.rows]
            reach = margin * np.sqrt(0.5 + lengths / (2 * self.mean_length))
            rises = self._proximal(self.residual + reach) != self.beta
            (kept,) = (rises | (self._proximal(self.residual - reach) != self.beta)).nonzero()
            if 0 < len(kept) < 0.7 * len(self.beta):
                self.members, self.dual = self.members[kept], self.dual.part(kept, None)
                self.beta, self.residual = self.beta[kept], self.residual[kept]

    def _take_back_violators(self) -> bool:
        """Were any rows wrongly set aside? If so, go on with those and the rows near them."""
        if len(self.members) == len(self.estimate.beta):
            return False
        self._select_all()
        would_move = self._proximal(self.residual) != self.beta
        violation = np.abs(np.abs(self.residual[would_move]) - self.dual.epsilon).max(initial=0)
        if violation < self.estimate.goal:
            return False
        self._shrink(2 * violation)
        self.sigma /= 25
        return True

    def _round(self) -> tuple[Floats, bool]:
        """Newton steps for this β and σ. Returns p, and whether the last step was exact."""
        estimate, count, is_exact = self.estimate, len(self.estimate.w), False
        p, _ = self._update(self.beta)
        for _ in range(MAX_STEPS):
            if estimate.is_out_of_budget:
                break
            gradient = np.concatenate([estimate.w, estimate.required_sums]) - self.sums
            direction = -self._divide_by_hessian(gradient, p)
            dw, db = direction[:count], direction[count:]
            df = self._values(dw, db)
            length, is_exact = self._line_search(p, df, float(gradient @ direction), float(dw @ dw))
            estimate.w += length * dw
            estimate.b += length * db
            estimate.steps += 1
            self.residual -= length * df
            p, change = self._update(p)
            if is_exact or (length > 0.5 and change < 0.1 * np.abs(p - self.beta).sum()):
                break
        return p, is_exact

    def _update(self, last: Floats) -> tuple[Floats, float]:
        """The present p and its distance from the `last`. `sums` is brought up to date with it."""
        p = self._proximal(self.residual)
        (changed,) = (p != last).nonzero()
        change = p[changed] - last[changed]
        self.sums += self._sums(changed, change)
        return p, float(np.abs(change).sum())

    def _proximal(self, residual: Floats) -> Floats:
        dual = self.dual
        return proximal_beta(self.beta, dual.lower, dual.upper, residual, self.sigma, dual.epsilon)

    def _values(self, w: Floats, b: Floats) -> Floats:
        f = self.gram.products(self.dual.rows, w, self.runner)
        f += b[0] if len(b) == 1 else np.where(self.dual.lower < 0, b[1], b[0])
        return f

    def _sums(self, among: Indices, weights: Floats) -> Floats:
        """Σ weight·x over some of the members, followed by each side's Σ weight."""
        w = self.gram.weighted_sum(self.dual.rows[among], weights, self.runner)
        sides = len(self.estimate.b)
        second = weights[self.dual.lower[among] < 0].sum() if sides == 2 else 0.0
        return np.concatenate([w, [weights.sum() - second, second][:sides]])

    def _divide_by_hessian(self, gradient: Floats, p: Floats) -> Floats:
        """Solve with I + σAᵀA. A has a column of ones for each side's b, and I leaves those out."""
        dual, count, sides = self.dual, len(self.estimate.w), len(self.estimate.b)
        (free,) = ((dual.lower < p) & (p < dual.upper) & (p != 0)).nonzero()
        H = np.zeros((count + sides, count + sides))
        H[:count, :count] = self.gram.outer_products(dual.rows[free], self.runner)
        for side in range(sides):
            own = free if sides == 1 else free[(dual.lower[free] < 0) == side]
            H[:, count + side] = self._sums(own, np.ones(len(own)))
            H[count + side, count + side] = max(len(own), 1)
        diagonal = H.reshape(-1)[:: len(H) + 1]
        diagonal *= 1 + 1e-13  # or rounding could leave it indefinite
        diagonal[:count] += 1 / self.sigma
        _, solution, failed = lapack.dposv(H.T, gradient, lower=True, overwrite_a=True)
        return np.asarray(0 * gradient if failed else solution / self.sigma)

    def _line_search(
        self, p: Floats, df: Floats, slope: float, curvature: float
    ) -> tuple[float, bool]:
        """The length at which the objective is about level, and whether the full step is exact."""
        if not slope < 0:
            return 0.0, True
        dual, low, high, length = self.dual, 0.0, math.inf, 1.0
        along = partial(loss_along, self.beta, dual.lower, dual.upper, self.residual, self.sigma)
        for _ in range(60):
            loss_slope, loss_curvature = along(dual.epsilon, p, df, length)
            remaining = slope + length * curvature + loss_slope
            if abs(remaining) < -0.05 * slope:
                break
            low, high = (length, high) if remaining < 0 else (low, length)
            length -= remaining / (curvature + loss_curvature or math.inf)
            if not low < length < min(high, 100 * low or high):
                length = 10 * low if high == math.inf else math.sqrt(low * high) or high / 10
        return length, length == 1 and abs(remaining) < -1e-7 * slope
