import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import sklearn.svm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import datasets, metrics
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, ParameterGrid, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

import svm
from svm.search import score

TIGHT = {"tol": 1e-7}
GRID = {"C": [30, 0.3, 3], "gamma": [0.1, "scale", 2]}
MOONS = datasets.make_moons(151, noise=0.35, random_state=0)
BLOBS = datasets.make_blobs(121, 3, centers=4, cluster_std=4, random_state=0)
CURVE = datasets.make_friedman1(90, 5, noise=1, random_state=0)


def piped(model, scaler=StandardScaler):
    return Pipeline([("scale", scaler()), ("svm", model)])


def oracle(estimator, X, y, grid, prefix="svm__", groups=None, **options):
    """GridSearchCV's scores, shaped (cells, folds)."""
    grid = {prefix + name: values for name, values in grid.items()}
    search = GridSearchCV(estimator, grid, refit=False, **options).fit(X, y, groups=groups)
    return np.transpose(
        [search.cv_results_[f"split{k}_test_score"] for k in range(search.n_splits_)]
    )


def libsvm(**options):
    return sklearn.svm.SVC(break_ties=True, **TIGHT, **options)


@pytest.mark.parametrize(
    ("data", "scoring"),
    [(MOONS, name) for name in (None, "balanced_accuracy", "f1", "roc_auc", "matthews_corrcoef")]
    + [
        (BLOBS, name)
        for name in ("accuracy", "f1_macro", metrics.make_scorer(metrics.cohen_kappa_score))
    ],
)
def test_class_scores_match_gridsearchcv(data, scoring):
    found = svm.grid_search(piped(svm.SVC(**TIGHT)), *data, GRID, 3, scoring=scoring)
    assert found.params == list(ParameterGrid(GRID))
    assert found.converged.all() and found.done.all()
    assert found.fold_scores == pytest.approx(
        oracle(piped(libsvm()), *data, GRID, cv=3, scoring=scoring)
    )


@pytest.mark.parametrize("scoring", [None, "neg_mean_squared_error", "neg_mean_absolute_error"])
def test_regression_scores_match_gridsearchcv(scoring):
    grid = {"C": [1, 20], "gamma": [0.05, 0.5], "epsilon": [0, 0.5, 50]}
    found = svm.grid_search(piped(svm.SVR(**TIGHT)), *CURVE, grid, 3, scoring=scoring)
    expected = oracle(piped(sklearn.svm.SVR(**TIGHT)), *CURVE, grid, cv=3, scoring=scoring)
    assert found.fold_scores == pytest.approx(expected, rel=1e-4)


def test_a_tiny_intercept_decides_where_every_kernel_value_is_tinier():
    # The first two points see each other at 1e-20, which tips b. The last sees only 1e-35.
    X, y = np.array([[0], [6.8], [100], [200], [-9]]), np.array([0, 0, 1, 1, 1])
    grid, cv = {"C": [2, 8], "gamma": [1]}, [(np.arange(4), np.array([4]))]
    found = svm.grid_search(svm.SVC(), X, y, grid, cv)
    assert found.fold_scores.tolist() == oracle(libsvm(), X, y, grid, "", cv=cv).tolist()
    assert found.mean_score.tolist() == [1, 1]


def test_sparse_rows_text_labels_weights_and_every_kernel():
    X, y = datasets.make_classification(120, 12, weights=[0.7], random_state=1)
    X, y = sparse.csr_array(X * (np.abs(X) > 0.8)), np.array(["no", "yes"])[y]
    grid = {"kernel": ["linear", "poly", "rbf"], "C": [0.5, 8], "coef0": [1], "degree": [2]}
    ours = piped(svm.SVC(class_weight="balanced", **TIGHT), MaxAbsScaler)
    expected = oracle(piped(libsvm(class_weight="balanced"), MaxAbsScaler), X, y, grid, cv=3)
    assert svm.grid_search(ours, X, y, grid, 3).fold_scores == pytest.approx(expected)


@pytest.mark.parametrize("cache_size", [200, 0.01])
def test_one_vs_rest_on_a_data_frame(cache_size):
    X, y = pd.DataFrame(BLOBS[0], columns=list("abc")), pd.Series(BLOBS[1])
    ours = piped(OneVsRestClassifier(svm.SVC(cache_size=cache_size, **TIGHT)))
    expected = oracle(piped(OneVsRestClassifier(libsvm())), X, y, GRID, "svm__estimator__", cv=2)
    assert svm.grid_search(ours, X, y, GRID, 2).fold_scores == pytest.approx(expected)


def test_a_precomputed_kernel_and_other_parameters():
    K, y = svm.kernel_matrix(MOONS[0], MOONS[0]), MOONS[1]
    grid = {"C": [1, 10], "class_weight": [None, {0: 5, 1: 1}]}
    found = svm.grid_search(svm.SVC(kernel="precomputed", **TIGHT), K, y, grid, 3)
    assert found.fold_scores == pytest.approx(
        oracle(libsvm(kernel="precomputed"), K, y, grid, "", cv=3)
    )


