"""Finds the SVM inside a fitted model, and reads it through scikit-learn's attributes."""

from copy import copy
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sklearn import svm as sklearn_svm
from sklearn.base import is_classifier, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted, validate_data

import svm
from svm_playground.experiment.arrays import Estimator, Floats, Matrix
from svm_playground.experiment.split import dense
from svm_playground.tables import Task

KINDS = ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC", "LinearSVR")
SVMS = (svm.BaseSVM, *(getattr(sklearn_svm, name) for name in KINDS))


@dataclass(frozen=True, eq=False)
class Fitted:
    steps: tuple[Estimator, ...]  # that prepare the rows
    last: Estimator
    svms: tuple[Estimator, ...]  # one, or one for each class
    threshold: float

    @property
    def task(self) -> Task:
        if is_classifier(self.last):
            return "classification"
        return "regression" if is_regressor(self.last) else "outliers"

    def prepared(self, X: Any) -> Matrix:
        for step in self.steps:
            X = step.transform(X)
        return validate_data(self.last, X, accept_sparse="csr", dtype=np.float64, reset=False)

    def values(self, Z: Matrix) -> Floats:
        """f(x) by machine, positive for a pair's second class."""
        return np.hstack([values_of(each, Z) for each in self.svms])

    def class_scores(self, f: Floats) -> Floats:
        """The highest wins. Unless told to break ties, a tied vote goes to the first class."""
        if len(self.svms) > 1 or not is_one_vs_one(self.last):
            return f
        scores = svm.vote(f, n := len(self.last.classes_))
        return scores if self.last.break_ties else scores.round() - np.arange(n) / (2 * n)


def unwrapped(model: Estimator) -> Fitted:
    steps: list[Estimator] = []
    threshold = 0.0
    while not isinstance(model, (*SVMS, OneVsRestClassifier)):
        if isinstance(model, Pipeline):
            # A step without `transform` is "passthrough", or resamples the training rows only.
            steps += [step for _, step in model.steps[:-1] if hasattr(step, "transform")]
            model = model.steps[-1][1]
        elif isinstance(model, FrozenEstimator):
            model = model.estimator
        elif _cuts_f(model):
            threshold = 0.0 if model.threshold == "auto" else float(model.threshold)
            model = getattr(model, "estimator_", model.estimator)
        elif hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        else:
            raise _no_svm(model)
    check_is_fitted(model)
    inner = model.estimators_ if isinstance(model, OneVsRestClassifier) else [model]
    if not isinstance(inner[0], SVMS):
        raise _no_svm(inner[0])
    return Fitted(tuple(steps), model, tuple(map(_on_arrays, inner)), threshold)


def is_one_vs_one(model: Estimator) -> bool:
    return hasattr(model, "decision_function_shape") and len(model.classes_) > 2


def values_of(model: Estimator, Z: Matrix) -> Floats:
    if hasattr(model, "support_vectors_") and isinstance(model.support_vectors_, np.ndarray):
        Z = dense(Z)  # LIBSVM refuses sparse rows after a dense fit
    f = model.predict(Z) if is_regressor(model) else model.decision_function(Z)
    return np.reshape(-f if is_one_vs_one(model) else f, (Z.shape[0], -1))


def betas_of(model: Estimator) -> Floats:
    """β by machine and support vector, with the sign of `values_of`."""
    packed = dense(model.dual_coef_)
    if not is_one_vs_one(model):
        return packed
    # LIBSVM's layout: a vector has one β for each class other than its own.
    own = np.repeat(np.arange(len(model.classes_)), model.n_support_)
    pairs = combinations(range(len(model.classes_)), 2)
    return np.array([-(packed[j - 1] * (own == i) + packed[i] * (own == j)) for i, j in pairs])


def _cuts_f(model: Estimator) -> bool:
    is_cut = isinstance(model, FixedThresholdClassifier)
    return is_cut and model.response_method == "decision_function" and model.pos_label is None


def _on_arrays(model: Estimator) -> Estimator:
    """A copy that takes rows without column names and reports every pair's f."""
    model = copy(model)
    model.__dict__.pop("feature_names_in_", None)
    if hasattr(model, "decision_function_shape"):
        model.decision_function_shape = "ovo"
    return model


def _no_svm(model: Estimator) -> TypeError:
    return TypeError(
        f"plot needs a fitted SVM, and this is a {type(model).__name__}. Give it one of "
        f"{', '.join(KINDS)}: bare, at the end of a pipeline, or in a finished search."
    )
