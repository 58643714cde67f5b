"""Figures that LIBSVM gives, or that can be checked by hand."""

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, scale

from svm import SVC, SVR


def free_and_bound(model):
    (machine,) = model.machines_
    bound = np.count_nonzero(np.abs(machine.beta) == machine.bound)
    return len(model.support_) - bound, bound


@pytest.mark.parametrize("tol", [1e-3, 1e-9])
@pytest.mark.parametrize(
    ("kernel", "C", "gamma", "accuracy", "counts"),
    [
        ("linear", 1, 1, 0.845, (3, 63)),
        ("rbf", 10, 0.01, 0.845, (3, 70)),
        ("rbf", 10, 0.1, 0.92, (5, 56)),
        ("rbf", 10, 1, 0.995, (13, 8)),
        ("rbf", 10, 100, 1.0, (188, 0)),
    ],
)
def test_two_moons(moons, tol, kernel, C, gamma, accuracy, counts):
    model = SVC(kernel=kernel, C=C, gamma=gamma, tol=tol).fit(*moons)
    assert model.score(*moons) == pytest.approx(accuracy)
    assert free_and_bound(model) == counts


def test_linear_margin_on_moons(moons):
    model = SVC(kernel="linear").fit(*moons)
    assert 2 / np.linalg.norm(model.coef_) == pytest.approx(1.428, abs=5e-4)
    assert model.machines_[0].norm_squared == pytest.approx((model.coef_**2).sum())


@pytest.mark.parametrize(
    ("epsilon", "mse", "counts"),
    [(0.05, 0.1914, (4, 87)), (0.1, 0.1939, (4, 78)), (0.5, 0.1971, (4, 21)), (1, 0.2082, (4, 0))],
)
def test_epsilon_tube(epsilon, mse, counts):
    random = np.random.RandomState(42)
    x = random.rand(100, 1) * 6 - 3
    y = (0.5 * x**2 + x + 2 + random.randn(100, 1) * 0.5).ravel()
    model = SVR(C=100, gamma=0.1, epsilon=epsilon).fit(scale(x), y)
    assert np.mean((model.predict(scale(x)) - y) ** 2) == pytest.approx(mse, abs=2e-4)
    assert free_and_bound(model) == counts


def test_four_points():
    model = SVC(kernel="linear", C=1000).fit([[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1])
    assert model.machines_[0].beta == pytest.approx([-0.5, -0.5, 1, 0], abs=1e-5)
    assert model.coef_[0] == pytest.approx([1, -1], abs=1e-5)
    assert model.intercept_[0] == pytest.approx(-1, abs=1e-5)


def test_xor_is_linear_once_lifted():
    X, y = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), [-1, -1, 1, 1]
    assert SVC(kernel="linear", C=10).fit(X, y).score(X, y) == 0.5
    model = SVC(kernel="linear", C=10).fit(np.c_[X, X.prod(axis=1)], y)
    assert model.coef_[0] == pytest.approx([2, 2, -4], abs=2e-3)
    assert model.intercept_[0] == pytest.approx(-1, abs=2e-3)


@pytest.mark.parametrize(
    ("name", "tuned", "accuracies"),
    [
        ("svmguide1", {"C": 2, "gamma": 2}, (0.66925, 0.9615, 0.96875)),
        ("svmguide3.txt", {"C": 128, "gamma": 0.125}, (0.02439, 0.12195, 0.87805)),
    ],
)
def test_table_of_the_practical_guide_by_hsu_chang_and_lin(shared_data, name, tuned, accuracies):
    X, y = load_svmlight_file(shared_data / name)
    if name == "svmguide1":
        X_test, y_test = load_svmlight_file(shared_data / "svmguide1.t")
    else:
        X, y, X_test, y_test = X[:1243], y[:1243], X[1243:], y[1243:]
    models = (
        SVC(gamma="auto"),
        make_pipeline(MinMaxScaler((-1, 1)), SVC(gamma="auto")),
        make_pipeline(MinMaxScaler((-1, 1)), SVC(**tuned)),
    )
    scores = [model.fit(X.toarray(), y).score(X_test.toarray(), y_test) for model in models]
    assert scores == pytest.approx(accuracies, abs=2.6e-4)  # one row of 4,000 is on the boundary
