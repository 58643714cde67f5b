"""The estimators among scikit-learn's tools, and what they say to bad input."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn import svm as libsvm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_diabetes, load_iris
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import svm
from svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM


@parametrize_with_checks(
    [
        SVC(),
        SVR(),
        SVC(kernel="linear"),
        SVC(kernel="precomputed"),
        NuSVC(),
        NuSVR(),
        OneClassSVM(),
    ],
)
def test_scikit_learn_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or the array API check skips itself
    if "sample_weight_equivalence" in check.func.__name__:
        # Repeating rows changes the variance that gamma="scale" uses; weighting them does not.
        estimator = type(estimator)(kernel=estimator.kernel, tol=1e-12, gamma=0.1)
        estimator.set_params(**{"nu": 0.3} if isinstance(estimator, NuSVC) else {})  # feasible
    if isinstance(estimator, NuSVC) and check.func.__name__ == "check_class_weight_classifiers":
        with pytest.raises(AssertionError), pytest.warns(match="ignores class_weight"):
            check(estimator)  # scikit-learn's NuSVC fails it too
    else:
        check(estimator)


@pytest.mark.parametrize(
    ("name", "own"),
    [("SVC", ()), ("SVR", ["scale_C"]), ("NuSVC", ()), ("NuSVR", ["scale_C"]), ("OneClassSVM", ())],
)
def test_defaults_are_scikit_learns(name, own):
    ours, theirs = (getattr(module, name)().get_params() for module in (svm, libsvm))
    differing = {key for key in ours | theirs if ours.get(key, ...) != theirs.get(key, ...)}
    assert differing - {"break_ties", "probability"} == {"time_limit", "n_jobs", *own}


def test_scale_c_gives_the_model_of_a_standardised_target():
    X, y = load_diabetes(return_X_y=True)
    ours = SVR(C=2, epsilon=10, scale_C=True, tol=1e-6).fit(X, y)
    theirs = libsvm.SVR(C=2, epsilon=10 / y.std(), tol=1e-8).fit(X, (y - y.mean()) / y.std())
    assert ours.predict(X) == pytest.approx(theirs.predict(X) * y.std() + y.mean(), abs=1e-2)
    assert SVR(scale_C=True).fit(X, np.full(len(y), 0.1)).predict(X[:1]) == pytest.approx([0.1])


@pytest.mark.parametrize(
    "wrap",
    [
        OneVsRestClassifier,
        lambda model: CalibratedClassifierCV(model, cv=3),
        lambda model: GridSearchCV(model, {"C": [0.1, 10]}, cv=3),
    ],
)
def test_meta_estimators_on_a_dataframe_with_text_labels(wrap):
    iris = load_iris(as_frame=True)
    X, y = iris.data, iris.target_names[iris.target]
    ours, theirs = (
        make_pipeline(StandardScaler(), wrap(model)).set_output(transform="pandas").fit(X, y)
        for model in (SVC(tol=1e-6), libsvm.SVC(tol=1e-6))
    )
    assert np.array_equal(pickle.loads(pickle.dumps(ours)).predict(X), theirs.predict(X))


def test_precomputed_and_custom_kernels():
    X, y = load_iris(return_X_y=True)
    scores = cross_val_score(SVC(kernel="precomputed"), rbf_kernel(X, gamma=0.5), y)
    assert np.array_equal(scores, cross_val_score(SVC(gamma=0.5), X, y))
    ours, theirs = (kind(kernel=laplacian_kernel, tol=1e-7).fit(X, y) for kind in (SVR, libsvm.SVR))
    assert ours.predict(X + 0.1) == pytest.approx(theirs.predict(X + 0.1), abs=1e-4)


def test_class_weights_are_looked_up_by_label(moons):
    X, y = moons
    model = SVC(class_weight={"0": 1, "1": 2}).fit(X, y.astype(str))
    assert np.array_equal(model.machines_[0].bound, 1 + y)


def test_a_class_of_zero_weight_is_left_out():
    X, y = load_iris(return_X_y=True)
    model = SVC(class_weight={1: 0}).fit(X, y)
    assert model.classes_.tolist() == [0, 2]
    assert np.array_equal(model.predict(X[y != 1]), y[y != 1])


def test_the_model_keeps_no_link_to_the_callers_arrays(moons):
    X, y = moons[0], moons[1].astype(float)
    points, model = X.copy(), SVR().fit(X, y)
    before = model.predict(points)
    X[:], y[:] = 0, 0
    assert np.array_equal(model.predict(points), before)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"C": 0}, "C must be a number above 0"),
        ({"C": np.nan}, "C must be"),
        ({"C": "1"}, "C must be"),
        ({"gamma": -1}, "gamma must be"),
        ({"gamma": np.inf}, "gamma must be"),
        ({"kernel": "gauss"}, "kernel must be one of linear, poly, rbf, sigmoid"),
        ({"degree": 2.5}, "degree must be a whole number"),
        ({"tol": 0}, "tol must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"time_limit": -1}, "time_limit must be"),
        ({"class_weight": {0: -1}}, "class_weight must hold"),
        ({"class_weight": {"1": 5}}, "not classes"),
        ({"kernel": "precomputed"}, "square"),
        ({"kernel": lambda A, B: np.triu(A @ B.T)}, "not symmetric"),
    ],
)
def test_bad_settings_are_named(moons, settings, message):
    with pytest.raises(ValueError, match=message):
        SVC(**settings).fit(*moons)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(("value", "message"), [(np.nan, "NaN"), (np.inf, "inf"), (1e300, "large")])
def test_bad_values_are_named(moons, kernel, value, message):
    X, y = moons
    X[3, 1] = value
    with pytest.raises(ValueError, match=message):
        SVC(kernel=kernel).fit(X, y)


def test_compiled_code_is_never_stale_and_needs_no_writable_folder(tmp_path):
    folder = tmp_path / "copy"
    folder.mkdir()
    shutil.copy(Path(svm.__file__).parent / "compiled" / "jit.py", folder)
    caller = "from jit import compiled\nfrom callee import g\n@compiled\ndef f():\n    return g()\n"
    (folder / "caller.py").write_text(caller)

    def run(value, **environment):
        callee = f"from jit import inner\n@inner\ndef g():\n    return {value}\n"
        (folder / "callee.py").write_text(callee)
        command = [sys.executable, "-B", "-c", "import caller; print(caller.f())"]
        environment = {**os.environ, "NUMBA_CACHE_DIR": "", **environment}
        return int(subprocess.check_output(command, cwd=folder, env=environment))

    assert [run(1), run(2)] == [1, 2]
    shutil.rmtree(folder / "__pycache__")
    blocked = folder / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even the superuser
    assert run(3, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == 3


@pytest.mark.parametrize("make", [SVC, NuSVC])
def test_asking_for_probabilities_names_the_way_to_them(make):
    for ask in (make, make().set_params, lambda **_: make().predict_proba):
        with pytest.raises((TypeError, ValueError, AttributeError), match="CalibratedClassifierCV"):
            ask(probability=True)
    assert not hasattr(make(), "predict_proba")
