"""The linear kernel on enough rows for its shortcut. A duality gap near 0 proves an optimum."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm as libsvm
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

import svm
from svm import SVC, SVR


def dense(random, rows):
    return random.normal(size=(rows, 12))


def unscaled(random, rows):
    return dense(random, rows) * np.logspace(-2, 5, 12) + 1e6


def one_hot(random, rows):
    return np.hstack([np.eye(size)[random.integers(size, size=rows)] for size in (3, 10, 40)])


def text(random, rows):
    return normalize(sparse.random_array((rows, 5000), density=0.004, format="csr", rng=random))


def text_and_numbers(random, rows):
    return sparse.hstack([text(random, rows), random.lognormal(size=(rows, 3))], format="csr")


def signal(random, X, noise):
    spread = np.ones(X.shape[1]) if sparse.issparse(X) else X.std(axis=0)
    f = X @ (random.normal(size=X.shape[1]) / spread)
    return (f - f.mean()) / f.std() + noise * random.normal(size=len(f))


def relative_gap(model, X, y, weights):
    """From the public attributes alone."""
    beta, w, f = np.zeros(len(y)), model.coef_[0], X @ model.coef_[0] + model.intercept_
    beta[model.support_], bound = model.dual_coef_[0], model.C * weights
    assert (abs(beta) <= bound).all()
    assert abs(beta.sum()) <= 1e-10 * abs(beta).sum()
    if isinstance(model, SVC):
        assert (beta * y >= 0).all()
        slack, reward = 1 - y * f, abs(beta).sum()
    else:
        slack = abs(y - f) - model.epsilon
        reward = beta @ (y - y.mean()) - model.epsilon * abs(beta).sum()
    own = (X if sparse.issparse(X) else X - X.mean(axis=0)).T @ beta
    return 1 - (reward - own @ own / 2) / (w @ w / 2 + bound @ np.maximum(slack, 0))


@pytest.mark.parametrize("kind", [dense, unscaled, one_hot, text, text_and_numbers])
@pytest.mark.parametrize("seed", range(6))
def test_the_optimum_comes_in_few_steps(kind, seed):
    random = np.random.default_rng(seed)
    X, weights = kind(random, 6000), random.choice([0, 1, 3], 6000)
    y, C = signal(random, X, noise=seed // 2 / 2), [0.01, 1, 5][seed % 3]
    model, y = (SVR(C=C), y) if seed % 2 else (SVC(C=C), np.sign(y - 0.5))
    model.set_params(kernel="linear").fit(X, y, weights)
    assert model.converged_
    assert abs(relative_gap(model, X, y, weights)) < 1e-3
    assert np.max(model.n_iter_) < len(y) / 2


@pytest.mark.parametrize("name", ["NuSVC", "NuSVR", "OneClassSVM"])
@pytest.mark.parametrize("kind", [dense, text])
def test_the_nu_family_gives_libsvms_model(name, kind):
    random = np.random.default_rng(0)
    X = abs(kind(random, 1000))
    y = signal(random, X, 0.3)
    y = y > 0 if name == "NuSVC" else y
    ours, theirs = (getattr(it, name)(kernel="linear", tol=1e-5).fit(X, y) for it in (svm, libsvm))
    w = sparse.csr_array(theirs.coef_).toarray()
    assert ours.coef_ == pytest.approx(w, abs=1e-3 * abs(w).max())


def test_a_target_far_from_zero_only_moves_the_intercept():
    random = np.random.default_rng(0)
    X = dense(random, 40_000)
    y = 100 * signal(random, X, 0.1)
    near, far = (SVR(kernel="linear").fit(X, y + offset) for offset in (0, 5.4e6))
    assert far.converged_
    assert far.score(X, y + 5.4e6) > 0.98
    assert far.predict(X) - 5.4e6 == pytest.approx(near.predict(X), abs=0.01)
    assert far.machines_[0].norm_squared == pytest.approx((far.coef_**2).sum(), rel=1e-6)


@pytest.mark.parametrize("conflict", [False, True])
def test_more_columns_than_rows_with_a_huge_c(conflict):
    X, y = np.random.default_rng(0).normal(size=(40, 60)), np.tile([-1, 1], 20)
    X[1] = X[0] if conflict else X[1]
    model = SVC(kernel="linear", C=1e7).fit(X, y)
    assert model.converged_
    assert (y * model.decision_function(X))[2:].min() == pytest.approx(1, abs=1e-3)


def test_a_hard_margin_is_found_or_refused():
    random = np.random.default_rng(0)
    X = dense(random, 8000)
    y = np.sign(signal(random, X, 0))
    model = SVC(kernel="linear", C=np.inf).fit(X, y)
    assert (y * model.decision_function(X)).min() == pytest.approx(1, abs=1e-3)
    with pytest.raises(ValueError, match="cannot be separated"):
        model.fit(X, np.sign(signal(random, X, 0.3)))


@pytest.mark.parametrize("kind", [dense, text])
@pytest.mark.parametrize("limit", [{"max_iter": 3}, {"time_limit": 0}], ids=str)
def test_a_limit_stops_it_and_a_start_goes_on(kind, limit):
    random = np.random.default_rng(0)
    X = kind(random, 5000)
    y = np.sign(signal(random, X, 0.5))
    with pytest.warns(ConvergenceWarning, match="limit"):
        stopped = SVC(kernel="linear", **limit).fit(X, y)
    assert relative_gap(stopped, X, y, np.ones(5000)) > 1e-3
    resumed = SVC(kernel="linear").fit(X, y, start=stopped)
    assert relative_gap(resumed, X, y, np.ones(5000)) < 1e-3


def test_threads_do_not_change_the_model():
    random = np.random.default_rng(0)
    X = dense(random, 150_000)
    y = np.digitize(signal(random, X, 0.5), [-1, 3.5])  # the last class is rare
    one, two = (SVC(kernel="linear", n_jobs=jobs).fit(X, y) for jobs in (1, 2))
    assert one.converged_
    assert np.array_equal(one.coef_, two.coef_)
