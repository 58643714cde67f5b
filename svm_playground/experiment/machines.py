"""One two-class or regression SVM of a fitted model, in the terms of a lecture."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

import svm
from svm_playground.experiment.arrays import Estimator, Floats, Ints
from svm_playground.experiment.estimators import svms_in
from svm_playground.experiment.split import Split
from svm_playground.tables import ODD, USUAL


class AlphaGroup(IntEnum):
    ZERO = 0
    FREE = 1
    BOUND = 2

    @property
    def caption(self) -> str:
        return ("α = 0", "free", "bound")[self]


@dataclass(frozen=True, eq=False)
class MachineFacts:
    """Arrays have one entry for each of `rows`, the training rows that this machine saw."""

    solved: svm.Machine
    estimator: Estimator
    negative: str | None  # None stands for all the other classes, or for regression
    positive: str | None
    y: Floats  # ±1, or the regression target
    unit: float  # the target's scale, which C and α are quoted without

    @property
    def title(self) -> str:
        return f"{self.positive} vs {'the rest' if self.negative is None else self.negative}"

    @property
    def is_regression(self) -> bool:
        return self.positive is None

    @property
    def margin(self) -> float:
        """The y·f(x) that a point must reach. A one-class SVM has only its boundary."""
        return 0.0 if isinstance(self.estimator, svm.OneClassSVM) else 1.0

    @property
    def epsilon(self) -> float:
        """The tube's half-width, which ν-SVR finds for itself."""
        return self.solved.epsilon

    @property
    def rows(self) -> Ints:
        return self.solved.rows

    @property
    def f(self) -> Floats:
        return self.solved.values

    @property
    def bound(self) -> Floats:
        return self.solved.bound / self.unit

    @property
    def alpha(self) -> Floats:
        """α, or α − α* for regression."""
        return self.solved.beta / self.unit if self.is_regression else np.abs(self.solved.beta)

    @cached_property
    def group(self) -> Ints:
        size = np.abs(self.solved.beta)
        return (size > 0).astype(np.intp) * (1 + (size >= self.solved.bound))

    def count(self, group: AlphaGroup) -> int:
        return int(np.sum(self.group == group))

    @property
    def excess(self) -> Floats:
        """How far a point is past its margin or the tube's edge; negative if clear of it."""
        if self.is_regression:
            return np.asarray(np.abs(self.y - self.f) - self.epsilon)
        return self.margin - self.y * self.f

    @property
    def slack(self) -> Floats:
        """ξ. Only bound points have any; what the others show is the solver's tolerance."""
        paying = (self.group == AlphaGroup.BOUND) | (not self.solved.converged)
        return np.where(paying, np.maximum(self.excess, 0), 0.0)

    def violation(self, group: AlphaGroup) -> float:
        """The worst breach of the group's KKT condition: excess ≤ 0, = 0 and ≥ 0 in turn."""
        excess = self.excess[self.group == group]
        return float(np.max((excess, np.abs(excess), -excess)[group], initial=0))

    @property
    def is_inner_product(self) -> bool:
        """Whether the kernel is one. If not, margin width and duality gap mean nothing."""
        model = self.estimator
        return bool(svm.KERNELS[model.kernel].positive_definite(model.coef0))

    @property
    def is_flat(self) -> bool:
        """Whether w = 0, so that all variation in f is rounding noise or the solver's tolerance."""
        noise = 10 * self.estimator.tol * bool(self.count(AlphaGroup.FREE))
        noise += 1e-12 * max(1.0, float(np.abs(self.solved.beta).sum()))
        return self.solved.converged and not self.is_regression and float(np.ptp(self.f)) < noise

    @property
    def width(self) -> float:
        """2/‖w‖ in the kernel's feature space, or NaN where that is undefined."""
        is_defined = self.margin and self.is_inner_product and self.solved.norm_squared > 0
        if self.is_flat or not is_defined:
            return math.nan
        return 2 / math.sqrt(self.solved.norm_squared)

    @property
    def primal(self) -> float:
        return self.solved.primal / self.unit**2

    @property
    def dual(self) -> float:
        return self.solved.dual / self.unit**2

    @property
    def gap(self) -> float:
        return max(self.primal - self.dual, 0.0) if self.is_inner_product else math.nan


def machines_of(model: Estimator, split: Split) -> tuple[MachineFacts, ...]:
    labels, machines = split.train.data.y, []
    inner = svms_in(model)
    for k, estimator in enumerate(inner):
        for solved in estimator.machines_:
            y, negative, positive = labels[solved.rows], None, None
            if split.task == "outliers":
                negative, positive = ODD, USUAL
            elif len(inner) > 1:
                positive = str(model.classes_[k])
            elif solved.classes:
                negative, positive = (str(model.classes_[c]) for c in solved.classes)
            if positive is not None:
                y = np.where(y == positive, 1.0, -1.0)
            machines.append(
                MachineFacts(solved, estimator, negative, positive, y, split.target_scale)
            )
    return tuple(machines)
