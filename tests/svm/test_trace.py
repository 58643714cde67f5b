"""Each traced step is what the textbook says it is."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

from svm import SVC, model_at, trace


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_steps_follow_the_formulas_and_end_at_the_fit(moons, kernel):
    X, y = moons[0][:60] + 3, 2.0 * moons[1][:60] - 1
    model = SVC(kernel=kernel, C=2, gamma=1, tol=1e-6)
    K = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=1)
    lower, upper, beta, dual = np.minimum(2 * y, 0), np.maximum(2 * y, 0), np.zeros(60), 0
    for step in trace(model, X, y):
        i, j, gradient = step.i, step.j, y - K @ beta
        assert gradient[i] == pytest.approx(gradient[beta < upper].max())
        assert step.violation == pytest.approx(gradient[i] - gradient[beta > lower].min(), abs=1e-9)
        partners = (beta > lower) & (gradient < gradient[i])
        slope, curvature = gradient[i] - gradient, K[i, i] + K.diagonal() - 2 * K[i]
        assert step.gain == pytest.approx((slope[partners] ** 2 / curvature[partners]).max() / 2)
        assert step.unclipped == pytest.approx(slope[j] / curvature[j], abs=1e-9)
        room = min(upper[i] - beta[i], beta[j] - lower[j])
        assert step.clipped == pytest.approx(min(step.unclipped, room))
        assert step.beta == pytest.approx(beta + step.clipped * (np.eye(60)[i] - np.eye(60)[j]))
        assert step.gradient == pytest.approx(y - K @ step.beta)
        assert dual - 1e-12 <= step.dual <= step.primal + 1e-12
        beta, dual = step.beta, step.dual
    (machine,) = model.fit(X, y).machines_
    assert step.remaining < 1e-6
    assert step.intercept == pytest.approx(machine.intercept, abs=1e-4)
    assert beta == pytest.approx(machine.beta, abs=1e-3)


def test_three_classes_are_refused_at_once():
    with pytest.raises(ValueError, match="two classes"):
        trace(SVC(), [[0], [1], [2]], [0, 1, 2])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("X", [[[0], [0], [0], [0]], [[0], [1], [1], [2]]])
def test_a_hard_margin_that_cannot_be_met_is_refused(kernel, X):
    with pytest.raises(ValueError, match="cannot be separated"):
        trace(SVC(kernel=kernel, C=np.inf), X, [0, 0, 1, 1])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_model_at_a_step_has_exactly_its_beta(moons, kernel):
    X, y = moons[0][:40] + 3, moons[1][:40]
    estimator = SVC(kernel=kernel, C=2, gamma=1)
    K = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=1)
    steps = list(trace(estimator, X, y))
    for step in steps[0], steps[5], steps[-1]:
        model = model_at(estimator, X, y, step.beta)
        assert np.array_equal(model.machines_[0].beta, step.beta)
        assert model.decision_function(X) == pytest.approx(K @ step.beta + step.intercept)
        assert model.converged_ == (step is steps[-1]) and not model.n_iter_.any()
    assert not model_at(estimator, X, y, np.zeros(40)).decision_function(X).any()
    assert not hasattr(estimator, "machines_")


@pytest.mark.parametrize("beta", [[0], [-2, 2], [1, -1], [-1, 0.5], [np.nan, 0]])
def test_a_beta_that_is_not_feasible_is_refused(beta):
    with pytest.raises(ValueError, match="β"):
        model_at(SVC(), [[0], [1]], [0, 1], beta)
