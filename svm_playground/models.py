"""The table of models. To add one, add its entry to `MODELS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import svm
from svm_playground.tables import Task

DEFAULT = "c"


@dataclass(frozen=True)
class Parameters:
    """What a model is built from: the settings, resolved for some training rows."""

    C: float
    epsilon: float
    nu: float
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
    parameters: tuple[str, ...]  # the settings that it uses; its estimator calls the numbers so too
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


def _nu_svc(given: Parameters) -> Any:
    model = svm.NuSVC(nu=given.nu, **given.solver)
    return OneVsRestClassifier(model) if given.one_vs_rest else model


def _nu_svr(given: Parameters) -> Any:
    return svm.NuSVR(C=given.C * given.target_scale, nu=given.nu, **given.solver)


def _one_class(given: Parameters) -> Any:
    return svm.OneClassSVM(nu=given.nu, **given.solver)


def _logistic(given: Parameters) -> Any:
    return LogisticRegression(C=given.C, class_weight=given.class_weight, max_iter=1000)


# fmt: off
MODELS = (
    Model("c", "classification", "SVC", ("kernel", "C", "hard", "balanced", "strategy"), _svc),
    Model("c", "regression", "SVR", ("kernel", "C", "epsilon"), _svr),
    Model("nu", "classification", "ν-SVC", ("kernel", "nu", "strategy"), _nu_svc),
    Model("nu", "regression", "ν-SVR", ("kernel", "C", "nu"), _nu_svr),
    Model("one-class", "outliers", "one-class SVM", ("kernel", "nu"), _one_class),
    Model("logistic", "classification", "Logistic regression", ("C", "balanced"), _logistic,
          in_compare=True),
)
# fmt: on


def model_for(key: str, task: Task) -> Model:
    """The model of that key, or the task's first if it cannot do this task."""
    offered = {model.key: model for model in MODELS if model.task == task}
    return offered.get(key) or next(iter(offered.values()))
