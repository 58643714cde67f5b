"""A model's values on a mesh of points in a plane."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from svm.arrays import Floats, Matrix, is_sparse
from svm.base import BaseSVM
from svm.expansion import Expansion
from svm.runner import Runner


def decision_grid(model: BaseSVM, xs: Any, ys: Any, origin: Any = None, axes: Any = None) -> Floats:
    """What `decision_function`, or `predict` for regression, gives on the mesh of `machine_grid`.

    The shape is (len(ys), len(xs)), with one more axis when there are over two classes.
    """
    return model._decision(machine_grid(model, xs, ys, origin, axes))


def machine_grid(model: BaseSVM, xs: Any, ys: Any, origin: Any = None, axes: Any = None) -> Floats:
    """f of every machine at origin + x·axes[0] + y·axes[1]; shape (len(ys), len(xs), machines).

    By default the origin is zero and the axes are the first two features.
    """
    check_is_fitted(model)
    if model.kernel == "precomputed" or callable(model.kernel):
        raise ValueError("A mesh needs a built-in kernel, not a precomputed or custom one.")
    width = model.n_features_in_
    xs, ys = np.asarray(xs, dtype=np.float64), np.asarray(ys, dtype=np.float64)
    origin = np.zeros(width) if origin is None else np.asarray(origin, dtype=np.float64)
    axes = np.eye(2, width) if axes is None else np.asarray(axes, dtype=np.float64)
    if xs.ndim != 1 or ys.ndim != 1 or origin.shape != (width,) or axes.shape != (2, width):
        raise ValueError(
            f"xs and ys must be flat, origin of shape ({width},) and axes of shape (2, {width})."
        )
    expansion = model._expansion
    if expansion.w is not None:
        along = axes @ expansion.w.T
        level = expansion.w @ origin + expansion.intercepts
        return np.asarray((ys[:, None] * along[1] + level)[:, None] + xs[:, None] * along[0])

    # Kernel values with points of the plane depend on only three numbers for each support vector.
    if expansion.formula.uses_distance:
        basis, steps = _orthonormal(axes)
        vectors = _plane_coordinates(expansion.vectors, origin, basis)
        if expansion.kernel == "rbf" and abs(steps[1, 0]) <= 1e-14 * abs(steps[1, 1]):
            return _separable(expansion, vectors, xs * steps[0, 0], ys * steps[1, 1])
        steps, third = np.pad(steps, ((0, 0), (0, 1))), np.zeros(3)
    else:
        vectors = expansion.vectors @ np.vstack([axes, origin]).T
        steps, third = np.eye(2, 3), np.array([0.0, 0.0, 1.0])
    points = (ys[:, None] * steps[1] + third)[:, None] + xs[:, None] * steps[0]
    values = replace(expansion, vectors=vectors).values(points.reshape(-1, 3), Runner(model.n_jobs))
    return values.reshape(len(ys), len(xs), len(expansion.intercepts))


def _orthonormal(axes: Floats) -> tuple[Floats, Floats]:
    """Gram–Schmidt: axes = steps @ basis. An axis that adds no direction gives a row of zeros."""
    basis, steps = np.zeros_like(axes), np.zeros((2, 2))
    for k, axis in enumerate(axes):
        for _ in range(2):  # the second pass removes what rounding left of the first
            steps[k] += basis @ (axis - steps[k] @ basis)
        rest = axis - steps[k] @ basis
        length = np.linalg.norm(rest)
        if length > 1e-14 * np.linalg.norm(axis):
            steps[k, k], basis[k] = length, rest / length
    return basis, steps


def _plane_coordinates(vectors: Matrix, origin: Floats, basis: Floats) -> Floats:
    """Each vector's two coordinates in the plane, and its distance from it."""
    if is_sparse(vectors):
        inside = vectors @ basis.T - basis @ origin
        squared = vectors.multiply(vectors).sum(axis=1) - 2 * (vectors @ origin) + origin @ origin
        away = np.sqrt(np.maximum(squared - np.square(inside).sum(axis=1), 0))
    else:
        inside = (vectors - origin) @ basis.T
        away = np.linalg.norm(vectors - origin - inside @ basis, axis=1)
    return np.column_stack([inside, away])


def _separable(expansion: Expansion, vectors: Floats, xs: Floats, ys: Floats) -> Floats:
    """exp(−γ(Δx² + Δy² + r²)) is a product of three factors, so the sum is a matrix product."""

    def gaussian(offsets: Floats) -> Floats:
        return np.exp(np.maximum(-expansion.gamma * offsets * offsets, -200))  # subnormals are slow

    out = np.empty((len(expansion.intercepts), len(ys), len(xs)))
    out[:] = expansion.intercepts[:, None, None]
    for group in expansion.groups:
        x, y, away = vectors[group.vectors].T
        across, down = gaussian(x[:, None] - xs), gaussian(ys[:, None] - y)
        for machine, beta in zip(group.machines, group.beta * gaussian(away), strict=True):
            out[machine] += (down * beta) @ across
    return np.moveaxis(out, 0, -1)
