"""Checks of parameters and data, with messages that name the cause and the fix."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_array

from svm.arrays import Floats, Indices, Matrix, is_sparse, row_count
from svm.compiled.kernels import KERNELS


def _number(value: Any) -> bool:
    return isinstance(value, float | int | Real) and math.isfinite(value)


def _whole(value: Any) -> bool:
    return isinstance(value, int | Integral)


def _among(*choices: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and value in choices


_POSITIVE = "a number above 0", lambda value: _number(value) and value > 0
_SWITCH = "True or False", lambda value: isinstance(value, bool | np.bool_)
_RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "C": (
        "a number above 0 (inf for a hard margin)",
        lambda v: v == math.inf or (_number(v) and v > 0),
    ),
    "kernel": (
        f"one of {', '.join(KERNELS)} or precomputed",
        lambda v: _among(*KERNELS, "precomputed")(v) or callable(v),
    ),
    "gamma": (
        "'scale', 'auto' or a number that is 0 or more",
        lambda v: _among("scale", "auto")(v) or (_number(v) and v >= 0),
    ),
    "degree": ("a whole number that is 0 or more", lambda v: _whole(v) and 0 <= v < 2**31),
    "coef0": ("a finite number", _number),
    "epsilon": ("a number that is 0 or more", lambda v: _number(v) and v >= 0),
    "nu": ("a number above 0 and at most 1", lambda v: _number(v) and 0 < v <= 1),
    "tol": _POSITIVE,
    "cache_size": _POSITIVE,
    "shrinking": _SWITCH,
    "break_ties": _SWITCH,
    "max_iter": ("a whole number, or -1 for no limit", lambda v: _whole(v) and v >= -1),
    "time_limit": (
        "a number of seconds, or None for no limit",
        lambda v: v is None or v == math.inf or (_number(v) and v >= 0),
    ),
    "n_jobs": (
        "a number of threads, or None for every core",
        lambda v: v is None or (_whole(v) and v != 0),
    ),
    "class_weight": (
        "None, 'balanced' or a dict from class to weight",
        lambda v: v is None or isinstance(v, dict) or _among("balanced")(v),
    ),
    "decision_function_shape": ("'ovr' or 'ovo'", _among("ovr", "ovo")),
}


def check_parameters(parameters: Mapping[str, Any]) -> None:
    for name, (wanted, holds) in _RULES.items():
        if name in parameters and not holds(parameters[name]):
            raise ValueError(f"{name} must be {wanted}, not {parameters[name]!r}.")


def can_warm_start(kernel: Any, coef0: float) -> bool:
    """Does every start lead to the model of a fresh fit?

    Only a kernel known to be positive semi-definite promises that. Others have many KKT points.
    """
    return (
        isinstance(kernel, str) and kernel in KERNELS and KERNELS[kernel].positive_definite(coef0)
    )


def is_clean(array: Any, like: Floats | None = None) -> bool:
    """Is this already a finite float64 table or, given `like`, a column of numbers for one?

    Such input can skip scikit-learn's validation, which takes longer than a small fit.
    """
    if type(array) is not np.ndarray or array.size == 0:
        return False
    if like is None:
        shaped = array.ndim == 2 and array.dtype == np.float64
    else:
        shaped = array.shape == like.shape[:1] and array.dtype.kind in "biuf"
    return shaped and bool(np.isfinite(array).all())


def is_table(X: Any) -> bool:
    """Is this a table of numbers? A kernel function may take other things, such as strings."""
    try:
        array = X if is_sparse(X) else np.asarray(X)
    except ValueError:  # rows of different lengths
        return False
    return bool(array.ndim == 2 and array.dtype.kind in "biuf")


def call_kernel(kernel: Callable[[Any, Any], Any], A: Any, B: Any) -> Floats:
    """The user's function of two sets of rows, as a checked dense matrix."""
    K, shape = kernel(A, B), (row_count(A), row_count(B))
    K = np.asarray(K.toarray() if is_sparse(K) else K, dtype=np.float64)
    if K.shape != shape:
        raise ValueError(
            f"The kernel function must return one value for each pair of rows, of shape {shape}, "
            f"but returned shape {K.shape}."
        )
    if not np.isfinite(K).all():
        raise ValueError("The kernel function returned missing or infinite values.")
    return K


