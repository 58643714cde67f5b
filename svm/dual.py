"""The one optimisation problem behind classification and regression, and its solution."""

from dataclasses import dataclass

import numpy as np

from svm.arrays import Floats, Indices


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

    @classmethod
    def classification(
        cls, rows: Indices, positive: Floats, bound: Floats, classes: tuple[int, int] = (0, 1)
    ) -> "Dual":
        """β = y·α with 0 ≤ α ≤ bound, where y is +1 on the `positive` rows and −1 on the rest."""
        lower, upper = np.where(positive, 0.0, -bound), np.where(positive, bound, 0.0)
        return cls(rows, np.where(positive, 1.0, -1.0), lower, upper, 0.0, classes)

    @classmethod
    def regression(cls, rows: Indices, y: Floats, bound: Floats, epsilon: float) -> "Dual":
        """β = α − α*. At most one of the two is above zero, so α + α* = |β|."""
        return cls(rows, y, -bound, bound, float(epsilon))

    @property
    def bound(self) -> Floats:
        return np.maximum(self.upper, -self.lower)

    def slopes(self, beta: Floats, gradient: Floats) -> tuple[Floats, Floats]:
        """The gain a unit from raising each βₖ, and the loss a unit from lowering it."""
        up = down = gradient
        if self.epsilon:
            up = gradient + np.where(beta < 0, self.epsilon, -self.epsilon)
            down = gradient + np.where(beta > 0, -self.epsilon, self.epsilon)
        return np.where(beta < self.upper, up, -np.inf), np.where(beta > self.lower, down, np.inf)

    def feasible(self, beta: Floats) -> Floats:
        """A point near β that meets the constraints: clipped, then the heavier sign scaled down."""
        beta = np.clip(beta, self.lower, self.upper)
        positive, negative = beta[beta > 0].sum(), -beta[beta < 0].sum()
        if abs(positive - negative) > 1e-14 * positive:
            heavier = beta > 0 if positive > negative else beta < 0
            beta[heavier] *= min(positive, negative) / max(positive, negative)
        return beta

    def machine(self, beta: Floats, gradient: Floats, iterations: int, reason: str) -> "Machine":
        """Everything that follows from β and its gradient, target − Kβ."""
        up, down = self.slopes(beta, gradient)
        free = up == down
        # A free variable's slope is the intercept. With none, take the middle of the allowed range.
        intercept = float(up[free].mean() if free.any() else (up.max() + down.min()) / 2)
        pull = self.target - gradient
        norm_squared = float(beta @ pull)
        dual = float(beta @ self.target - self.epsilon * np.abs(beta).sum()) - norm_squared / 2
        miss = gradient - intercept  # target − f(x)
        slack = np.maximum((miss * self.target if self.classes else np.abs(miss)) - self.epsilon, 0)
        bound = self.bound
        if bound[0] < np.inf:
            primal = norm_squared / 2 + float(bound @ slack)
        else:  # a hard margin allows no slack, so stretch w until there is none
            worst = float(slack.max())
            stretch = (1 / (1 - worst) if worst < 1 else np.inf) if self.classes else 1.0
            primal = norm_squared / 2 * stretch**2 if stretch < np.inf else np.inf
        return Machine(
            classes=self.classes,
            rows=self.rows,
            beta=beta,
            bound=bound,
            values=pull + intercept,
            intercept=intercept,
            norm_squared=norm_squared,
            primal=primal,
            dual=dual,
            iterations=iterations,
            converged=not reason,
            stop_reason=reason,
        )


@dataclass(frozen=True, eq=False)
class Machine:
    """One fitted function f(x) = Σ βₖ K(xₖ, x) + intercept."""

    classes: tuple[int, int] | None
    """Indices into `classes_` of the class where f < 0 and where f > 0. None for regression."""
    rows: Indices
    """The training rows that took part. Rows of zero weight do not."""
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

    def guess_for(self, dual: Dual) -> Floats:
        """A starting β for a dual on the same rows. If any β is at its bound, all follow C."""
        bound = dual.bound
        if bound[0] < np.inf and (np.abs(self.beta) == self.bound).any():
            return (
                self.beta if np.array_equal(bound, self.bound) else self.beta / self.bound * bound
            )
        return self.beta
