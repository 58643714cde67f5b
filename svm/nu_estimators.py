"""NuSVC, NuSVR and OneClassSVM. In each, ν lies between the shares of bound and of all support
vectors. Parameters and attributes are scikit-learn's, with the additions of `SVC`.
"""

import math
import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin

from svm.arrays import Floats, Matrix
from svm.base import BaseSVM
from svm.classifier import BaseClassifier
from svm.dual import Dual, Machine
from svm.gram import Gram, diagonal
from svm.inputs import check_weights
from svm.nu import NuClassification, NuRegression, OneClass
from svm.regressor import BaseRegressor
from svm.runner import Progress, Runner


def largest_nu(y: Any, sample_weight: Any = None) -> float:
    """The largest ν that `NuSVC` can fit: twice the smallest class's share of any pair."""
    labels = np.unique(y, return_inverse=True)[1]
    sizes = np.bincount(labels, check_weights(sample_weight, len(labels)))
    smallest = sizes[sizes > 0].min()
    return float(2 * smallest / (smallest + sizes.max()))


class NuSVC(BaseClassifier):
    """Classification with ν in place of C.

    Each machine is that of `SVC` at the C which its `bound` shows. As in scikit-learn,
    `class_weight` has no effect, though here it gives a warning.
    """

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | Callable[[Any, Any], Any] = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = True,
        random_state: Any = None,
        time_limit: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.time_limit = time_limit
        self.n_jobs = n_jobs

    def _duals(self, y: Any, weights: Floats) -> list[Dual]:
        if self.class_weight is not None:
            warnings.warn("NuSVC ignores class_weight. Use sample_weight, or SVC.", stacklevel=5)
        duals = self._pair_duals(y, weights, 1.0, None)
        if self.nu > (largest := largest_nu(y, weights)) * (1 + 1e-14):
            unit = 10 ** (3 - math.floor(math.log10(largest)))  # four digits, rounded down
            raise ValueError(
                f"The specified nu is infeasible: with classes of these sizes, ν can be at most "
                f"{math.floor(largest * unit) / unit:g}, not {self.nu:g}. Lower ν."
            )
        return [NuClassification.of(dual, self.nu) for dual in duals]


class NuSVR(BaseRegressor):
    """Regression with ν in place of ε. `epsilon_` is the ε that results. `scale_C` is `SVR`'s."""

    def __init__(
        self,
        *,
        kernel: str | Callable[[Any, Any], Any] = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        nu: float = 0.5,
        scale_C: bool = False,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        time_limit: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.C = C
        self.nu = nu
        self.scale_C = scale_C
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.time_limit = time_limit
        self.n_jobs = n_jobs

    def _duals(self, y: Any, weights: Floats) -> list[Dual]:
        if math.isinf(self.C):
            raise ValueError("NuSVR needs a finite C. Lower C, or use SVR.")
        return [NuRegression.of(self._tube_dual(y, weights, 0.0), self.nu)]

    @property
    def epsilon_(self) -> float:
        return self.machines_[0].epsilon


class OneClassSVM(OutlierMixin, BaseSVM):  # type: ignore[misc]
    """A boundary around rows without labels, which leaves at most a share ν of them outside.

    An outlier supports itself, which lifts its own f. `training_scores_` is therefore f at each
    training row without its own term αᵢK(xᵢ, xᵢ). Rank and flag training rows by that.
    """

    def __init__(
        self,
        *,
        kernel: str | Callable[[Any, Any], Any] = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        time_limit: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.nu = nu
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.time_limit = time_limit
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        start: BaseSVM | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> Self:
        """As `SVC.fit`. `y` is ignored."""
        return super().fit(X, y, sample_weight, start=start, progress=progress)

    def _duals(self, y: Any, weights: Floats) -> list[Dual]:
        (rows,) = weights.nonzero()
        return [OneClass.of(rows, weights[rows], self.nu)]

    def _store_fit(self, X: Matrix, machines: tuple[Machine, ...], gram: Gram) -> None:
        super()._store_fit(X, machines, gram)
        self.offset_ = -self.intercept_
        (machine,), support, alpha = machines, self.support_.astype(np.intp), self.dual_coef_[0]
        scores, runner = np.empty(self.shape_fit_[0]), Runner(self.n_jobs)
        scores[machine.rows] = machine.values
        if len(machine.rows) < len(scores):  # some have zero weight
            left_out = np.setdiff1d(np.arange(len(scores)), machine.rows)
            scores[left_out] = gram.sums(support, alpha, left_out, runner) + machine.intercept
        scores[support] -= alpha * diagonal(gram, support, runner)
        self.training_scores_ = scores

    def decision_function(self, X: Any) -> Floats:
        """f(x), which is negative outside the boundary."""
        return self._decision(self.machine_values(X))

    def score_samples(self, X: Any) -> Floats:
        """f(x) without its intercept."""
        return np.asarray(self.decision_function(X) + self.offset_)

    def predict(self, X: Any) -> Any:
        """1 for each row inside the boundary, and −1 for the others."""
        return np.where(self.decision_function(X) > 0, 1, -1)
