"""Shapley values against their definition: f on every subset of the players."""

import itertools
import math
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

import svm
from svm.shapley import EstimateWarning, contributions, explain, without_own_term

pytestmark = pytest.mark.filterwarnings("error::svm.shapley.EstimateWarning")


def brute_force(f, X, background, groups=None):
    """(rows, players, machines)."""
    groups = groups or [[column] for column in range(X.shape[1])]
    n, values = len(groups), []
    subsets = list(itertools.product([False, True], repeat=n))
    taken = np.zeros((len(subsets), X.shape[1]), bool)
    for player, columns in enumerate(groups):
        taken[:, columns] = np.array(subsets)[:, [player]]
    for x in X:
        mixed = np.where(taken[:, None], x, background).reshape(-1, X.shape[1])
        means = f(mixed).reshape(len(subsets), len(background), -1).mean(axis=1)
        worth = dict(zip(subsets, means, strict=True))
        values.append(
            [
                sum(
                    (worth[(*s[:j], True, *s[j + 1 :])] - worth[s]) / (n * math.comb(n - 1, sum(s)))
                    for s in subsets
                    if not s[j]
                )
                for j in range(n)
            ]
        )
    return np.array(values)


def problem(seed=0, rows=70, columns=5, classes=2):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns))
    score = X[:, 0] * X[:, -1] + X[:, columns // 2] + 0.3 * random.normal(size=rows)
    return X, score.argsort().argsort() * classes // rows


def assert_exact(model, X, background, groups=None, f=None, given=lambda X: X):
    expected = brute_force(f or model.machine_values, X, background, groups)
    found = contributions(model, given(X), given(background), groups)
    expected = expected[..., 0] if expected.shape[2] == 1 else expected
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-11 * max(1, abs(expected).max()))


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("name", ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM"])
def test_every_estimator_gets_exact_values(name, kernel):
    X, y = problem()
    X += 2  # or a linear one-class model has nothing to separate from the origin
    assert_exact(getattr(svm, name)(kernel=kernel).fit(X, y), X[:3], X[10:21])


@pytest.mark.parametrize("seed", range(24))
def test_exact_on_drawn_problems(seed):
    """Widths, γ over seven decades, classes, groups, ties, zeros and either storage."""
    random = np.random.default_rng(seed)
    columns = int(random.integers(1, 10))
    X, y = problem(seed, 60, columns, int(random.integers(2, 5)))
    X = np.where(random.random(X.shape) < random.choice([0, 0.6]), 0, X).round(
        random.choice([0, 6])
    )
    cuts = np.flatnonzero(random.random(columns - 1) < 0.7) + 1
    groups = [part.tolist() for part in np.split(random.permutation(columns), cuts)]
    fitted, given = random.choice([np.asarray, sparse.csr_matrix], 2)
    kernel = "rbf" if seed % 4 else "linear"
    model = svm.SVC(kernel=kernel, gamma=10 ** random.uniform(-4, 3)).fit(fitted(X), y)
    assert_exact(model, X[:3], X[2 : random.integers(3, 12)], groups, given=given)


def test_many_rows_and_a_large_background_are_cut_into_pieces_that_agree():
    X, y = problem(rows=1_500, columns=3)
    model = svm.SVC().fit(X, np.random.default_rng(0).permutation(y))
    assert len(model.support_) > 1_024
    assert_exact(model, X[:35], X[:150])
    alone = contributions(model.set_params(n_jobs=1), X[:35], X[:150])
    assert (alone == contributions(model.set_params(n_jobs=None), X[:35], X[:150])).all()


@pytest.mark.parametrize("gamma", [0.001, 0.005, 0.05, 1, 50])
def test_wide_rows_need_few_nodes_yet_match_the_full_rule(gamma):
    X, y = problem(rows=12, columns=200)
    model = svm.SVC(gamma=gamma, C=100).fit(X, y)
    a, b = (np.exp(-gamma * (model.support_vectors_ - x) ** 2) for x in X[:2])
    nodes, weights = np.polynomial.legendre.leggauss(100)
    factors = (a + b) / 2 + nodes[:, None, None] * (a - b) / 2 + 1e-300
    others = np.exp(np.log(factors).sum(axis=2, keepdims=True) - np.log(factors))
    expected = model.dual_coef_[0] @ ((a - b) * np.tensordot(weights / 2, others, 1))
    np.testing.assert_allclose(contributions(model, X[:1], X[1:2])[0], expected, atol=1e-13)


def test_factors_that_underflow_and_columns_far_from_zero():
    X, y = problem(columns=4)
    X[:, 1] += 1.7e9
    model = svm.SVC(gamma=2.0).fit(X, y)
    far = X[:2] + np.array([[1e9, 0, 0, 0], [0, 0, 40, -40]])
    assert_exact(model, np.vstack([far, X[2]]), np.vstack([X[3:8], far]))


def test_one_vs_rest_and_scikit_learns_linear_models():
    X, y = problem(classes=3)
    for model in (OneVsRestClassifier(svm.SVC()), LogisticRegression()):
        assert_exact(model.fit(X, y), X[:2], X[5:9], f=model.decision_function)


def test_a_pipeline_of_scalers_is_exact_in_the_raw_columns():
    X, y = problem()
    X = X * [1, 10, 100, 1e3, 1e4] + 5
    model = make_pipeline(StandardScaler(), svm.SVC()).fit(X, y)
    assert_exact(model, X[:2], X[5:9], f=model.decision_function)


def test_a_model_without_support_vectors_credits_nothing():
    X, y = problem()
    assert not contributions(svm.SVR(epsilon=9).fit(X, y), X[:2], X).any()


def test_only_words_of_the_row_or_the_background_contribute():
    random = np.random.default_rng(0)
    X = sparse.random_array((80, 200_000), density=1e-5, format="csr", rng=random)
    X = sparse.hstack([random.random((80, 2)) < 0.5, X], format="csr", dtype=float)
    model = svm.SVC(gamma=0.5).fit(X, X[:, [0]].toarray().ravel())
    words = np.unique(X[:3].indices)

    def f(rows):
        wide = sparse.lil_array((len(rows), X.shape[1]))
        wide[:, words] = rows
        return model.machine_values(wide.tocsr())

    found, few = contributions(model, X[:1], X[1:3]), X[:3][:, words].toarray()
    assert found.shape == (1, X.shape[1])
    np.testing.assert_allclose(
        found[:, words], brute_force(f, few[:1], few[1:])[..., 0], atol=1e-12
    )
    assert not np.delete(found, words, axis=1).any()
    assert not contributions(model, X[:1] * 0, sparse.csr_array((2, X.shape[1]))).any()


@pytest.mark.parametrize("given", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    "model",
    [
        svm.SVC(kernel="poly", coef0=1),
        svm.SVR(kernel="sigmoid", gamma=0.3),
        svm.SVC(kernel=lambda A, B: svm.kernel_matrix(A, B, "rbf", 0.3)),
        make_pipeline(Normalizer(), svm.SVR()),
    ],
)
def test_other_kernels_get_a_marked_estimate_within_its_own_errors(model, given):
    X, y = problem(classes=3, columns=6)
    X[abs(X) < 0.3] = 0
    model.fit(given(X), y)
    groups = [[0, 4], [1], [2], [5], [3]]
    f = getattr(model, "machine_values", model.predict)
    expected = brute_force(lambda rows: f(given(rows)), X[:2], X[5:9], groups)
    arguments = model, given(X[:2]), given(X[5:9]), groups
    found = explain(*arguments, budget=4e7)
    assert not found.is_exact
    missed = abs(found.values - expected)
    assert missed.max() < 0.05 * abs(expected).max()
    assert missed.mean() < 3 * found.error.mean() < 0.05 * abs(expected).max()
    np.testing.assert_allclose(found.values.sum(axis=1), expected.sum(axis=1), atol=1e-10)
    with pytest.warns(EstimateWarning, match="sampled estimate"):
        again = contributions(*arguments, budget=4e7)
    assert (again.ravel() == found.values.ravel()).all()


def test_two_players_are_exact_with_any_kernel():
    X, y = problem(columns=2)
    assert_exact(svm.SVC(kernel="poly", degree=4).fit(X, y), X[:4], X[4:30])


def test_past_the_budget_a_sample_of_the_background_still_adds_up():
    X, y = problem(rows=400)
    X[:, 1] = 3.0
    model = svm.SVC().fit(X, y)
    exact, found = explain(model, X[:5], X, budget=math.inf), explain(model, X[:5], X, budget=7e5)
    assert exact.is_exact
    assert not found.is_exact
    missed = abs(found.values - exact.values)
    assert 0 < missed.mean() < 3 * found.error.mean() < 0.2 * abs(exact.values).max()
    np.testing.assert_allclose(found.values.sum(axis=1), found.f - found.base, atol=1e-12)
    np.testing.assert_allclose(found.values[:, 1], 0, atol=1e-200)


@pytest.mark.parametrize(
    "groups",
    [[[3, 0]], [("d", "a"), ["b"]], {"both": {0, 3}}, [0, 1, 7, 0], np.array(list("zbaz"))],
)
def test_every_way_to_write_groups(groups):
    X, y = problem(columns=4)
    frame = pd.DataFrame(X, columns=list("abcd"))
    expected = contributions(svm.SVC().fit(X, y), X[:2], X, [[0, 3], [1], [2]])
    with warnings.catch_warnings(action="error"):
        found = contributions(svm.SVC().fit(frame, y), frame[:2], frame, groups)
    np.testing.assert_allclose(found, expected, atol=1e-13)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_row_without_its_own_term_has_its_training_score(kernel):
    X = problem()[0] + 2
    model = svm.OneClassSVM(kernel=kernel, nu=0.3).fit(X)
    before = model.decision_function(X)
    for row in range(12):
        found = explain(without_own_term(model, row), X[[row]], X[20:30])
        assert found.base + found.values.sum() == pytest.approx(model.training_scores_[row])
    assert (model.decision_function(X) == before).all()


def test_progress_can_stop_it(monkeypatch):
    def stop(state):
        raise KeyboardInterrupt

    monkeypatch.setattr(svm.runner, "REPORT_EVERY", 0)
    X, y = problem()
    with pytest.raises(KeyboardInterrupt):
        explain(svm.SVC().fit(X, y), X, X, progress=stop)


def test_bad_input_is_named():
    X, y = problem(columns=3)
    frame = pd.DataFrame(X, columns=list("abc"))
    model, named = svm.SVC().fit(X, y), svm.SVC().fit(frame, y)
    for arguments, message in [
        ((model, X[0], X), r"X\[\[i\]\]"),
        ((model, X, X[:0]), "a row or more"),
        ((model, X[:, :2], X[:, :2]), "expecting 3 features"),
        ((model, X * np.nan, X), "NaN"),
        ((model, [["a", "b", "c"]], X), "must hold numbers"),
        ((named, frame[["c", "b", "a"]], frame), "same order"),
        ((model, X, X, [[0, 1], [1]]), "column 1 twice"),
        ((model, X, X, [[0, 3]]), "3, which is not a column"),
        ((model, X, X, [[0], []]), "no columns"),
        ((model, X, X, [0, 1]), "each of the 3 columns"),
        ((svm.SVC(kernel="precomputed").fit(X @ X.T, y), X @ X.T, X @ X.T), "no features"),
    ]:
        with pytest.raises(ValueError, match=message):
            contributions(*arguments)
    with pytest.raises(NotFittedError):
        contributions(svm.SVC(), X, X)
