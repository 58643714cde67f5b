"""The estimator that some settings describe, and one way to read f(x) from any of them."""

import math
from typing import Any

import numpy as np

import svm
from svm_playground.experiment.arrays import Estimator, Floats, Ints, Labels, Matrix
from svm_playground.experiment.split import Split, dense
from svm_playground.jobs import CACHE_MB
from svm_playground.models import Parameters
from svm_playground.settings import Settings
from svm_playground.tables import ODD, USUAL

TOY_TOL = 1e-5  # small problems can afford figures that are right to every digit shown
TOL = 1e-3
ODD_SHARE = 0.05


def gamma_of(settings: Settings, split: Split) -> float:
    if not isinstance(settings.gamma, str):
        return settings.gamma
    return svm.resolve_gamma(settings.gamma, split.reference.Z)


def epsilon_of(settings: Settings, split: Split) -> float:
    """ε in the target's own units. Left alone, it is a tenth of the target's spread."""
    if not isinstance(settings.epsilon, str):
        return settings.epsilon
    return float(f"{0.1 * np.std(split.reference.data.y):.3g}")


def nu_of(settings: Settings, split: Split) -> float:
    """Left alone, ν is small for odd rows, and otherwise a half or what the classes allow."""
    if not isinstance(settings.nu, str):
        return settings.nu
    if split.task == "outliers":
        return ODD_SHARE
    return min(0.5, float(f"{0.9 * largest_nu(settings, split):.2g}"))


def largest_nu(settings: Settings, split: Split) -> float:
    """Above this, some machine has too few rows of its rarer class."""
    y = split.train.data.y
    if split.task != "classification" or len(classes := set(y)) < 2:
        return 1.0
    if settings.strategy == "ovr":
        return min(svm.largest_nu(y == label) for label in classes)
    return svm.largest_nu(y)


def parameters_of(settings: Settings, split: Split, time_limit: float | None = None) -> Parameters:
    """A target of spread s is standardised by multiplying C and `tol` by s.

    That is the same problem, and the model then predicts in the data's own units.
    """
    one_vs_rest = settings.strategy == "ovr" and len(split.classes) > 2
    class_weight: dict[str, float] | str | None = "balanced" if settings.balanced else None
    if class_weight and settings.is_edited and not one_vs_rest:
        class_weight = _frozen_weights(settings, split)
    return Parameters(
        C=math.inf if settings.is_hard(split.task) else settings.C,
        epsilon=epsilon_of(settings, split) if split.is_regression else 0.0,
        nu=nu_of(settings, split) if "nu" in settings.parameters(split.task) else 0.0,
        class_weight=class_weight,
        one_vs_rest=one_vs_rest,
        target_scale=split.target_scale,
        solver={
            "kernel": settings.kernel,
            "gamma": gamma_of(settings, split) if settings.is_edited else settings.gamma,
            "degree": settings.degree,
            "coef0": settings.coef0,
            "tol": (TOY_TOL if settings.is_toy else TOL) * split.target_scale,
            "cache_size": CACHE_MB,
            "time_limit": time_limit,
        },
    )


def estimator_of(settings: Settings, split: Split, time_limit: float | None = None) -> Estimator:
    return settings.model_for(split.task).build(parameters_of(settings, split, time_limit))


def number_of(name: str, settings: Settings, split: Split) -> float:
    """A setting's value, with “scale” and “auto” worked out."""
    resolve = {"gamma": gamma_of, "epsilon": epsilon_of, "nu": nu_of}.get(name)
    return resolve(settings, split) if resolve else getattr(settings, name)


def svms_in(model: Estimator) -> list[Estimator]:
    """Our fitted SVMs inside `model`; none if it is one of scikit-learn's linear models."""
    return [each for each in getattr(model, "estimators_", [model]) if hasattr(each, "machines_")]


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
    return svm.vote(f, len(model.classes_)) if isinstance(model, svm.BaseSVM) else f


def predictions(model: Estimator, f: Floats) -> Labels:
    if isinstance(model, svm.OneClassSVM):
        return np.array([USUAL, ODD], object)[(f[..., 0] < 0).astype(np.intp)]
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
    return -w if isinstance(model, svm.BaseSVM) and len(w) > 1 else w


def balancing(settings: Settings, split: Split) -> dict[str, Any]:
    """The change of settings that balances the classes as they now stand."""
    y = split.train.data.y
    sizes = tuple(float(np.sum(y == label)) for label in split.classes)
    return {"balanced": True} | ({"balanced_for": sizes} if settings.is_edited else {})


def _frozen_weights(settings: Settings, split: Split) -> dict[str, float]:
    """Editing leaves the weights alone, or deleting any point would move the boundary."""
    sizes = settings.balanced_for or [np.sum(split.reference.data.y == c) for c in split.classes]
    counted = {label: n for label, n in zip(split.classes, sizes, strict=False) if n}
    frozen = {label: sum(counted.values()) / (len(counted) * n) for label, n in counted.items()}
    return {label: frozen.get(label, 1.0) for label in np.unique(split.train.data.y)}
