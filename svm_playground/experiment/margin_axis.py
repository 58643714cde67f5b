"""The margin view's second axis: the direction in which rows differ most, at right angles to w.

With u = (f − b)/‖w‖, the matrix K − uuᵀ is the kernel of the rows once the direction of w is
removed. Its first eigenvector, after centring, gives a unit vector of the kernel's feature space.
Any row is placed along that vector through its kernel values with the rows that defined it.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import eigsh

from svm_playground.experiment.arrays import Floats, Matrix
from svm_playground.experiment.split import dense

Heights = Callable[[Matrix, Floats], Floats]  # of some rows, given their features and their f(x)
Kernel = Callable[[Matrix, Matrix], Floats]

NOTHING_LEFT = 1e-7  # of the rows' variance: less than this is the rounding error of f


def in_feature_space(kernel: Kernel, Z: Matrix, f: Floats, norm: float) -> Heights | None:
    """The axis of the rows `Z` under this kernel. `norm` is ‖w‖, which may be 0.

    None if the rows differ along w alone.
    """
    K, per_f = kernel(Z, Z), 1 / norm if norm else 0.0
    if (weights := _main_direction(K, f * per_f)) is None:
        return None
    along_w = float(weights @ f) * per_f**2
    centre = float(np.mean(K @ weights - along_w * f))
    return lambda rows, f: weights @ kernel(Z, rows) - along_w * f - centre


def among_features(Z: Matrix, w: Floats) -> Heights | None:
    """The same for the linear kernel, whose axis is a plain vector of the features."""
    unit = w / (np.linalg.norm(w) or 1.0)
    # Without centring, a column of timestamps would leave no digits for the others.
    near = Z - Z.mean(axis=0) if isinstance(Z, np.ndarray) else Z
    along = near @ unit
    if (weights := _main_direction(dense(near @ near.T), along)) is None:
        return None
    direction = near.T @ weights - (weights @ along) * unit
    centre = float(np.mean(Z @ direction))
    return lambda rows, f: np.asarray(rows @ direction - centre)


def _main_direction(K: Floats, u: Floats) -> Floats | None:
    """The weights a for which Σ aₖ(φ(xₖ) − uₖ·w/‖w‖) is the first principal axis, of length 1."""
    means, u = K.mean(axis=0), u - u.mean()
    rest = K - means
    rest -= (means - means.mean())[:, None]
    variance = float(np.trace(rest))
    rest -= np.outer(u, u)
    noise = NOTHING_LEFT * variance + 1e-13 * abs(float(np.trace(K)))
    if len(K) < 2 or not np.trace(rest) > noise:
        return None
    start = np.random.default_rng(0).normal(size=len(K))
    [value], vectors = eigsh(rest, k=1, which="LA", v0=start, tol=1e-6)
    vector = vectors[:, 0] - vectors.mean()
    return np.asarray(vector / math.sqrt(value)) if value > noise else None
