"""The estimator that some settings describe, and one way to read f(x) from any of them."""

import math
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC, LinearSVR

import svm
from svm_playground.experiment.arrays import Estimator, Floats, Ints, Labels, Matrix
from svm_playground.experiment.split import Split, dense
from svm_playground.jobs import CACHE_MB
from svm_playground.settings import KERNEL_TITLES, Settings

LOGISTIC = "logistic"  # stands in for a kernel where models are compared
TOY_TOL = 1e-5  # small problems can afford figures that are right to every digit shown
TOL = 1e-3


def gamma_of(settings: Settings, split: Split) -> float:
    if not isinstance(settings.gamma, str):
        return settings.gamma
    return svm.resolve_gamma(settings.gamma, split.reference.Z)


def epsilon_of(settings: Settings, split: Split) -> float:
    """ε in the target's own units. Left alone, it is a tenth of the target's spread."""
    if not isinstance(settings.epsilon, str):
        return settings.epsilon
    return float(f"{0.1 * np.std(split.reference.data.y):.3g}")


def svm_of(settings: Settings, split: Split, time_limit: float | None = None) -> Estimator:
    """The unfitted `SVC` or `SVR`.

    Standardising a target of spread s is the same problem as leaving it be and multiplying C and
    `tol` by s. That way the model predicts in the data's own units, with nothing to convert back.
    """
    scale = split.target_scale
    shared: dict[str, Any] = {
        "kernel": settings.kernel,
        "gamma": gamma_of(settings, split) if settings.is_edited else settings.gamma,
        "degree": settings.degree,
        "coef0": settings.coef0,
        "tol": (TOY_TOL if settings.is_toy else TOL) * scale,
        "cache_size": CACHE_MB,
        "time_limit": time_limit,
    }
    if split.is_regression:
        return svm.SVR(C=settings.C * scale, epsilon=epsilon_of(settings, split), **shared)
    C = math.inf if settings.hard else settings.C
    return svm.SVC(C=C, class_weight=_class_weight(settings, split), **shared)


def estimator_of(settings: Settings, split: Split, time_limit: float | None = None) -> Estimator:
    weights = "balanced" if settings.balanced else None  # scikit-learn's models work out their own
    if settings.kernel == LOGISTIC:
        return LogisticRegression(C=settings.C, class_weight=weights, max_iter=1000)
    if settings.large == "linear" and split.is_regression:
        # The squared losses are the ones that liblinear can solve in the primal, which is quick.
        return LinearSVR(
            C=settings.C,
            epsilon=epsilon_of(settings, split),
            loss="squared_epsilon_insensitive",
            dual=False,
        )
    if settings.large == "linear":
        return LinearSVC(C=settings.C, class_weight=weights, dual=False)
    model = svm_of(settings, split, time_limit)
    if settings.strategy == "ovr" and len(split.classes) > 2:
        return OneVsRestClassifier(model.set_params(class_weight=weights))
    return model


def title_of(model: Estimator) -> str:
    if isinstance(model, LogisticRegression):
        return "Logistic regression"
    if not (inner := svms_in(model)):
        return f"scikit-learn's {type(model).__name__}"
    return KERNEL_TITLES[inner[0].kernel]


def svms_in(model: Estimator) -> list[Estimator]:
    """Our fitted SVMs inside `model`; none if it is one of scikit-learn's linear models."""
    if isinstance(model, OneVsRestClassifier):
        return list(model.estimators_)
    return [model] if isinstance(model, svm.SVC | svm.SVR) else []


def values(model: Estimator, Z: Matrix) -> Floats:
    """f(x), one column for each of the model's two-class (or regression) machines."""
    if inner := svms_in(model):
        return np.hstack([each.machine_values(Z) for each in inner])
    return np.asarray(Z @ np.atleast_2d(model.coef_).T + model.intercept_)


def mesh(model: Estimator, xs: Floats, ys: Floats, origin: Floats, axes: Floats) -> Floats:
    """`values` at origin + x·axes[0] + y·axes[1], shaped (len(ys), len(xs), machines)."""
    if inner := svms_in(model):
        grids = [svm.machine_grid(each, xs, ys, origin=origin, axes=axes) for each in inner]
        return np.concatenate(grids, axis=2)
    across, up = axes @ np.atleast_2d(model.coef_).T
    return np.asarray(values(model, origin[None]) + xs[:, None] * across + ys[:, None, None] * up)


def class_scores(model: Estimator, f: Floats) -> Floats:
    """From `values` to one score for each class; the highest wins."""
    if f.shape[-1] == 1:
        return np.concatenate([-f, f], axis=-1)
    return svm.vote(f, len(model.classes_)) if isinstance(model, svm.SVC) else f


def predictions(model: Estimator, f: Floats) -> Labels:
    if not hasattr(model, "classes_"):
        return f[..., 0]
    winners: Ints = class_scores(model, f).argmax(axis=-1)
    return np.asarray(model.classes_[winners])


def weights_of(model: Estimator) -> Floats | None:
    """w, one row for each machine, if the model is linear."""
    inner = svms_in(model)
    if inner and inner[0].kernel != "linear":
        return None
    rows = [each.coef_ for each in inner or [model]]
    w = np.vstack([dense(each) for each in rows])
    # scikit-learn's one-vs-one rows favour the first class of a pair; ours favour the second.
    return -w if isinstance(model, svm.SVC) and len(w) > 1 else w


def _class_weight(settings: Settings, split: Split) -> dict[str, float] | str | None:
    if not settings.balanced or split.is_regression:
        return None
    if not settings.is_edited:
        return "balanced"
    labels, sizes = np.unique(split.reference.data.y, return_counts=True)
    frozen = dict(zip(labels, sizes.sum() / (len(labels) * sizes), strict=True))
    return {label: frozen.get(label, 1.0) for label in np.unique(split.train.data.y)}