def test_groups_and_masks_cut_the_folds_of_gridsearchcv():
    (X, y), groups = MOONS, np.arange(151) // 7
    expected = oracle(piped(libsvm()), X, y, GRID, groups=groups, cv=GroupKFold(3))
    found = svm.grid_search(piped(svm.SVC(**TIGHT)), X, y, GRID, GroupKFold(3), groups=groups)
    assert found.fold_scores == pytest.approx(expected)
    tests = [np.isin(np.arange(151), test) for _, test in GroupKFold(3).split(X, y, groups)]
    for kind in np.asarray, list, pd.Series:
        masks = [(kind(~test), kind(test)) for test in tests]
        found = svm.grid_search(piped(svm.SVC(**TIGHT)), pd.DataFrame(X), y, GRID, masks)
        assert found.fold_scores == pytest.approx(expected)


@pytest.mark.parametrize(
    ("wrap", "grid"),
    [
        (piped, {"svm__C": [0.3, 3], "svm__gamma": [0.1, 2]}),
        (piped, {"svm__C": [0.3, 3], "scale__with_std": [True, False]}),
        (piped, {"svm__C": [0.3, 3], "scale": [MaxAbsScaler(), "passthrough"]}),
        (OneVsRestClassifier, {"estimator__C": [0.3, 3]}),
        (lambda model: piped(OneVsRestClassifier(model)), {"svm__estimator__C": [0.3, 3]}),
    ],
)
def test_names_are_those_of_gridsearchcv(wrap, grid):
    ours = wrap(svm.SVC(**TIGHT))
    found = svm.grid_search(ours, *BLOBS, grid, 3)
    assert found.fold_scores == pytest.approx(oracle(wrap(libsvm()), *BLOBS, grid, "", cv=3))
    assert found.params == list(ParameterGrid(grid))
    assert ours.set_params(**found.best_params).fit(*BLOBS).score(*BLOBS) > 0.5


@pytest.mark.parametrize("cache_size", [200, 0.01])
@pytest.mark.parametrize("kernel", [{"kernel": "sigmoid"}, {"kernel": "poly", "coef0": -1}])
def test_a_kernel_that_is_no_inner_product_gets_fresh_fits(kernel, cache_size):
    (X, y), model = MOONS, svm.SVC(cache_size=cache_size, **kernel)
    fold = [(np.arange(30, 151), np.arange(30))]
    found = svm.grid_search(model, X, y, {"C": [0.1, 1, 10], "gamma": [0.3, 3, 10]}, fold)
    for cell, mean, [support] in zip(found.params, found.mean_score, found.n_support, strict=True):
        model.set_params(**cell).fit(X[30:], y[30:])
        assert (mean, support) == (model.score(X[:30], y[:30]), len(model.support_))


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(20, 500), st.booleans())
def test_a_warm_path_reaches_the_models_of_separate_fits(seed, rows, is_regression):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows + 20, 3))
    y = np.sin(2 * X[:, 0]) + X[:, 1] + random.normal(0, 0.3, len(X))
    y, kind = (y, svm.SVR) if is_regression else (y > np.median(y[20:]), svm.SVC)
    grid = {"C": 10 ** random.uniform(-1, 2.5, 3), "gamma": 10 ** random.uniform(-1, 1, 2)}
    fold, scoring = [(np.arange(20, len(y)), np.arange(20))], "r2" if is_regression else "roc_auc"
    found = svm.grid_search(kind(**TIGHT), X, y, grid, fold, scoring=scoring)
    for cell, mean, [support] in zip(found.params, found.mean_score, found.n_support, strict=True):
        model = kind(**cell, **TIGHT).fit(X[20:], y[20:])
        assert mean == pytest.approx(metrics.get_scorer(scoring)(model, X[:20], y[:20]), abs=1e-4)
        assert abs(support - len(model.support_)) <= 1


def test_auc_of_several_classes_is_the_mean_of_each_against_the_rest():
    random = np.random.default_rng(0)
    y, f = random.integers(3, size=60), random.normal(size=(60, 3)).round(1)
    expected = np.mean([metrics.roc_auc_score(y == k, f[:, k]) for k in range(3)])
    assert score("roc_auc_ovr", y, np.arange(3), f) == pytest.approx(expected)


def test_the_iris_search_has_a_five_way_tie():
    X, y = datasets.load_iris(return_X_y=True)
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.2, random_state=42, stratify=y)
    Cs = [0.1, 1, 10, 100]
    grid = [
        {"kernel": ["linear"], "C": Cs},
        {"kernel": ["rbf"], "C": Cs, "gamma": [0.001, 0.01, 0.1, 1]},
    ]
    found = svm.grid_search(piped(svm.SVC()), X, y, grid)
    assert found.best_score == pytest.approx(0.975)
    tied = [p for p, mean in zip(found.params, found.mean_score, strict=True) if mean > 0.9749]
    assert [(p["C"], p.get("gamma")) for p in tied] == [
        (0.1, None), (1, None), (1, 0.1), (10, 0.01), (100, 0.001)
    ]  # fmt: skip
    best = piped(svm.SVC(**found.best_params)).fit(X, y)
    assert best.score(X_test, y_test) == pytest.approx(0.9333, abs=1e-4)


