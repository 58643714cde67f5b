"""The scikit-learn estimators. Each turns its targets into duals for the one solver."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets

from svm.arrays import Floats
from svm.base import BaseSVM
from svm.dual import Dual, Machine
from svm.expansion import Group, class_pairs, vote
from svm.inputs import check_class_weight, target_scale
from svm.runner import Progress


class SVC(ClassifierMixin, BaseSVM):  # type: ignore[misc]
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
        if not (y.dtype.kind in "biu" or (y.dtype.kind == "f" and (y == y.round()).all())):
            check_classification_targets(y)
        classes = np.unique(y)
        labels = classes.searchsorted(y)
        class_weight = check_class_weight(self.class_weight, classes, labels)
        weights = weights * class_weight[labels]
        members = (labels == np.arange(len(classes))[:, None]) & (weights > 0)
        present = members.any(axis=1)
        self.classes_, self.class_weight_ = classes[present], class_weight[present]
        if len(self.classes_) < 2:
            weighted = " with a weight above zero" if len(classes) > 1 else ""
            names = "".join(f", {name!r}" for name in self.classes_.tolist())
            raise ValueError(
                f"There is {'only one' if names else 'no'} class{weighted}{names}. "
                "Add rows of a second class, or choose another target."
            )
        if len(self.classes_) == 2:
            (rows,) = weights.nonzero()
            return [Dual.classification(rows, members[present][1, rows], self.C * weights[rows])]
        # All the pairs end to end, each class by class as PairGram expects, and then cut apart.
        sides = [side.nonzero()[0] for side in members[present]]
        pairs = class_pairs(len(sides))
        parts = [sides[side] for pair in pairs for side in pair]
        rows, sizes = np.concatenate(parts), [len(part) for part in parts]
        second = np.tile([False, True], len(pairs)).repeat(sizes)
        joined = Dual.classification(rows, second, (self.C * weights)[rows])
        cuts = pairwise([0, *accumulate(sizes)][::2])
        return [joined.part(slice(*cut), pair) for cut, pair in zip(cuts, pairs, strict=True)]

    def _set_support(self, machines: tuple[Machine, ...], count: int) -> tuple[Group, ...]:
        n_classes = len(self.classes_)
        pairs = np.array(class_pairs(n_classes))
        rows = np.concatenate([machine.rows for machine in machines])
        values = np.concatenate([machine.beta for machine in machines])
        (used,) = values.nonzero()
        pair = np.cumsum([len(machine.rows) for machine in machines]).searchsorted(used, "right")
        rows, values = rows[used], values[used]
        side = (values > 0).astype(np.intp)
        # LIBSVM's layout: a row has one β for each class other than its own.
        beta, label = np.zeros((n_classes - 1, count)), np.full(count, -1)
        beta[pairs[pair, 1 - side] - (1 - side), rows] = values
        label[rows] = pairs[pair, side]
        support = np.flatnonzero(label >= 0)
        support = support[np.argsort(label[support], kind="stable")]
        beta, label = beta[:, support], label[support]
        self.support_ = support.astype(np.int32)
        self.n_support_ = np.bincount(label, minlength=n_classes).astype(np.int32)
        self.dual_coef_ = beta if n_classes == 2 else -beta
        self.n_iter_ = np.array([machine.iterations for machine in machines], dtype=np.int32)
        if n_classes == 2:
            return (Group(np.arange(len(support)), np.arange(1), beta),)
        serves = pairs.ravel().argsort(kind="stable").reshape(n_classes, -1) // 2
        ends = [0, *accumulate(self.n_support_.tolist())]
        return tuple(
            Group(np.arange(first, last), served, beta[:, first:last])
            for (first, last), served in zip(pairwise(ends), serves, strict=True)
        )

    def decision_function(self, X: Any) -> Floats:
        """f(x) for two classes; otherwise a score for each class, or each pair with 'ovo'."""
        return self._decision(self.machine_values(X))

    def _decision(self, values: Floats) -> Floats:
        if len(self.classes_) == 2:
            return values[..., 0]
        if self.decision_function_shape == "ovo":
            return -values
        return vote(values, len(self.classes_))

    def predict(self, X: Any) -> Any:
        """The class of each row."""
        values = self.machine_values(X)
        if len(self.classes_) == 2:
            return self.classes_[(values[:, 0] > 0).astype(np.intp)]
        scores = vote(values, len(self.classes_))
        return self.classes_[(scores if self.break_ties else scores.round()).argmax(axis=1)]


class SVR(RegressorMixin, BaseSVM):  # type: ignore[misc]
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
        try:
            y = np.asarray(y, dtype=np.float64)
        except ValueError as error:
            raise ValueError(f"Regression needs a target of numbers ({error}).") from None
        if not np.isfinite(y).all():
            raise ValueError("The target has missing or infinite values. Remove those rows.")
        rows = np.flatnonzero(weights)
        y, weights = y[rows], weights[rows]
        scale = target_scale(y, weights) if self.scale_C else 1
        return [Dual.regression(rows, y, self.C * scale * weights, self.epsilon)]

    def _set_support(self, machines: tuple[Machine, ...], count: int) -> tuple[Group, ...]:
        (machine,) = machines
        used = machine.beta != 0
        self.support_ = machine.rows[used].astype(np.int32)
        self.n_support_ = np.array([len(self.support_)], dtype=np.int32)
        self.dual_coef_ = machine.beta[None, used]
        self.n_iter_ = machine.iterations
        return (Group(np.arange(len(self.support_)), np.arange(1), self.dual_coef_),)

    def _decision(self, values: Floats) -> Floats:
        return values[..., 0]

    def predict(self, X: Any) -> Floats:
        """f(x) at each row."""
        return self._decision(self.machine_values(X))


def fit_one_vs_rest(model: Any, X: Any, y: Any, progress: Callable[[Progress], object]) -> None:
    """Fit a `OneVsRestClassifier` of an `SVC`, passing `progress` to each class's fit."""
    with config_context(enable_metadata_routing=True):
        model.estimator.set_fit_request(progress=True)
        model.fit(X, y, progress=progress)