def check_weights(sample_weight: Any, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    if isinstance(sample_weight, Real):
        sample_weight = np.full(count, sample_weight)
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (count,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}; give one for each of {count} rows."
        )
    if weights.min() < 0:
        raise ValueError("sample_weight has negative values. Use 0 to leave a row out.")
    if not weights.any():
        raise ValueError("Every sample weight is zero. Give some rows a weight above zero.")
    return weights


def check_class_weight(class_weight: Any, classes: Floats, labels: Indices) -> Floats:
    """One weight for each class. `labels` gives each row's index into `classes`."""
    if class_weight is None:
        return np.ones(len(classes))
    if class_weight == "balanced":
        return np.asarray(len(labels) / (len(classes) * np.bincount(labels)))
    names = classes.tolist()
    missing = [name for name in names if name not in class_weight]
    # A fold of cross-validation may lack a class, but a name both missing and unknown is a typo.
    if missing and (unknown := [name for name in class_weight if name not in names]):
        raise ValueError(
            f"class_weight names {unknown}, which are not classes, and leaves out {missing}. "
            "Write the labels as they are in y."
        )
    weights = [class_weight.get(name, 1.0) for name in names]
    if not all(_number(weight) and weight >= 0 for weight in weights):
        raise ValueError("class_weight must hold finite numbers that are 0 or more.")
    return np.array(weights, dtype=np.float64)


def check_gram(K: Any) -> Floats:
    """A kernel matrix that the user has computed. Symmetry is tested on a sample of rows."""
    if is_sparse(K):
        raise ValueError("A precomputed kernel cannot be sparse. Pass K.toarray().")
    if np.ndim(K) != 2 or len(K) != np.shape(K)[1]:
        raise ValueError(
            f"A precomputed kernel must be a square matrix, not of shape {np.shape(K)}. "
            "Pass the kernel of the training rows with themselves."
        )
    matrix, step = np.asarray(K, dtype=np.float64), 1 + len(K) // 32
    rows = matrix[::step]
    if not np.abs(rows - matrix[:, ::step].T).max() <= 1e-4 * np.abs(rows).max():
        raise ValueError("The kernel matrix is not symmetric. Use (K + K.T) / 2.")
    return matrix


def target_scale(y: Floats, weights: Floats | None = None) -> float:
    """What standardising divides a target by: its standard deviation, or 1 if it is constant."""
    variance = np.average(np.square(y - np.average(y, weights=weights)), weights=weights)
    return math.sqrt(variance) if variance and np.ptp(y) else 1.0


def resolve_gamma(gamma: float | str, X: Matrix) -> float:
    """The number that `gamma` stands for on this data."""
    if not isinstance(gamma, str):
        return float(gamma)
    if gamma == "auto":
        return float(1 / X.shape[1])
    size = X.shape[0] * X.shape[1]
    values = X.data if is_sparse(X) else X.ravel()
    with np.errstate(over="ignore", invalid="ignore"):
        mean = values.sum() / size
        parts = (values[at : at + 2**15] - mean for at in range(0, len(values), 2**15))
        squares = sum(np.einsum("i,i", part, part) for part in parts)  # without a copy of X
        variance = (squares + (size - len(values)) * mean**2) / size
        if not np.isfinite(variance):
            raise ValueError("The features are too large to compute with. Scale them.")
    # Equal values can leave a variance, made of the mean's rounding error.
    constant = variance == 0 or (math.sqrt(variance) < 1e-12 * abs(mean) and np.ptp(values) == 0)
    return 1.0 if constant else float(1 / (X.shape[1] * variance))
