"""What all estimators share: checking input, solving the duals, and scikit-learn's attributes."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from svm.arrays import Floats, Matrix, as_matrix, check_indices, padded, row_count, take_rows
from svm.compiled.kernels import KERNELS
from svm.dual import Dual, Machine
from svm.expansion import Expansion, Group
from svm.gram import Gram, PointGram, StoredGram
from svm.inputs import (
    call_kernel,
    can_warm_start,
    check_gram,
    check_parameters,
    check_weights,
    is_clean,
    is_table,
    resolve_gamma,
)
from svm.kernel_source import KernelSource
from svm.linear.source import LinearSource
from svm.runner import Progress, Runner
from svm.solver import solve
from svm.stopping import certified
from svm.versions import upgraded, with_version

BLOCK = 2**19  # values of machines held at a time


class BaseSVM(BaseEstimator):  # type: ignore[misc]
    """A subclass says which duals its targets give, and which rows form a group."""

    kernel: str | Callable[[Any, Any], Any]
    shrinking: bool
    verbose: bool
    C: float  # where the estimator has one
    gamma: float | str
    degree: int
    coef0: float
    tol: float
    cache_size: float
    max_iter: int
    time_limit: float | None
    n_jobs: int | None
    n_iter_: int | NDArray[np.int32]

    def _duals(self, y: Any, weights: Floats) -> list[Dual]:
        raise NotImplementedError

    def _set_support(self, machines: tuple[Machine, ...], count: int) -> tuple[Group, ...]:
        """Set `support_`, `n_support_`, `dual_coef_` and `n_iter_`; return the vectors' groups."""
        (machine,) = machines
        used = machine.beta != 0
        self.support_ = machine.rows[used].astype(np.int32)
        self.n_support_ = np.array([len(self.support_)], dtype=np.int32)
        self.dual_coef_ = machine.beta[None, used]
        self.n_iter_ = machine.iterations
        return (Group(np.arange(len(self.support_)), np.arange(1), self.dual_coef_),)

    def _decision(self, values: Floats) -> Floats:
        return values[..., 0]

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        start: "BaseSVM | None" = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> Self:
        """Fit the model.

        `start` is a model fitted to the same rows, perhaps this one, whose solution is the first
        guess, if `can_warm_start` allows it for this kernel.
        `progress` is called many times a second; an exception from it stops the fit.
        A fit that fails or is stopped leaves the estimator as it was.
        """
        before = self.__dict__.copy()
        try:
            self._fit(X, y, sample_weight, start, progress)
        except BaseException:
            self.__dict__ = before
            raise
        if self.verbose:
            for m in self.machines_:
                print(f"{m.iterations} iterations, primal {m.primal:.8g}, dual {m.dual:.8g}")
        if not self.converged_:
            warnings.warn(self.stop_reason_, ConvergenceWarning, stacklevel=2)
        return self

    def _fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any,
        start: "BaseSVM | None",
        progress: Callable[[Progress], object] | None,
    ) -> None:
        X, duals = self._prepare(X, y, sample_weight)
        guesses = _first_guesses(start, duals)
        if not can_warm_start(self.kernel, self.coef0):
            guesses = [None] * len(duals)
        runner = Runner(self.n_jobs, self.time_limit, progress, len(duals))
        source = self._kernel_source(X)
        share = len(duals) > 3 or (len(duals) > 1 and row_count(X) > 1000)
        found: dict[int, Machine] = {}

        def solve_one(index: int) -> None:
            solver = partial(
                solve,
                tol=self.tol,
                max_iter=self.max_iter,
                shrinking=self.shrinking,
                cache_size=cache_left / (min(runner.threads, len(duals)) if share else 1),
                runner=runner,
                problem=index,
            )
            with np.errstate(over="ignore", invalid="ignore"):
                machine = source.solve(solver, duals[index], guesses[index], self.tol)
            found[index] = certified(machine, duals[index], self.tol)

        try:
            cache_left = self.cache_size - source.store_if_quicker(duals, self.cache_size, runner)
            runner.each(solve_one, range(len(duals)), share)
        except OverflowError:
            raise ValueError(self._overflow_message()) from None
        self._store_fit(X, tuple(found[index] for index in range(len(duals))), source.gram)

    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> tuple[Matrix, list[Dual]]:
        """Check everything, set `gamma_` and the like, and state the duals."""
        check_parameters(vars(self))
        has_target = not isinstance(self, OutlierMixin)
        if is_clean(X) and (not has_target or is_clean(y, like=X)):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            y = validate_data(self, y=y) if has_target else None
            X = self._validated(X, reset=True)
            check_consistent_length(X, y)
        self.shape_fit_ = getattr(X, "shape", None) or (len(X),)
        self.gamma_ = resolve_gamma(self.gamma, X) if self._is_built_in else 0.0
        return X, self._duals(y, check_weights(sample_weight, self.shape_fit_[0]))

    def _validated(self, X: Any, reset: bool) -> Any:
        if callable(self.kernel) and not is_table(X):
            return X
        X = validate_data(self, check_indices(X), accept_sparse="csr", dtype=float, reset=reset)
        return X if callable(self.kernel) else as_matrix(X)

    @property
    def _is_built_in(self) -> bool:
        return not callable(self.kernel) and self.kernel != "precomputed"

    def _kernel_source(self, X: Matrix) -> KernelSource:
        if callable(self.kernel):
            return KernelSource(StoredGram(check_gram(call_kernel(self.kernel, X, X))))
        if self.kernel == "precomputed":
            return KernelSource(StoredGram(check_gram(X)))
        if self.kernel == "linear":
            return LinearSource(X, centred=not isinstance(self, OutlierMixin))
        formula = KERNELS[self.kernel].formula(self.gamma_, self.degree, self.coef0)
        return KernelSource(PointGram(X, formula))

    def _store_fit(self, X: Matrix, machines: tuple[Machine, ...], gram: Gram) -> None:
        w = np.array([machine.w for machine in machines]) if self.kernel == "linear" else None
        groups = self._set_support(machines, row_count(X))
        stored = self.kernel == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if stored else take_rows(X, self.support_)
        intercepts = np.array([machine.intercept for machine in machines])
        kernel = "precomputed" if callable(self.kernel) else self.kernel
        parameters = kernel, self.gamma_, self.degree, self.coef0
        self._expansion = Expansion(*parameters, self.support_vectors_, groups, intercepts, w)
        if callable(self.kernel):  # it may expect all the training rows, as scikit-learn gives
            self._kernel_rows = X, self.support_
        self.machines_ = machines
        self.intercept_ = self._sign * intercepts
        self.converged_ = all(machine.converged for machine in machines)
        self.fit_status_ = int(not self.converged_)
        self.stop_reason_ = next((m.stop_reason for m in machines if m.stop_reason), "")
        self.duality_gap_ = max(max(machine.primal - machine.dual, 0.0) for machine in machines)

    def _overflow_message(self) -> str:
        if self.kernel == "poly":
            return (
                f"The polynomial kernel overflows with gamma (γ) = {self.gamma_:g} and degree "
                f"{self.degree}. Lower γ or the degree, or scale the features."
            )
        return "The numbers are too large to compute with. Scale the features or lower C."

    @property
    def _sign(self) -> int:
        """With several pairs, scikit-learn's attributes are positive for a pair's first class."""
        return 1 if len(self.machines_) == 1 else -1

    @property
    def coef_(self) -> Floats:
        """The weights w of each machine, for the linear kernel."""
        check_is_fitted(self)
        if self._expansion.w is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        w = self._sign * self._expansion.w
        w.flags.writeable = False  # a copy, so a change to it would silently do nothing
        return w

    def machine_values(self, X: Any) -> Floats:
        """f(x) of every machine, shape (rows, machines). Positive means a pair's second class."""
        return self._from_values(X, lambda values: values)

    def _from_values(self, X: Any, finish: Callable[[Floats], Floats]) -> Floats:
        """finish(f of every machine), in blocks of rows, so that memory stays small."""
        check_is_fitted(self)
        named = hasattr(self, "feature_names_in_")
        if named or not is_clean(X) or X.shape[1] != getattr(self, "n_features_in_", None):
            X = self._validated(X, reset=False)
        count, runner = row_count(X), Runner(self.n_jobs)
        step = padded(max(64, BLOCK // len(self.machines_))) | 8  # a power of 2 would thrash caches
        if count <= step:
            return finish(self._values(X, runner))
        one = finish(self._values(X[:1], runner))
        out = np.empty((count, *one.shape[1:]), one.dtype)

        def block(at: int) -> None:
            out[at : at + step] = finish(self._values(X[at : at + step], runner))

        runner.each(block, range(0, count, step), share=self._is_built_in)
        return out

    def _values(self, X: Any, runner: Runner) -> Floats:
        if self.kernel == "precomputed":
            return self._expansion.values_from_kernel(X[:, self.support_])
        if callable(self.kernel):
            rows, support = self._kernel_rows
            return self._expansion.values_from_kernel(call_kernel(self.kernel, X, rows)[:, support])
        values = self._expansion.values(X, runner)
        if not np.isfinite(values).all():
            raise ValueError(self._overflow_message())
        return values

    def __getstate__(self) -> dict[str, Any]:
        return with_version(super().__getstate__())

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded(state))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "machines_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags


def _first_guesses(start: BaseSVM | None, duals: list[Dual]) -> list[Floats | None]:
    """Each dual's starting β, from an earlier fit."""
    if start is None:
        return [None] * len(duals)
    check_is_fitted(start)
    if len(start.machines_) != len(duals) or not all(
        np.array_equal(machine.rows, dual.training_rows)
        for machine, dual in zip(start.machines_, duals, strict=False)
    ):
        raise ValueError("`start` was fitted to other rows or classes. Leave it out for new data.")
    return [dual.guess_from(m) for m, dual in zip(start.machines_, duals, strict=True)]
