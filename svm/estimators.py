"""SVC and SVR. Each turns its targets into duals for the one solver."""

from collections.abc import Callable
from typing import Any

from sklearn import config_context

from svm.arrays import Floats
from svm.classifier import BaseClassifier
from svm.dual import Dual
from svm.regressor import BaseRegressor
from svm.runner import Progress


class SVC(BaseClassifier):
    """Support vector classification, one-vs-one when there are several classes.

    Parameters and attributes are those of `sklearn.svm.SVC`, with these differences:

    - `C=inf` is the hard margin, and `break_ties` is on by default.
    - `time_limit` is in seconds. `n_jobs` caps the threads; by default large fits use every core.
    - `converged_` says whether the KKT conditions hold to `tol`, and `stop_reason_` why not.
    - `duality_gap_` is primal minus dual, for the pair of classes where that is largest.
    - `gamma_` is the γ that was used, and `machines_` holds a `Machine` for each pair.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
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
        self.C = C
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
        return self._pair_duals(y, weights, self.C, self.class_weight)


class SVR(BaseRegressor):
    """Support vector regression with the ε-insensitive loss.

    Parameters and attributes are those of `sklearn.svm.SVR`, with the additions of `SVC`. `scale_C`
    multiplies C by the target's standard deviation. That gives the model of a standardised target,
    with ε and predictions still in the target's own units.
    """

    def __init__(
        self,
        *,
        kernel: str | Callable[[Any, Any], Any] = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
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
        self.epsilon = epsilon
        self.scale_C = scale_C
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.time_limit = time_limit
        self.n_jobs = n_jobs

    def _duals(self, y: Any, weights: Floats) -> list[Dual]:
        return [self._tube_dual(y, weights, self.epsilon)]


def fit_one_vs_rest(model: Any, X: Any, y: Any, progress: Callable[[Progress], object]) -> None:
    """Fit a `OneVsRestClassifier` of our classifier, passing `progress` to each class's fit."""
    with config_context(enable_metadata_routing=True):
        model.estimator.set_fit_request(progress=True)
        model.fit(X, y, progress=progress)
