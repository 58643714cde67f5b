"""Limits, progress, stopping, starting from another fit, and memory."""

import _thread
import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning

from svm import SVC, SVR, runner


@pytest.fixture(params=[2, 4], ids=["two classes", "four classes"])
def data(request):
    return make_classification(2400, 10, n_informative=5, n_classes=request.param, random_state=0)


@pytest.fixture
def eager_reports(monkeypatch):
    monkeypatch.setattr(runner, "REPORT_EVERY", 0.0)


def test_going_on_after_a_time_limit_reaches_the_optimum(data):
    model = SVC(time_limit=0)
    with pytest.warns(ConvergenceWarning, match="time limit"):
        model.fit(*data)
    unfinished = model.machines_[0].dual
    assert not model.converged_ and model.machines_[0].out_of_time
    with pytest.warns(ConvergenceWarning):
        model.fit(*data, start=model)
    assert model.machines_[0].dual > unfinished
    model.set_params(time_limit=None).fit(*data, start=model)
    assert model.converged_ and model.stop_reason_ == ""
    expected = SVC().fit(*data).machine_values(data[0])
    assert model.machine_values(data[0]) == pytest.approx(expected, abs=0.01)


def test_max_iter_is_kept_to(moons):
    with pytest.warns(ConvergenceWarning, match="5 iterations"):
        model = SVC(max_iter=5).fit(*moons)
    assert model.n_iter_.tolist() == [5]
    assert model.duality_gap_ > 1 and not model.machines_[0].out_of_time


def test_starting_at_the_optimum_takes_no_steps(data):
    model = SVC().fit(*data)
    assert not SVC().fit(*data, start=model).n_iter_.any()


@pytest.mark.parametrize("change", [{"C": 30}, {"C": 0.01}, {"gamma": 9}, {"kernel": "linear"}])
@pytest.mark.parametrize("kind", [SVC, SVR])
def test_a_start_with_other_settings_does_not_change_the_answer(moons, kind, change):
    start = kind().fit(*moons)
    cold, warm = (kind(**change, tol=1e-7).fit(*moons, start=first) for first in (None, start))
    assert warm.machines_[0].dual == pytest.approx(cold.machines_[0].dual)
    assert warm.machines_[0].values == pytest.approx(cold.machines_[0].values, abs=1e-4)


def test_a_start_with_other_labels_is_made_feasible(moons, violation):
    X, y = moons
    relabelled = np.where(np.arange(200) % 3, y, 1 - y)
    model = SVC(kernel="linear").fit(X, relabelled, start=SVC(C=np.inf).fit(X, y))
    assert violation(model, X @ X.T, relabelled) < 1e-3


def test_a_start_from_other_rows_is_refused(moons):
    X, y = moons
    with pytest.raises(ValueError, match="other rows"):
        SVC().fit(X, y, start=SVC().fit(X[:50], y[:50]))


def test_progress_rises_and_stays_on_the_callers_thread(data, eager_reports):
    seen = []
    SVC().fit(*data, progress=lambda progress: seen.append((threading.get_ident(), progress)))
    assert {thread for thread, _ in seen} == {threading.get_ident()}
    for name in "fraction", "iterations", "seconds":
        values = [getattr(progress, name) for _, progress in seen]
        assert values == sorted(values) and values[0] < values[-1]
    assert seen[0][1].fraction >= 0 and seen[-1][1].fraction <= 1


@pytest.fixture
def ctrl_c_heard():
    """A process that a shell starts in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def cancel():
    raise InterruptedError


@pytest.mark.parametrize(
    ("stop", "error"), [(cancel, InterruptedError), (_thread.interrupt_main, KeyboardInterrupt)]
)
def test_stopping_leaves_the_earlier_fit(data, moons, eager_reports, ctrl_c_heard, stop, error):
    model, calls = SVC().fit(*moons), []
    before = model.decision_function(moons[0])

    def progress(report):
        calls.append(report)
        if len(calls) == 3:
            stop()

    with pytest.raises(error):
        model.fit(*data, progress=progress)
    assert len(calls) == 3
    assert np.array_equal(model.decision_function(moons[0]), before)


def test_fits_on_several_threads_do_not_disturb_each_other(data):
    def values(C):
        return SVC(C=C).fit(*data).machine_values(data[0])

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(values, [0.5, 1, 2, 4]))
    assert np.array_equal(together, [values(C) for C in [0.5, 1, 2, 4]])


def peak_megabytes(work):
    work()  # compiles
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def test_memory_keeps_to_the_cache_size(data):
    assert peak_megabytes(lambda: SVC(cache_size=2).fit(*data)) < 4


def test_a_sparse_matrix_is_never_made_dense():
    X = sparse.random_array((600, 2**22), density=5e-6, format="csr", rng=0)
    y = np.arange(600) % 2
    assert peak_megabytes(lambda: SVC(gamma=0.1).fit(X, y).predict(X)) < 20


def test_a_wild_start_does_not_rule_out_a_hard_margin(moons):
    X, y = moons
    with pytest.warns(ConvergenceWarning):
        start = SVC(kernel="sigmoid", gamma=2, C=1e14).fit(X, y)
    assert SVC(C=np.inf, gamma=1).fit(X, y, start=start).score(X, y) == 1
