"""The one optimisation problem behind classification and regression, and its solution."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from svm.arrays import Floats, Indices, zeros
from svm.compiled.optimality import Box, objectives


class Stop(NamedTuple):
    """Why a fit ended before it converged."""

    reason: str
    out_of_time: bool = False
    collapsed: bool = False


@dataclass(frozen=True)
class Dual:
    """Maximise targetᵀβ − ε‖β‖₁ − ½ βᵀKβ subject to lower ≤ β ≤ upper and Σβ = 0.

    Variable k belongs to row `rows[k]` of the kernel matrix.
    """

    rows: Indices
    target: Floats
    lower: Floats
    upper: Floats
    epsilon: float = 0.0
    classes: tuple[int, int] | None = None
    total: float = 0.0  # ‖β‖₁, which only the duals of nu.py fix

    sides: ClassVar[int] = 1  # 2 if the positive and the negative variables each keep their sum
    finds_margin: ClassVar[bool] = False  # is the margin at an unknown ±ρ, rather than at ±1?

    @classmethod
    def classification(
        cls, rows: Indices, positive: Floats, bound: Floats, classes: tuple[int, int] = (0, 1)
    ) -> "Dual":
        """β = y·α with 0 ≤ α ≤ bound, where y is +1 on the `positive` rows and −1 on the rest."""
        y = np.where(positive, 1.0, -1.0)
        extreme = y * bound
        return cls(rows, y, np.minimum(extreme, 0), np.maximum(extreme, 0), 0.0, classes)

    @classmethod
    def regression(cls, rows: Indices, y: Floats, bound: Floats, epsilon: float) -> "Dual":
        """β = α − α*. At most one of the two is above zero, so α + α* = |β|."""
        return cls(rows, np.array(y, np.float64), -bound, bound, float(epsilon))

    def part(self, kept: slice | Indices, classes: tuple[int, int] | None) -> "Dual":
        """The same problem on some of the variables."""
        target, lower, upper = self.target[kept], self.lower[kept], self.upper[kept]
        return Dual(self.rows[kept], target, lower, upper, self.epsilon, classes)

    def sample(self, one_in: int) -> "Dual":
        """The same on some variables of each sign, whose bounds grow to stand in for the rest."""
        weights, parts, factors = np.ones(len(self.rows)) if self.hard else self.bound, [], []
        for group in filter(len, (np.flatnonzero(self.lower == 0), np.flatnonzero(self.lower < 0))):
            draws = np.random.default_rng(0).random(len(group))  # alike for a row's two variables
            chosen = group[draws < max(1 / one_in, 200 / len(group))]
            parts.append(chosen)
            factors.append(np.full(len(chosen), weights[group].sum() / weights[chosen].sum()))
        kept, factor = np.concatenate(parts), np.concatenate(factors)
        rows, lower, upper = self.rows[kept], self.lower[kept] * factor, self.upper[kept] * factor
        return replace(self, rows=rows, target=self.target[kept], lower=lower, upper=upper)

    @property
    def training_rows(self) -> Indices:
        """The rows of its `Machine`."""
        return self.rows

    @property
    def bound(self) -> Floats:
        return np.asarray(np.maximum(self.upper, -self.lower))

    @property
    def hard(self) -> bool:
        """Is C infinite?"""
        return math.isinf(self.upper.item(0) - self.lower.item(0))

    def box(self, beta: Floats | None = None) -> Box:
        """The variables, starting from a copy of `beta` or from 0."""
        start = zeros(len(self.rows)) if beta is None else np.array(beta, np.float64)
        return Box(start, self.lower, self.upper)

    def ordinary(self, machine: "Machine") -> "Dual":
        """The dual of given C and ε that has the same solution. Those of nu.py differ from it."""
        return self

    def guess_from(self, machine: "Machine") -> Floats:
        """A starting β from a fit of the same rows. If any β is at its bound, all scale with C."""
        beta, bound = machine.beta, self.bound
        is_held = not self.hard and (np.abs(beta) == machine.bound).any()
        if is_held and not np.array_equal(bound, machine.bound):
            return np.asarray(beta / machine.bound * bound)
        return beta

    def machine(
        self, beta: Floats, gradient: Floats, intercept: float, iterations: int, stop: Stop | None
    ) -> "Machine":
        """Everything that follows from β and its gradient, target − Kβ."""
        values, bound = self.target - gradient + intercept, self.bound
        norm_squared, linear_term, loss, worst = objectives(
            beta, self.target, values, intercept, bound, self.epsilon, self.classes is not None
        )
        primal, dual = norm_squared / 2, linear_term - norm_squared / 2
        # Stretching w until there is no slack also bounds the optimum. A hard margin allows none,
        # and a huge C would multiply mere rounding error.
        stretched = primal / (1 - worst) ** 2 if self.classes and worst < 1 else math.inf
        if not self.hard:
            primal = min(primal + loss, stretched if worst < 1e-6 else math.inf)
        elif self.classes:
            primal = stretched
        return Machine(
            classes=self.classes,
            rows=self.rows,
            beta=beta,
            bound=bound,
            values=values,
            intercept=intercept,
            norm_squared=norm_squared,
            primal=primal,
            dual=dual,
            iterations=iterations,
            converged=stop is None,
            stop_reason=stop.reason if stop else "",
            out_of_time=stop.out_of_time if stop else False,
            epsilon=self.epsilon,
            collapsed=stop.collapsed if stop else False,
        )


@dataclass(frozen=True, eq=False)
class Machine:
    """One fitted function f(x) = Σ βₖ K(xₖ, x) + intercept."""

    classes: tuple[int, int] | None
    """Indices into `classes_` of the class where f < 0 and where f > 0. Otherwise None."""
    rows: Indices
    """The training rows that took part: in order, or class by class if there are over two."""
    beta: Floats
    """For each row y·α, or α − α*. It is exactly 0 or ±bound when at a bound."""
    bound: Floats
    """Each row's C, times its weights."""
    values: Floats
    """f(x) at each row."""
    intercept: float
    norm_squared: float
    """‖w‖², which can be negative when the kernel is not positive semi-definite."""
    primal: float
    dual: float
    iterations: int
    converged: bool
    stop_reason: str
    out_of_time: bool
    w: Floats | None = None
    """The weight of each feature, for the linear kernel."""
    epsilon: float = 0.0
    """Half the width of a regression's tube: as given, or as ν-SVR found it."""
    collapsed: bool = False
    """ν-SVC or one-class found no margin, so f means nothing."""
