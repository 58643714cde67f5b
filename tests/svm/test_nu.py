"""ν-SVC, ν-SVR and one-class, against LIBSVM, Clarabel and the C forms."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm as libsvm
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

import svm
from svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

NAMES = ["NuSVC", "NuSVR", "OneClassSVM"]


def problem(name, rows, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 4)) + (name == "OneClassSVM") * 2
    y = X[:, 0] + np.sin(2 * X[:, 1]) + 0.3 * random.normal(size=rows)
    return X, y > 0 if name == "NuSVC" else y


def f(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize(("rows", "layout"), [(90, sparse.csr_matrix), (1100, np.asarray)])
def test_the_model_is_libsvms(name, kernel, rows, layout):
    X, y = problem(name, rows)
    X, weights = layout(X), np.random.default_rng(1).uniform(0.5, 2, rows)
    settings = {"nu": 0.55, "kernel": kernel, "gamma": 0.2, "coef0": 1, "degree": 2, "tol": 1e-6}
    ours, theirs = (getattr(it, name)(**settings).fit(X, y, weights) for it in (svm, libsvm))
    size = np.abs(f(theirs, X)).max()
    assert ours.converged_
    assert f(ours, X) == pytest.approx(f(theirs, X), abs=1e-3 * size)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-3 * size)
    assert ours.support_.tolist() == theirs.support_.tolist()
    assert ours.n_support_.sum() == len(theirs.support_)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", range(5))
def test_the_alphas_are_clarabels_and_nu_lies_between_the_shares(name, seed, oracle):
    (X, y), nu, ones = problem(name, 60, seed), 0.1 + 0.15 * seed, np.ones(60)
    (machine,) = getattr(svm, name)(nu=nu, gamma=0.5, tol=1e-7).fit(X, y).machines_
    K = rbf_kernel(X, gamma=0.5)
    if name == "NuSVC":
        sign = np.where(y, 1.0, -1.0)
        best = sign * oracle.best_nu_dual(K, sign, 0 * ones, ones, 30 * nu)
    elif name == "NuSVR":
        sign = np.r_[ones, -ones]
        both = oracle.best_nu_dual(np.tile(K, (2, 2)), sign, np.r_[y, -y], abs(sign), 30 * nu)
        best = both[:60] - both[60:]
    else:
        best = oracle.best_nu_dual(K, ones, 0 * ones, ones, 60 * nu)
    assert machine.beta / machine.bound == pytest.approx(best, abs=1e-3)
    assert np.mean(abs(machine.beta) == machine.bound) <= nu <= np.mean(machine.beta != 0)
    assert machine.primal == pytest.approx(machine.dual, rel=1e-5)


@pytest.mark.parametrize("nu", [0.02, 0.2, 0.7])
def test_each_is_the_c_form_at_the_c_or_epsilon_that_it_reports(nu):
    X, y = problem("NuSVR", 300)
    model = NuSVC(nu=nu).fit(X, y > 0)
    same = SVC(C=model.machines_[0].bound[0]).fit(X, y > 0)
    assert f(model, X) == pytest.approx(f(same, X), rel=0.01, abs=0.02)
    model = NuSVR(nu=nu, scale_C=True).fit(X, y)
    same = SVR(epsilon=model.epsilon_, scale_C=True).fit(X, y)
    assert f(model, X) == pytest.approx(f(same, X), abs=0.02)


@pytest.mark.parametrize("name", NAMES)
def test_a_start_from_a_sample_gives_libsvms_model(name):
    X, y = problem(name, 3000)
    ours, theirs = (getattr(it, name)(nu=0.4).fit(X, y) for it in (svm, libsvm))
    assert f(ours, X[:200]) == pytest.approx(f(theirs, X[:200]), abs=0.02)


def test_many_small_classes_give_libsvms_model():
    X, y = make_blobs(300, 5, centers=6, cluster_std=4, random_state=0)
    settings = {"nu": 0.4, "tol": 1e-6, "decision_function_shape": "ovo"}
    ours, theirs = (it.NuSVC(**settings).fit(X, y) for it in (svm, libsvm))
    assert f(ours, X) == pytest.approx(f(theirs, X), abs=1e-3)


def test_a_tube_that_closes_gives_the_regression_of_no_tube():
    X, y = problem("NuSVR", 50)
    model = NuSVR(nu=0.9, C=1000).fit(X, y)
    assert model.epsilon_ < 1e-3
    assert model.predict(X) == pytest.approx(y, abs=2e-3)


def test_several_classes_have_libsvms_attributes():
    X, y = load_iris(return_X_y=True)
    ours, theirs = (it.NuSVC(nu=0.31, tol=1e-7).fit(X, y) for it in (svm, libsvm))
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_, abs=1e-3)
    assert f(ours, X) == pytest.approx(f(theirs, X), abs=1e-3)


def test_too_large_a_nu_is_told_the_largest_which_fits():
    X, y = problem("NuSVR", 70)[0], np.repeat([0, 1, 2], [10, 20, 40])
    assert svm.largest_nu(y) == 0.4
    assert svm.largest_nu(y, np.where(y == 0, 0, 1)) == pytest.approx(2 / 3)
    with pytest.raises(ValueError, match=r"at most 0\.4, not 0\.5"):
        NuSVC().fit(X, y)
    model = NuSVC(nu=0.4, gamma=5).fit(X, y)
    assert model.converged_
    assert np.isfinite(f(model, X)).all()


@pytest.mark.parametrize("gamma", [0.1, 1, 100])
def test_one_class_leaves_at_most_a_share_nu_outside(gamma):
    X, _ = problem("OneClassSVM", 300)
    assert np.mean(OneClassSVM(nu=0.05, gamma=gamma).fit_predict(X) < 0) <= 0.05


def test_one_class_with_every_row_at_its_bound_has_them_all_outside():
    X, _ = problem("OneClassSVM", 30)
    assert f(OneClassSVM(nu=1).fit(X), X).max() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "model",
    [NuSVC(nu=0.05, kernel="linear"), NuSVC(nu=0.02), OneClassSVM(kernel="linear")],
    ids=repr,
)
def test_a_collapsed_margin_is_said(model):
    X, y = make_moons(1000, noise=0.4, random_state=0)
    with pytest.warns(ConvergenceWarning, match="margin has collapsed"):
        model.fit(X - X.mean(axis=0), y)
    assert model.machines_[0].collapsed
    assert not model.converged_


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_a_linear_nu_classifier_does_not_depend_on_the_unit(unit):
    X, y = problem("NuSVC", 200)
    plain, scaled = (NuSVC(nu=0.6, kernel="linear").fit(X * by, y) for by in (1, unit))
    assert f(scaled, X * unit) == pytest.approx(f(plain, X), abs=0.01)


@pytest.mark.parametrize("rows", [200, 2000])
def test_linear_nu_fits_cope_with_columns_of_any_size(rows):
    X, y = problem("NuSVR", rows)
    X = X * [1, 1e3, 1e8, 1e-1] + 1e4
    model = NuSVC(nu=0.6, kernel="linear").fit(X, y > 0)
    same = SVC(C=model.machines_[0].bound[0], kernel="linear").fit(X, y > 0)
    assert f(model, X) == pytest.approx(f(same, X), abs=0.02)
    model = NuSVR(kernel="linear").fit(X, y)
    same = SVR(epsilon=model.epsilon_, kernel="linear").fit(X, y)
    assert f(model, X) == pytest.approx(f(same, X), abs=0.02)


def test_an_outlier_does_not_support_itself_in_the_training_scores():
    X = np.random.default_rng(0).normal(size=(200, 2))
    X[7], weights = 30, np.arange(200) > 0
    model = OneClassSVM(nu=0.05, gamma=0.5).fit(X, sample_weight=weights)
    others = rbf_kernel(X, gamma=0.5) - np.eye(200)
    expected = others[:, model.support_] @ model.dual_coef_[0] - model.offset_
    assert model.training_scores_ == pytest.approx(expected, abs=1e-8)
    assert model.training_scores_.argmin() == 7


@pytest.mark.parametrize("name", NAMES)
def test_starts_meshes_and_pickles(name):
    X, y = problem(name, 800)
    X, make = X[:, :2], getattr(svm, name)
    fresh = make(nu=0.4).fit(X, y)
    for earlier in (make(nu=0.3), make(nu=0.6, gamma=2)):
        warm = make(nu=0.4).fit(X, y, start=earlier.fit(X, y))
        assert f(warm, X) == pytest.approx(f(fresh, X), abs=0.02)
    assert np.max(make(nu=0.4).fit(X, y, start=fresh).n_iter_) == 0
    mesh = svm.decision_grid(pickle.loads(pickle.dumps(fresh)), X[:5, 0], X[:5, 1])
    assert mesh.diagonal() == pytest.approx(f(fresh, X[:5]))


def test_class_weights_are_not_ignored_in_silence(moons):
    with pytest.warns(UserWarning, match="ignores class_weight"):
        NuSVC(class_weight="balanced").fit(*moons)


@pytest.mark.parametrize(
    "kernel", [{"kernel": "sigmoid", "gamma": 10}, {"kernel": "poly", "coef0": -1}], ids=str
)
def test_a_start_changes_nothing_where_the_kernel_is_indefinite(kernel):
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = X[:, 0] * X[:, 1] > 0
    warm = SVC(**kernel).fit(X, y, start=SVC(C=0.01).fit(X, y))
    assert np.array_equal(warm.dual_coef_, SVC(**kernel).fit(X, y).dual_coef_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_fit_in_which_shrinking_leaves_nothing_to_move():
    X = 1e4 + np.random.default_rng(0).normal(size=(900, 1))
    model = OneClassSVM(nu=0.02, kernel="poly").fit(X)
    assert sorted(model.support_) == sorted(X[:, 0].argsort()[:18])
