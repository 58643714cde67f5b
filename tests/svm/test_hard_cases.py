"""Inputs of the kinds that break SVM solvers."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import svm as libsvm
from sklearn.datasets import (
    load_breast_cancer,
    load_iris,
    make_blobs,
    make_classification,
    make_moons,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

from svm import SVC, SVR, kernel_matrix

pytestmark = pytest.mark.filterwarnings("error")


def column(*values):
    return np.array(values, dtype=float)[:, None]


def line(model):
    return model.coef_[0, 0], model.intercept_[0]


def primal(model, X, sign):
    hinge = np.maximum(0, 1 - sign * model.decision_function(X))
    return (model.coef_**2).sum() / 2 + model.C * hinge.sum()


def test_unscaled_age_and_salary(shared_data):
    table = pd.read_csv(shared_data / "Social_Network_Ads.csv")
    X, sign = table[["Age", "EstimatedSalary"]], 2 * table["Purchased"].to_numpy() - 1
    model = SVC(kernel="linear").fit(X, sign)
    assert primal(model, X, sign) == pytest.approx(151.8120, abs=1e-4)
    assert model.coef_[0] == pytest.approx([0.173267, 2.9703e-5], rel=1e-4)
    assert model.intercept_[0] == pytest.approx(-9.5149, abs=1e-4)


def unscaled(kind):
    if kind == "breast cancer":
        return load_breast_cancer(return_X_y=True)
    X, y = make_classification(300, 5, random_state=0)
    random = np.random.default_rng(0)
    seconds = 1.7e9 + 3e7 * random.random(300) + 1e7 * y
    extra = {
        "seconds": [seconds],
        "nanoseconds": [seconds * 1e9],
        "start and end": [seconds, seconds + 10 * random.random(300) + 3 * y],
    }
    return np.column_stack([X, *extra[kind]]), y


@pytest.mark.parametrize("C", [1, 1e4])
@pytest.mark.parametrize("kind", ["breast cancer", "seconds", "nanoseconds", "start and end"])
def test_unscaled_columns_reach_the_linear_optimum(oracle, kind, C):
    X, y = unscaled(kind)
    model, sign = SVC(kernel="linear", C=C).fit(X, y), 2.0 * y - 1
    same = X.copy()
    if kind == "start and end":  # a rotation, which Clarabel needs and the optimum does not see
        same[:, -2:] = np.c_[X[:, -1] + X[:, -2], X[:, -1] - X[:, -2]] / np.sqrt(2)
    best = oracle.best_line(same, sign, C)
    assert primal(model, X, sign) == pytest.approx(best, rel=1e-3)
    assert model.machines_[0].primal == pytest.approx(primal(model, X, sign), rel=1e-4)
    assert model.machines_[0].dual <= best * (1 + 1e-6)


def test_a_sparse_column_of_timestamps_gives_the_dense_answer():
    X, y = unscaled("seconds")
    X[np.abs(X) < 1] = 0
    for parameters in {"kernel": "linear"}, {"gamma": 1e-10}, {"gamma": 0.5}:
        dense, csr = (SVC(**parameters).fit(Z, y) for Z in (X, sparse.csr_matrix(X)))
        assert csr.decision_function(X) == pytest.approx(dense.decision_function(X), abs=5e-3)


def test_regression_on_huge_unscaled_numbers_converges(shared_data):
    table = pd.read_csv(shared_data / "Social_Network_Ads.csv")
    model = SVR(kernel="linear").fit(table[["Age", "EstimatedSalary"]], table["User ID"])
    assert model.duality_gap_ < 1e-6 * model.machines_[0].primal


@pytest.mark.parametrize("C", [1e10, 1e15])
def test_huge_c(C):
    model = SVC(kernel="linear", C=C).fit(column(0, 1, 3, 4), [0, 1, 0, 1])
    assert line(model) == pytest.approx((0.5, -1), abs=1e-4)
    assert model.n_iter_[0] < 100


@pytest.mark.parametrize("C", [1e6, 1e10])
def test_huge_c_with_rbf_and_conflicting_duplicates(violation, C):
    X, y = make_moons(300, noise=0.3, random_state=0)
    X, y = np.r_[X, X[:20]], np.r_[y, 1 - y[:20]]
    model = SVC(C=C, gamma=1).fit(X, y)
    assert violation(model, np.exp(-cdist(X, X, "sqeuclidean")), y) < 1.2e-3
    assert model.duality_gap_ < 1e-3 * model.machines_[0].dual


def test_huge_c_on_separable_data_is_the_hard_margin(moons):
    soft, hard = (SVC(C=C, gamma=1).fit(*moons) for C in (1e8, np.inf))
    assert soft.machines_[0].primal == pytest.approx(hard.machines_[0].dual, rel=1e-3)
    assert soft.decision_function(moons[0]) == pytest.approx(hard.machines_[0].values, abs=0.01)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_hard_margin(unit):
    model = SVC(kernel="linear", C=np.inf).fit(column(0, 1, 3, 4) * unit, [0, 0, 1, 1])
    assert line(model) == pytest.approx((1 / unit, -2), rel=1e-6)
    assert model.duality_gap_ * unit**2 < 1e-6


@pytest.mark.parametrize(
    ("kernel", "X", "y"),
    [
        ("linear", column(0, 1, 3, 4), [0, 1, 0, 1]),
        ("linear", column(0, 0, 0, 0), [0, 1, 0, 1]),
        ("linear", *make_moons(1000, noise=0.3, random_state=0)),
        ("linear", *unscaled("seconds")),
        ("poly", *make_moons(300, noise=0.3, random_state=0)),
        ("rbf", column(0, 1, 1, 2), [0, 0, 1, 1]),
        ("rbf", np.tile(column(*range(400)), (2, 1)), [0] * 400 + [1] + [0] * 399),
    ],
)
def test_no_hard_margin_is_an_error(kernel, X, y):
    with pytest.raises(ValueError, match="cannot be separated"):
        SVC(kernel=kernel, C=np.inf).fit(X, y)


def test_infinite_c_needs_a_tube_that_holds_every_point():
    x, y = column(0, 1, 2), [0, 1, 0]
    assert SVR(kernel="linear", C=np.inf, epsilon=0.6).fit(x, y).predict(x) == pytest.approx(0.5)
    with pytest.raises(ValueError, match="No tube"):
        SVR(kernel="linear", C=np.inf, epsilon=0.4).fit(x, y)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_extreme_polynomial_ends_soon():
    X, y = load_iris(return_X_y=True)
    model = SVC(kernel="poly", degree=7, gamma=4000, C=0.6).fit(X, y)
    assert model.n_iter_.max() < 100_000
    assert model.score(X, y) == 1 if model.converged_ else "rounding" in model.stop_reason_


@pytest.mark.parametrize("copies", [1, 8])
def test_overflow_names_gamma_and_degree(copies):
    X, y = load_iris(return_X_y=True)
    with pytest.raises(ValueError, match=r"gamma.*4000.*degree 70"):
        SVC(kernel="poly", degree=70, gamma=4000).fit(np.tile(X, (copies, 1)), np.tile(y, copies))


def test_values_beyond_float32_are_solved_in_float64():
    X, y = make_blobs(1000, centers=[[1, 0], [0, 1]], cluster_std=0.1, random_state=0)
    assert SVC(kernel="poly", gamma=1e15).fit(X, y).score(X, y) == 1


def test_a_fit_lost_in_rounding_says_so():
    X, y = make_moons(100, noise=0.5, random_state=0)
    with pytest.warns(ConvergenceWarning, match="rounding error"):
        model = SVC(C=1e18, gamma=0.01).fit(X, y)
    assert not model.converged_
    assert np.isfinite(model.decision_function(X)).all()


def test_with_no_free_support_vector_the_intercept_is_mid_range():
    model = SVC(kernel="linear", C=0.01).fit(column(0, 1, 3, 7), [0, 0, 1, 1])
    assert line(model) == pytest.approx((0.09, -0.315))


@pytest.mark.parametrize("C", [1, 1e2, 1e4, 1e6])
def test_rounding_leaves_no_beta_just_short_of_its_bound(C):
    X = np.array([[0.1, 0.3], [1.1, 1.3], [0.1, 1.3], [1.1, 0.3]])
    model = SVC(kernel="linear", C=C, tol=1e-5).fit(X, [0, 0, 1, 1])
    assert (np.abs(model.dual_coef_) == C).all()
    assert model.decision_function(X) == pytest.approx(0, abs=1e-6)


def test_one_point_with_two_labels():
    model = SVC(kernel="linear").fit(column(0, 1, 1, 2), [0, 0, 1, 1])
    assert line(model) == pytest.approx((1, -1))
    assert np.abs(model.machines_[0].beta) == pytest.approx([0.5, 1, 1, 0.5])


@pytest.mark.parametrize(("value", "copies"), [(0.1, 1), (0.0, 1), (1.7e9 + 0.1, 1), (0.7, 333)])
def test_constant_features(value, copies):
    X = np.full((6 * copies, 2), value)
    model = SVC().fit(X, [0, 0, 0, 0, 1, 1] * copies)
    assert model.gamma_ == 1
    assert not model.predict(X).any()


def test_zero_weight_keeps_row_numbers():
    model = SVC(kernel="linear", C=10)
    model.fit(column(2.5, 0, 1, 3, 4), [0, 0, 0, 1, 1], sample_weight=[0, 1, 1, 1, 1])
    assert line(model) == pytest.approx((1, -2))
    assert model.support_.tolist() == [2, 3]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_tube_wider_than_the_data(kernel):
    model = SVR(kernel=kernel, epsilon=5).fit(column(0, 1, 2), [1, 2, 4])
    assert len(model.support_) == 0
    assert model.predict(column(-3, 9)) == pytest.approx(2.5)


@pytest.mark.parametrize("features", [1, 8])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix])
def test_rbf_does_not_see_an_offset(layout, features):
    X = layout(1.7e9 + np.arange(8)[:, None] * np.eye(1, features))
    model = SVC(C=10, gamma=0.5).fit(X, [0, 0, 1, 1, 0, 0, 1, 1])
    expected = [-1.1401, -1, 1, 1, -1, -1, 1, 1.1401]
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-3)


def test_rbf_on_clusters_far_apart(violation):
    X, y = make_classification(800, 6, random_state=0)
    X[::2, 0] += 1e9
    model = SVC(gamma=0.2).fit(X, y)
    assert violation(model, np.exp(-0.2 * cdist(X, X, "sqeuclidean")), y) < 1e-3


def test_indefinite_kernel_stops_at_a_kkt_point(moons, violation):
    X, y = moons
    model = SVC(kernel="sigmoid", gamma=2, C=10).fit(X, y)
    assert violation(model, np.tanh(2 * X @ X.T), y) < 1e-3
    assert model.machines_[0].norm_squared < 0


def test_one_class_is_named_and_a_class_of_one_row_fits():
    with pytest.raises(ValueError, match="only one class, 'cat'"):
        SVC().fit(column(0, 1), ["cat", "cat"])
    model = SVC(C=100).fit(column(0, 1, 5), ["cat", "cat", "dog"])
    assert model.predict(column(5)).tolist() == ["dog"]


def test_tied_votes_go_to_the_summed_values():
    X, y = make_blobs(60, centers=3, cluster_std=3, random_state=27)
    model = SVC(kernel="linear").fit(X, y)
    points = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (20_000, 2))
    scores = model.decision_function(points)
    tied = (scores.round() == 1).all(axis=1)
    assert len(set(model.predict(points[tied]))) == 3
    assert (model.predict(points) == scores.argmax(axis=1)).all()
    assert not model.set_params(break_ties=False).predict(points[tied]).any()


@pytest.mark.parametrize("count", [3, 900])
def test_overflow_in_a_single_row_is_noticed(count):
    X, y = column(*np.linspace(0, 1, count)), np.arange(count) % 2
    X[1] = 1e30
    with pytest.raises(ValueError, match="overflows"):
        SVC(kernel="poly", degree=6, gamma=1).fit(X, y)


def test_rounding_cannot_pass_for_convergence():
    with pytest.warns(ConvergenceWarning, match="rounding error"):
        SVC(C=1e17).fit(column(0, 1, 1, 2), [0, 0, 1, 1])


@pytest.mark.parametrize("unit", [1, 1e5])
def test_text_beside_a_large_number_subtracts_only_that_column(unit):
    random = np.random.default_rng(0)
    words = sparse.random_array((600, 3000), density=0.005, rng=random) * 0.4
    number = unit * np.r_[10, random.normal(size=599).round(1)]
    X, y = sparse.hstack([words, number[:, None]], format="csr"), random.integers(2, size=600)
    model = SVC(gamma=1).fit(X, y)
    K = rbf_kernel(words, gamma=1) * np.exp(-np.square(number[:, None] - number))
    expected = K[:, model.support_] @ model.dual_coef_[0] + model.intercept_
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-9)
    assert model.machines_[0].values == pytest.approx(expected, abs=1e-9)
    assert model._expansion._sources.subtracted(1e-9) == 1


@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.csc_array])
def test_sparse_indices_out_of_range_are_refused(layout):
    X = layout((np.ones(3), [1, 2, 3], [0, 1, 2, 3]), shape=(3, 3))
    model = SVC().fit(np.eye(3), [0, 1, 1])
    for use in (model.predict, lambda X: model.fit(X, [0, 1, 1]), lambda X: kernel_matrix(X, X)):
        with pytest.raises(ValueError, match="must count from 0"):
            use(X)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_many_classes_are_predicted_in_little_memory(kernel):
    X, y = make_blobs(250, 4, centers=50, random_state=0)
    model, rows = SVC(kernel=kernel, n_jobs=2).fit(X, y), np.tile(X, (120, 1))
    expected = libsvm.SVC(kernel=kernel, break_ties=True, tol=1e-5).fit(X, y).predict(X)
    once = model.predict(X)
    tracemalloc.start()
    predicted, peak = model.predict(rows), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(predicted, np.tile(once, 120))
    assert np.mean(once == expected) > 0.98
    assert peak < 8 * len(rows) * len(model.machines_) / 10


@pytest.mark.parametrize(("unit", "C"), [(1e11, 1), (1e13, 1), (1e14, 1), (1e20, 1), (1, 1e12)])
def test_beyond_float64_a_linear_fit_is_optimal_with_a_small_gap(moons, unit, C):
    X, y = moons
    model, best = SVC(kernel="linear", C=C).fit(X * unit, y), SVC(kernel="linear", C=1e5).fit(X, y)
    assert model.coef_ * unit == pytest.approx(best.coef_, rel=1e-3)
    assert model.converged_
    assert model.duality_gap_ < 1e-3 * model.machines_[0].primal


def test_a_gap_as_wide_as_the_primal_is_not_convergence():
    X = np.random.default_rng(0).normal(size=(8, 1))
    with pytest.warns(ConvergenceWarning, match="rounding"):
        model = SVC(kernel="linear").fit(X * 1e14, X[:, 0] > np.median(X))
    assert not model.converged_


def test_a_target_without_noise_on_huge_columns_converges():
    X = np.random.default_rng(0).normal(size=(200, 3))
    model = SVR(kernel="linear", C=1000).fit(X * [1e6, 1, 1e3], X[:, 0])
    assert model.converged_
    assert abs(model.machines_[0].values - X[:, 0]).max() < 0.101


def test_a_kernel_function_may_take_strings_or_return_a_sparse_matrix():
    def shared_letters(A, B):
        assert len(B) == 6  # all training rows
        return sparse.csr_matrix([[len(set(a) & set(b)) for b in B] for a in A])

    words, y = ["abc", "abd", "bcd", "xyz", "xya", "wz"], [0, 0, 0, 1, 1, 1]
    ours, theirs = (it(kernel=shared_letters, tol=1e-8).fit(words, y) for it in (SVC, libsvm.SVC))
    new = ["ab", "zy", "q"]
    assert ours.decision_function(new) == pytest.approx(theirs.decision_function(new), abs=1e-6)


def test_a_kernel_function_of_the_wrong_shape_is_refused(moons):
    with pytest.raises(ValueError, match=r"of shape \(200, 200\), but returned shape \(2, 2\)"):
        SVC(kernel=lambda A, B: A.T @ B).fit(*moons)
    with pytest.raises(ValueError, match="one value for each pair of rows"):
        SVC(kernel=lambda A, B: A @ A.T).fit(*moons).predict(moons[0][:5])
