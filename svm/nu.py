"""The duals of the ν family, which fix ‖β‖₁ and so bound the share of support vectors.

With two classes or a target, Σβ = 0 as well, so the positive and the negative variables each sum
to half of ‖β‖₁. They are two *sides*, and SMO steps within one at a time. ε is then no longer
given: it is the multiplier of the new constraint, as the intercept is that of Σβ = 0. The answer
is the ordinary dual's for that ε, and `machine` states it in those terms.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from svm.arrays import Floats, Indices
from svm.compiled.optimality import Box, balancing_epsilon
from svm.dual import Dual, Machine, Stop

NO_MARGIN = Stop(
    "The margin has collapsed: with so small a nu (ν) the classes overlap and leave no boundary. "
    "Raise ν, use a more flexible kernel, or scale the features.",
    collapsed=True,
)
AROUND_ORIGIN = Stop(
    "The margin has collapsed: one-class separates the rows from the origin, and with this kernel "
    "they surround it. Use the RBF kernel.",
    collapsed=True,
)


@dataclass(frozen=True)
class FixedTotal(Dual):
    """A dual whose ‖β‖₁ must be `total`."""

    def box(self, beta: Floats | None = None) -> Box:
        """β = 0 is not feasible, so by default the largest targets' variables start at a bound."""
        if beta is None:
            return super().box(self.guess_from_values(np.zeros(len(self.rows))))
        return super().box(self.with_total(np.abs(beta), np.abs(beta) / self.bound))

    def guess_from(self, machine: Machine) -> Floats:
        share = np.clip(self.signs * self._by_variable(machine.beta / machine.bound), 0, 1)
        slack = self.signs * (self.target - self._by_variable(machine.values))
        return self.with_total(share * self.bound, slack)

    def guess_from_values(self, f: Floats) -> Floats:
        """A start with its support vectors where an estimate of f has the most slack."""
        return self.with_total(np.zeros(len(f)), self.signs * (self.target - f))

    @property
    def signs(self) -> Floats:
        return np.where(self.lower < 0, -1.0, 1.0)

    def _by_variable(self, by_row: Floats) -> Floats:
        return by_row

    def with_total(self, alpha: Floats, slack: Floats) -> Floats:
        """A feasible β near these sizes. Those of most `slack` grow first, and shrink last."""
        signs, bound = self.signs, self.bound
        for sign in (1, -1)[: self.sides]:
            (side,) = (signs == sign).nonzero()
            short = self.total / self.sides - alpha[side].sum()
            if abs(short) < 1e-12 * self.total:
                continue
            side = side[np.argsort(-slack[side], kind="stable")]
            side, limit = (side, bound[side]) if short > 0 else (side[::-1], np.zeros(len(side)))
            used = np.cumsum(np.abs(limit - alpha[side]))
            filled = int(used.searchsorted(abs(short) + 1e-13 * self.total))
            alpha[side[:filled]] = limit[:filled]
            rest = self.total / self.sides - alpha[side].sum()
            if filled < len(side) and abs(rest) > 1e-13 * self.total:
                alpha[side[filled]] += rest
        return np.asarray(signs * alpha)


@dataclass(frozen=True)
class NuClassification(FixedTotal):
    """Minimise ½ βᵀKβ with ‖β‖₁ = ν·Σ bound. The margin lies at f = ±ρ, where ρ = −ε."""

    sides: ClassVar[int] = 2
    finds_margin: ClassVar[bool] = True

    @classmethod
    def of(cls, dual: Dual, nu: float) -> Self:
        """From the ordinary dual at C = 1."""
        total = nu * float(dual.bound.sum())
        return cls(dual.rows, 0 * dual.target, dual.lower, dual.upper, 0.0, dual.classes, total)

    def ordinary(self, machine: Machine) -> Dual:
        assert self.classes
        return Dual.classification(self.rows, self.lower == 0, machine.bound, self.classes)

    def machine(
        self, beta: Floats, gradient: Floats, intercept: float, iterations: int, stop: Stop | None
    ) -> Machine:
        """Dividing by ρ puts the margin at ±1, which gives the ordinary solution for C = 1/ρ."""
        rho = -balancing_epsilon(gradient, Box(beta, self.lower, self.upper), 0.0)
        if stop is None and not rho > 0:
            stop = NO_MARGIN
        if stop is NO_MARGIN or not rho > 0:
            rho = 1.0
        y = self.signs
        ordinary = Dual(self.rows, y, self.lower / rho, self.upper / rho, 0.0, self.classes)
        return ordinary.machine(beta / rho, y + gradient / rho, intercept / rho, iterations, stop)


@dataclass(frozen=True)
class NuRegression(FixedTotal):
    """Each row has two variables, α and −α*. Where ε is 0 both can be in use, to fill the total."""

    sides: ClassVar[int] = 2

    @classmethod
    def of(cls, dual: Dual, nu: float) -> Self:
        """From the ordinary dual with any ε."""
        rows, y, bound, zeros = dual.rows, dual.target, dual.upper, np.zeros(len(dual.rows))
        lower, upper = np.concatenate([zeros, -bound]), np.concatenate([bound, zeros])
        total = nu * float(bound.sum())
        return cls(np.tile(rows, 2), np.tile(y, 2), lower, upper, 0.0, None, total)

    @property
    def training_rows(self) -> Indices:
        return self.rows[: len(self.rows) // 2]

    def _by_variable(self, by_row: Floats) -> Floats:
        return np.tile(by_row, 2)

    def ordinary(self, machine: Machine) -> Dual:
        rows = self.training_rows
        return Dual.regression(rows, self.target[: len(rows)], machine.bound, machine.epsilon)

    def machine(
        self, beta: Floats, gradient: Floats, intercept: float, iterations: int, stop: Stop | None
    ) -> Machine:
        epsilon = max(balancing_epsilon(gradient, Box(beta, self.lower, self.upper), 0.0), 0.0)
        n = len(beta) // 2
        ordinary = Dual.regression(self.rows[:n], self.target[:n], self.upper[:n], epsilon)
        return ordinary.machine(beta[:n] + beta[n:], gradient[:n], intercept, iterations, stop)


@dataclass(frozen=True)
class OneClass(FixedTotal):
    """Minimise ½ αᵀKα with 0 ≤ α ≤ bound and Σα = ν·Σ bound. The intercept is −ρ."""

    @classmethod
    def of(cls, rows: Indices, bound: Floats, nu: float) -> Self:
        zeros = np.zeros(len(rows))
        return cls(rows, zeros, zeros, bound, total=nu * float(bound.sum()))

    def machine(
        self, beta: Floats, gradient: Floats, intercept: float, iterations: int, stop: Stop | None
    ) -> Machine:
        """Free rows lie on the boundary. Put them just inside, so that rounding flags none."""
        below_bound = gradient[beta < self.upper]
        if stop is None and len(below_bound):
            intercept = float(below_bound.max()) + 1e-9 * abs(intercept)
        machine = super().machine(beta, gradient, intercept, iterations, stop)
        loss = float((self.upper * np.maximum(-machine.values, 0)).sum())
        half = machine.norm_squared / 2
        return replace(machine, primal=half + loss + intercept * self.total, dual=-half)
