"""The solver reaches the optimum that Clarabel and LIBSVM find, by each of its routes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import svm as libsvm
from sklearn.datasets import load_digits, load_wine, make_classification, make_friedman1, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale

from svm import SVC, SVR

pytestmark = pytest.mark.filterwarnings("error")
seeds = st.integers(0, 10**6)


def random_problem(seed, spread=0):
    """Low-rank rows with duplicates, on scales up to 10 ** spread apart."""
    random = np.random.default_rng(seed)
    count, features = random.integers(6, 70), random.integers(1, 8)
    rank = random.integers(1, features + 1)
    X = random.standard_normal((count, rank)) @ random.standard_normal((rank, features))
    X[random.integers(count, size=count // 8)] = X[0]
    target = np.sin(X[:, 0]) + random.uniform(0, 1) * random.standard_normal(count)
    sign = np.where(target > np.median(target), 1.0, -1.0)
    weights = random.uniform(0.2, 3, count)
    return X * 10 ** random.uniform(-spread / 2, spread / 2, features), sign, target, weights


def gram(model, X):
    if model.kernel == "rbf":
        return np.exp(-model.gamma_ * cdist(X, X, "sqeuclidean"))
    settings = {"gamma": model.gamma_, "degree": model.degree, "coef0": model.coef0}
    return pairwise_kernels(X, metric=model.kernel, filter_params=True, **settings)


def dual_objective(model, K, target):
    beta, rows = model.dual_coef_[0], model.support_
    reward = beta @ target[rows] - getattr(model, "epsilon", 0) * np.abs(beta).sum()
    return reward - beta @ K[np.ix_(rows, rows)] @ beta / 2


@given(seeds, st.sampled_from(["linear", "rbf", "poly"]), st.integers(-2, 3), st.booleans())
def test_the_true_optimum_lies_within_the_duality_gap(oracle, seed, kernel, log_C, regression):
    X, sign, target, weights = random_problem(seed, spread=3)
    C, y = 10.0**log_C, target if regression else sign
    model = (SVR if regression else SVC)(kernel=kernel, C=C, degree=2, coef0=1).fit(X, y, weights)
    K, (machine,) = gram(model, X), model.machines_
    best = oracle.best_dual(K, y, C * weights, 0.1 if regression else None)

    f = K @ machine.beta + machine.intercept
    slack = np.maximum(0, np.abs(y - f) - 0.1 if regression else 1 - y * f)
    primal = machine.beta @ K @ machine.beta / 2 + C * weights @ slack
    error = 1e-6 * (1 + best)
    assert machine.values == pytest.approx(f, abs=1e-5)
    assert machine.dual == pytest.approx(dual_objective(model, K, y), abs=error)
    assert model.duality_gap_ == pytest.approx(primal - machine.dual, abs=10 * error)
    assert machine.dual - error <= best <= primal + error
    assert machine.dual == pytest.approx(best, rel=1e-3, abs=1e-6)


@given(seeds, st.integers(-1, 6))
def test_linear_optimum_with_columns_on_any_scale(oracle, seed, log_C):
    X, sign, _, _ = random_problem(seed)
    random = np.random.default_rng(seed)
    X = (X + random.standard_normal(X.shape)) * 10 ** random.uniform(0, 18, X.shape[1])
    X, sign = np.r_[X, X[:1]], np.r_[sign, -sign[0]]
    model = SVC(kernel="linear", C=10.0**log_C).fit(X, sign)
    hinge = np.maximum(0, 1 - sign * model.decision_function(X)).sum()
    primal = (model.coef_**2).sum() / 2 + model.C * hinge
    assert primal == pytest.approx(oracle.best_line(X, sign, model.C), rel=2e-3)


@given(seeds, st.sampled_from(["linear", "rbf", "poly"]), st.booleans(), st.booleans())
def test_same_objective_and_values_as_libsvm(seed, kernel, regression, csr):
    X, sign, target, weights = random_problem(seed)
    name, y = ("SVR", target) if regression else ("SVC", sign)
    settings = {
        "kernel": kernel,
        "C": 2,
        "coef0": 1,
        "degree": 2,
        "tol": 1e-5,
    }  # LIBSVM can hang below
    ours = (SVR if regression else SVC)(**settings).fit(
        sparse.csr_array(X) if csr else X, y, weights
    )
    theirs = getattr(libsvm, name)(**settings).fit(X, y, weights)
    K, values = gram(ours, X), "predict" if regression else "decision_function"
    assert dual_objective(ours, K, y) == pytest.approx(dual_objective(theirs, K, y), rel=1e-5)
    assert getattr(ours, values)(X) == pytest.approx(getattr(theirs, values)(X), abs=2e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_several_classes_have_libsvms_attributes(kernel):
    X, y = load_digits(n_class=4, return_X_y=True)
    settings = {"kernel": kernel, "tol": 1e-8, "class_weight": {1: 3}, "C": 0.5}
    ours = SVC(**settings).fit(X, y)
    theirs = libsvm.SVC(**settings, break_ties=True).fit(X, y)
    for name in "support_", "n_support_", "support_vectors_", "classes_", "class_weight_":
        assert np.array_equal(getattr(ours, name), getattr(theirs, name))
    for name in ["dual_coef_", "intercept_"] + ["coef_"] * (kernel == "linear"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), abs=1e-4)
    assert ours.n_iter_.shape == theirs.n_iter_.shape
    for shape in "ovr", "ovo":
        ours.decision_function_shape = theirs.decision_function_shape = shape
        theirs.break_ties = shape == "ovr"
        assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-4)


@given(seeds, st.sampled_from(["linear", "rbf"]), st.booleans())
def test_many_classes_of_any_size_match_libsvm(seed, kernel, csr):
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(5), random.choice([1, 7, 8, 9, 16, 130], 5)))
    X = random.standard_normal((len(y), 6)) + np.eye(6)[y]
    settings = {"kernel": kernel, "tol": 1e-4, "decision_function_shape": "ovo"}
    ours = SVC(**settings).fit(sparse.csr_array(X) if csr else X, y)
    expected = libsvm.SVC(**settings).fit(X, y).decision_function(X)
    assert ours.decision_function(X) == pytest.approx(expected, abs=5e-3)


@given(seeds, st.sampled_from(["linear", "rbf", "poly"]), st.sampled_from([0.01, 1]), st.booleans())
def test_pairs_that_fetch_their_own_rows_match_libsvm_cold_and_warm(seed, kernel, C, csr):
    random = np.random.default_rng(seed)
    sizes = random.permutation([140, 250, 129, *random.choice([1, 7, 8, 9, 40], 2)])
    y = random.permutation(np.repeat(np.arange(5), sizes))
    X = random.standard_normal((len(y), 6)) + 3 * np.eye(6)[y]
    data, weights = sparse.csr_array(X) if csr else X, random.uniform(0.5, 2, len(y))
    settings = {"kernel": kernel, "coef0": 1, "tol": 1e-4, "decision_function_shape": "ovo"}
    expected = libsvm.SVC(C=C, **settings).fit(X, y, weights).decision_function(X)
    cold = SVC(C=C, **settings).fit(data, y, weights)
    nearby = SVC(C=3 * C, **settings).fit(data, y, weights)
    warm = SVC(C=C, **settings).fit(data, y, weights, start=nearby)
    for model in cold, warm:
        np.testing.assert_allclose(model.decision_function(X), expected, rtol=5e-3, atol=2e-2)


def test_many_classes_report_an_iteration_limit_and_overflow():
    X, y = load_digits(return_X_y=True)
    with pytest.warns(ConvergenceWarning, match="limit of 5 iterations"):
        model = SVC(max_iter=5).fit(X, y)
    assert not model.converged_
    assert (model.n_iter_ == 5).all()
    with pytest.raises(ValueError, match="overflows"):
        SVC(kernel="poly", degree=90, gamma=1).fit(X, y)


def test_machines_are_positive_for_the_second_class_of_their_pair():
    X, y = load_wine(return_X_y=True)
    model = SVC(C=100, class_weight="balanced").fit(scale(X), y)
    assert [machine.classes for machine in model.machines_] == [(0, 1), (0, 2), (1, 2)]
    for machine, f in zip(model.machines_, model.machine_values(scale(X)).T, strict=True):
        assert machine.values == pytest.approx(f[machine.rows])
        assert np.array_equal(machine.values > 0, y[machine.rows] == machine.classes[1])
        assert machine.bound == pytest.approx(100 * len(y) / 3 / np.bincount(y)[y[machine.rows]])


def large(kind):
    if kind == "narrow":
        return make_moons(2500, noise=0.3, random_state=1)
    X, y = make_classification(1200, 200 if kind == "wide" else 40, flip_y=0.05, random_state=1)
    return (X > 1.0).astype(float) if kind == "binary" else X, y


@pytest.mark.parametrize("kind", ["narrow", "dense", "wide", "binary"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"n_jobs": 1, "C": 2**15}, {"cache_size": 0.3}, {"shrinking": False, "tol": 1e-8}],
    ids=str,
)
def test_large_fits_meet_the_kkt_conditions_in_float64(violation, kind, settings):
    X, y = large(kind)
    model = SVC(**settings).fit(X, y)
    K = gram(model, X)
    assert violation(model, K, y) < model.tol
    f = K[:, model.support_] @ model.dual_coef_[0] + model.intercept_
    assert model.machines_[0].values == pytest.approx(f, abs=1e-6)
    assert model.decision_function(X) == pytest.approx(f, abs=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "poly", "sigmoid"])
def test_large_fits_with_the_other_kernels(violation, kernel):
    X, y = large("dense")
    model = SVC(kernel=kernel).fit(X, y)
    assert violation(model, gram(model, X), y) < model.tol


def test_large_regression_matches_libsvm():
    X, y = make_friedman1(1500, noise=1, random_state=0)
    ours, theirs = (kind(C=5, epsilon=0.5).fit(X, y + 1e6) for kind in (SVR, libsvm.SVR))
    assert ours.predict(X) == pytest.approx(theirs.predict(X), abs=5e-3)


def test_any_number_of_threads_gives_the_same_answer():
    X, y = make_classification(2400, 20, n_informative=6, n_classes=3, random_state=0)
    one, all_cores = (SVC(n_jobs=n_jobs).fit(X, y).machine_values(X) for n_jobs in (1, None))
    assert one == pytest.approx(all_cores, abs=1e-3)
