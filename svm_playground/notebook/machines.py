"""The machines of a model that was fitted elsewhere, on rows that it may never have seen."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

import svm
from svm_playground.experiment import MachineFacts
from svm_playground.experiment.arrays import Estimator, Floats, Ints, Labels, Matrix
from svm_playground.experiment.split import dense
from svm_playground.notebook.fitted import Fitted, betas_of, is_one_vs_one, values_of
from svm_playground.tables import ODD, USUAL
from svm_playground.tables.labels import label_text

SAME_ROW = 1e-6  # of a row's size: preparing it twice need not give the same bits
KKT_SLACK = 10  # tolerances past its margin at which a support vector must be a bound one


@dataclass(frozen=True, eq=False)
class Description:
    """What the figures read of an estimator."""

    kernel: str
    gamma_: float
    degree: int
    coef0: float
    tol: float
    classes_: Labels
    coef_: Floats | None
    training_scores_: Floats
    is_one_class: bool
    has_alphas: bool
    machines_: tuple[()] = ()


class GivenMachine(MachineFacts):
    @property
    def margin(self) -> float:
        return float(not self.estimator.is_one_class)

    @property
    def alpha(self) -> Floats:
        return super().alpha if self.estimator.has_alphas else np.full(len(self.rows), np.nan)

    @property
    def slack(self) -> Floats:
        """A row that the fit never saw can be past its margin with α = 0."""
        return np.where(self.excess > KKT_SLACK * self.estimator.tol, self.excess, super().slack)

    @property
    def is_flat(self) -> bool:
        return len(self.rows) > 1 and super().is_flat

    @property
    def is_inner_product(self) -> bool:
        return self.estimator.kernel in svm.KERNELS and super().is_inner_product


def described(fitted: Fitted, f: Floats) -> Description:
    first = fitted.svms[0]
    kernel = getattr(first, "kernel", "linear")
    w = np.vstack([dense(each.coef_) for each in fitted.svms]) if kernel == "linear" else None
    labels = np.asarray(getattr(fitted.last, "classes_", ())).tolist()
    return Description(
        kernel=kernel if kernel in svm.KERNELS else "custom",
        gamma_=getattr(first, "gamma_", getattr(first, "_gamma", 0.0)),
        degree=getattr(first, "degree", 0),
        coef0=getattr(first, "coef0", 0.0),
        tol=first.tol,
        classes_=np.array([label_text(label) for label in labels], object),
        coef_=w,
        training_scores_=f[:, 0],
        is_one_class=fitted.task == "outliers",
        has_alphas=hasattr(first, "dual_coef_"),
    )


def machines_from(
    fitted: Fitted, model: Description, Z: Matrix, y: Labels, f: Floats
) -> tuple[MachineFacts, ...]:
    machines: list[MachineFacts] = []
    sides = _sides(fitted, model.classes_, f.shape[1])
    for each in fitted.svms:
        count = f.shape[1] // len(fitted.svms)
        betas, norms, found = np.zeros((count, 0)), np.zeros(count), np.arange(0)
        if model.has_alphas:
            betas, found = betas_of(each), _rows_of_vectors(each, Z)
            norms = _squared_norms(each, betas) if model.kernel != "custom" else norms
        for beta, norm in zip(betas, norms, strict=True):
            negative, positive = sides[len(machines)]
            rows = np.flatnonzero((y == negative) | (y == positive) | (negative is None))
            target = y[rows] if positive is None else np.where(y[rows] == positive, 1.0, -1.0)
            of_row = np.zeros(len(y))
            of_row[found[found >= 0]] = beta[found >= 0]
            own = of_row[rows] if positive is None else of_row[rows] * (of_row[rows] * target > 0)
            solved = _solved(each, fitted, rows, own, target, f[rows, len(machines)], norm)
            machines.append(GivenMachine(solved, model, negative, positive, target, 1.0))
    return tuple(machines)


def _sides(fitted: Fitted, classes: Labels, count: int) -> list[tuple[str | None, str | None]]:
    if fitted.task != "classification":
        return [(None, None) if fitted.task == "regression" else (ODD, USUAL)]
    if count == 1 or is_one_vs_one(fitted.last):
        return list(combinations(classes, 2))
    return [(None, label) for label in classes]


def _rows_of_vectors(model: Estimator, Z: Matrix) -> Ints:
    """Each support vector's row of `Z`, or −1 if it has none."""
    vectors, rows = model.support_vectors_, np.asarray(model.support_, np.intp)
    is_training_size = model.shape_fit_[0] == Z.shape[0]
    if not vectors.shape[0]:  # a precomputed or custom kernel keeps none, so trust the size
        return rows if is_training_size else np.full(len(rows), -1)

    def matches(rows: Ints) -> Labels:
        apart, size = (np.ravel(abs(m).sum(axis=1)) for m in (Z[rows] - vectors, vectors))
        return np.asarray(apart <= SAME_ROW * size + 1e-12)

    if is_training_size and matches(rows).all():
        return rows
    rows = pairwise_distances_argmin(vectors, Z)
    return np.where(matches(rows), rows, -1)


def _squared_norms(model: Estimator, betas: Floats) -> Floats:
    """‖w‖² = Σ β (f − b) over the support vectors."""
    if not betas.shape[1]:
        return np.zeros(len(betas))
    b = -model.intercept_ if is_one_vs_one(model) else model.intercept_
    return np.asarray(np.sum(betas * (values_of(model, model.support_vectors_) - b).T, axis=1))


def _solved(
    model: Estimator, fitted: Fitted, rows: Ints, beta: Floats, y: Floats, f: Floats, norm: float
) -> svm.Machine:
    """scikit-learn keeps neither sample weights nor ν's bound and ε, so KKT has to tell them."""
    size, epsilon = np.abs(beta), getattr(model, "epsilon_", getattr(model, "epsilon", 0.0))
    if fitted.task == "regression":
        if hasattr(model, "nu") and not hasattr(model, "epsilon_"):
            epsilon = float(np.abs(y - f)[size > 0].min()) if size.any() else 0.0
        excess = np.abs(y - f) - epsilon
    else:
        excess = (fitted.task == "classification") - y * f
    is_nu_svc = fitted.task == "classification" and hasattr(model, "nu")
    tol = model.tol * (max(1.0, size.max(initial=0)) if is_nu_svc else 1.0)
    limits = size[(size > 0) & (excess > KKT_SLACK * tol)]
    if not is_nu_svc:
        C = 1.0 if fitted.task == "outliers" else model.C
        weights = getattr(model, "class_weight_", None) if fitted.task == "classification" else None
        limits = np.append(limits, C * (1.0 if weights is None else weights))
    return svm.Machine(
        classes=None,
        rows=rows,
        beta=beta,
        bound=np.where(np.isin(size, limits), size, math.inf),
        values=f,
        intercept=math.nan,
        norm_squared=norm,
        primal=math.nan,
        dual=math.nan,
        iterations=0,
        converged=True,
        stop_reason="",
        out_of_time=False,
        epsilon=epsilon,
    )