def test_a_kernel_matrix_larger_than_the_budget_is_never_built():
    X, y = datasets.make_moons(3000, noise=0.2, random_state=0)  # 1,500 × 3,000 values are 34 MB
    grid = {"C": [1, 4], "gamma": [1]}
    roomy = svm.grid_search(svm.SVC(), X, y, grid, 2)
    svm.grid_search(svm.SVC(cache_size=4), X, y, grid, 2)  # loads compiled code
    tracemalloc.start()
    cramped = svm.grid_search(svm.SVC(cache_size=4), X, y, grid, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2**20
    assert cramped.mean_score == pytest.approx(roomy.mean_score, abs=1e-3)


def test_cells_without_a_model_are_marked_and_never_best():
    grid = [{"C": [np.inf, 1], "kernel": ["linear"]}, {"kernel": ["poly"], "gamma": [1e200]}]
    for cells in grid, [{"kernel": ["poly"], "gamma": [1e200, 1]}]:
        found = svm.grid_search(svm.SVC(), *MOONS, cells)
        assert found.best_index == 1
        assert np.isnan(found.mean_score[0]) and not found.converged[0].any()


def test_a_fit_that_runs_out_of_steps_is_not_converged():
    found = svm.grid_search(svm.SVC(max_iter=2), *MOONS, {"C": [1]})
    assert not found.converged.any()
    with pytest.raises(ValueError, match="No cell has a converged fit"):
        _ = found.best_params


def test_running_out_of_time_ends_that_run_of_c_on_every_fold():
    X, y = datasets.make_moons(3000, noise=0.4, random_state=0)
    model = svm.SVC(time_limit=0, cache_size=1)
    found = svm.grid_search(model, X, y, {"C": [1e4, 1e5]}, 3, n_jobs=1)
    assert found.done.all() and not found.converged.any()
    assert np.isfinite(found.fold_scores).tolist() == [[True, False, False], [False] * 3]


@pytest.mark.parametrize("cache_size", [200, 0.01])
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_exception_from_progress_stops_every_thread(n_jobs, cache_size):
    seen, before = [], set(threading.enumerate())

    def progress(so_far):
        seen.append(so_far)
        if so_far.done.any():
            raise ValueError("enough")

    X, y = datasets.make_moons(600, noise=0.4, random_state=0)
    grid = {"C": np.logspace(-1, 2, 8), "gamma": np.logspace(-1, 1, 300)}
    with pytest.raises(ValueError, match="enough"):
        svm.grid_search(
            svm.SVC(cache_size=cache_size), X, y, grid, n_jobs=n_jobs, progress=progress
        )
    assert np.array_equal(np.isfinite(seen[-1].fold_scores), seen[-1].done)
    assert not seen[-1].done.all()
    for thread in set(threading.enumerate()) - before:
        if not thread.name.startswith("svm"):  # the solver's own helpers stay, idle
            thread.join(20)
            assert not thread.is_alive()


@pytest.mark.parametrize(
    ("grid", "y", "options", "message"),
    [
        ({"svc__C": [1]}, MOONS[1], {}, "no parameter 'svc__C'.*'svm__gamma'"),
        ({"C": [1]}, MOONS[1], {"cv": iter(())}, "no folds"),
        ({"C": [1, -1]}, MOONS[1], {}, "C must be a number above 0"),
        ({"C": [1]}, np.array(["odd"] + ["usual"] * 150), {"cv": KFold(3)}, "class 'odd'"),
        ({"C": [1]}, MOONS[1], {"scoring": "r3"}, "r3"),
        ({"C": [1]}, MOONS[1] + 5, {"scoring": "f1"}, "labelled 1"),
    ],
)
def test_bad_input_names_its_cause(grid, y, options, message):
    with pytest.raises(ValueError, match=message):
        svm.grid_search(piped(svm.SVC()), MOONS[0], y, grid, **options)


def test_r_squared_of_a_constant_target_is_undefined_except_in_a_search():
    X, y = CURVE
    assert svm.r_squared(y, X[:, 0]) == pytest.approx(metrics.r2_score(y, X[:, 0]))
    assert np.isnan(svm.r_squared(np.ones(5), np.ones(5)))
    grid = {"C": [1, 5]}
    for target in np.ones(90), np.r_[np.ones(30), y[30:]]:
        expected = oracle(sklearn.svm.SVR(**TIGHT), X, target, grid, "", cv=3)
        found = svm.grid_search(svm.SVR(**TIGHT), X, target, grid, 3)
        assert found.fold_scores == pytest.approx(expected, rel=1e-4)
