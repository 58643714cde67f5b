"""Kernel values and meshes against their plain definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels

from svm import KERNELS, SVC, SVR, decision_grid, kernel_matrix, machine_grid, vote


@given(
    st.sampled_from(list(KERNELS)),
    st.tuples(st.integers(1, 300), st.integers(1, 40), st.integers(1, 20)),
    st.integers(0, 7),
    st.tuples(st.booleans(), st.booleans()),
)
def test_kernel_matrix_is_scikit_learns(kernel, shape, degree, csr):
    random = np.random.default_rng(shape)
    A, B = (random.standard_normal((count, shape[2])).clip(-0.5) + 0.5 for count in shape[:2])
    settings = {"gamma": 0.3, "degree": degree + 1, "coef0": -0.7}
    expected = pairwise_kernels(A, B, kernel, filter_params=True, **settings)
    A, B = (sparse.csr_matrix(X) if wanted else X for X, wanted in zip((A, B), csr, strict=True))
    assert kernel_matrix(A, B, kernel, **settings) == pytest.approx(expected, rel=1e-11, abs=1e-13)


@pytest.mark.parametrize(("features", "density"), [(30, 1.0), (60, 0.1), (300_000, 1e-4)])
def test_large_and_symmetric_kernel_matrices(features, density):
    A, B = (sparse.random_array((1003, features), density=density, rng=seed) for seed in (0, 1))
    A, B = (X.toarray() if features < 100 else X.tocsr() for X in (A, B))
    for other in A, B:
        expected = pairwise_kernels(A, other, "rbf", gamma=0.1)
        assert np.abs(kernel_matrix(A, other, gamma=0.1) - expected).max() < 1e-13


def test_the_exponential_is_accurate_over_its_range():
    x = np.linspace(0, 15, 20_001)
    values = kernel_matrix([[0.0]], np.r_[x, 1e6, 1e200][:, None])[0]
    assert values[0] == 1
    assert np.abs(values[:-2] / np.exp(-x * x) - 1).max() < 1e-13
    assert ((values[-2:] >= 0) & (values[-2:] < 1e-100)).all()


@given(
    st.sampled_from(list(KERNELS)),
    st.sampled_from(["default", "orthogonal", "skew", "parallel", "line"]),
    st.sampled_from([1, 2, 6]),
    st.sampled_from([0, 2, 4]),
    st.booleans(),
)
def test_a_mesh_has_the_models_own_values(kernel, plane, features, classes, csr):
    random = np.random.default_rng(features + classes)
    X = random.standard_normal((40, features)).clip(0)
    model = (SVC if classes else SVR)(kernel=kernel, coef0=0.5)
    model.fit(sparse.csr_matrix(X) if csr else X, np.arange(40) % (classes or 7))
    origin, (u, v) = random.standard_normal(features), random.standard_normal((2, features))
    axes = {
        "default": np.eye(2, features),
        "orthogonal": np.array([u, v - u * (u @ v) / (u @ u)]),
        "skew": np.array([u, v]),
        "parallel": np.array([u, -2 * u]),
        "line": np.array([u, 0 * u]),
    }[plane]
    place = (np.zeros(features), axes) if plane == "default" else (origin, axes)
    xs, ys = np.linspace(-1, 2, 5), np.linspace(-2, 1, 3)
    points = place[0] + np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2) @ axes
    expected = model.decision_function(points) if classes else model.predict(points)
    grid = decision_grid(model, xs, ys, *(() if plane == "default" else place))
    assert grid.shape == (3, 5, *expected.shape[1:])
    assert grid.reshape(expected.shape) == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_mesh_far_from_the_origin(moons, kernel):
    X, y = moons
    xs = np.linspace(-2, 2, 9)
    near, far = (SVC(kernel=kernel, gamma=1, tol=1e-7).fit(X + shift, y) for shift in (0, 1.7e9))
    expected = machine_grid(near, xs, xs)
    assert machine_grid(far, xs + 1.7e9, xs + 1.7e9) == pytest.approx(expected, abs=1e-4)


def test_a_mesh_of_a_model_without_support_vectors():
    for kernel in KERNELS:
        model = SVR(kernel=kernel, epsilon=5).fit([[0, 0], [1, 1]], [1, 4])
        assert decision_grid(model, [0, 1], [0, 1, 2]).tolist() == [[2.5, 2.5]] * 3


def test_votes_count_wins_and_break_ties_by_size():
    scores = vote(np.array([[1.0, 1.0, 1.0], [3.0, -1.0, 1.0]]), 3)
    assert scores.round().tolist() == [[0, 1, 2], [1, 1, 1]]
    assert scores.argmax(axis=1).tolist() == [2, 1]
