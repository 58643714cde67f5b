"""The table of models. To add one, add its entry to `MODELS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC, LinearSVR

import svm
from svm_playground.tables import Task

DEFAULT = "c"


@dataclass(frozen=True)
class Parameters:
    """What a model is built from: the settings, resolved for some training rows."""

    C: float
    epsilon: float
    class_weight: dict[str, float] | str | None
    one_vs_rest: bool
    target_scale: float
    solver: dict[str, Any]  # the kernel, tolerance and limits, which every `svm` estimator takes


@dataclass(frozen=True)
class Model:
    """One of `svm`'s estimators, or one of scikit-learn's linear models."""

    key: str  # the value of the setting `model`; each task has its own entry under it
    task: Task
    title: str
    parameters: tuple[str, ...]  # the settings that it uses
    build: Callable[[Parameters], Any]
    in_compare: bool = False  # whether Compare offers it beside the kernels

    @property
    def has_kernel(self) -> bool:
        """Only a model with a kernel has alphas and support vectors."""
        return "kernel" in self.parameters


def _svc(given: Parameters) -> Any:
    model = svm.SVC(C=given.C, class_weight=given.class_weight, **given.solver)
    return OneVsRestClassifier(model) if given.one_vs_rest else model


def _svr(given: Parameters) -> Any:
    return svm.SVR(C=given.C * given.target_scale, epsilon=given.epsilon, **given.solver)


def _linear_svc(given: Parameters) -> Any:
    return LinearSVC(C=given.C, class_weight=given.class_weight, dual=False)


def _linear_svr(given: Parameters) -> Any:
    # The squared losses are the ones that LIBLINEAR can solve in the primal, which is quick.
    loss = "squared_epsilon_insensitive"
    return LinearSVR(C=given.C, epsilon=given.epsilon, loss=loss, dual=False)


def _logistic(given: Parameters) -> Any:
    return LogisticRegression(C=given.C, class_weight=given.class_weight, max_iter=1000)


# fmt: off
MODELS = (
    Model("c", "classification", "SVC", ("kernel", "C", "hard", "balanced", "strategy"), _svc),
    Model("c", "regression", "SVR", ("kernel", "C", "epsilon"), _svr),
    Model("liblinear", "classification", "scikit-learn's LinearSVC", ("C", "balanced"),
          _linear_svc),
    Model("liblinear", "regression", "scikit-learn's LinearSVR", ("C", "epsilon"), _linear_svr),
    Model("logistic", "classification", "Logistic regression", ("C", "balanced"), _logistic,
          in_compare=True),
)
# fmt: on


def model_for(key: str, task: Task) -> Model:
    """The model of that key, or the default one if it cannot do this task."""
    offered = {model.key: model for model in MODELS if model.task == task}
    return offered.get(key, offered[DEFAULT])
