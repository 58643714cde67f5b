"""`svm.grid_search` beside `GridSearchCV`: 11 C × 10 γ × 5 folds, with the scaler in the fold."""

from functools import partial

import joblib
import numpy as np
import sklearn.svm
from sklearn import datasets
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import svm
from benchmarks import workloads
from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio

TARGET = 30
SAME_SCORE = 0.005  # two solvers that stop at the same tol may differ on a borderline row or two
GRID = {"C": 2.0 ** np.arange(-5, 16, 2), "gamma": 2.0 ** np.arange(-15, 4, 2)}
ONE_JOB_ROWS = 200  # only on data this small might one process step-poller several

WORKLOADS = {
    "moons 200 × 2": partial(workloads.moons, 200),
    "iris 150 × 4, three classes": partial(datasets.load_iris, return_X_y=True),
    "breast cancer 569 × 30": partial(datasets.load_breast_cancer, return_X_y=True),
    "generated 500 × 500": partial(workloads.generated, 500, 500),
    "digits 1,797 × 64, ten classes": partial(datasets.load_digits, return_X_y=True),
    "generated 2,000 × 20": partial(workloads.generated, 2000, 20),
    "moons 2,000 × 2": partial(workloads.moons, 2000),
}


def pipeline(model):
    return Pipeline([("scale", StandardScaler()), ("svm", model)])


def ours(X, y):
    return svm.grid_search(pipeline(svm.SVC()), X, y, GRID).mean_score


def peer(X, y, n_jobs, grid=GRID):
    named = {f"svm__{name}": values for name, values in grid.items()}
    model = pipeline(sklearn.svm.SVC(break_ties=True))
    search = GridSearchCV(model, named, n_jobs=n_jobs, refit=False)
    return search.fit(X, y).cv_results_["mean_test_score"]


def measure(name) -> bool:
    X, y = WORKLOADS[name]()
    cores = joblib.cpu_count()
    svm.grid_search(svm.SVC(), X[::5], y[::5], {"C": [1]})  # compiles
    peer(X[::5], y[::5], cores, {"C": [1, 2]})  # starts the worker processes
    mine = best_time(partial(ours, X, y), budget=2, runs=10)
    choices = {cores, 1} if len(y) <= ONE_JOB_ROWS else {cores}
    timings = {n: best_time(partial(peer, X, y, n)) for n in choices}
    n_jobs, theirs = min(timings.items(), key=lambda item: item[1].seconds)
    speed, apart = theirs.seconds / mine.seconds, np.abs(mine.result - theirs.result)
    times = milliseconds(mine.seconds), milliseconds(theirs.seconds)
    print_row([name, *times, n_jobs, ratio(speed, TARGET), f"{apart.max():.4f}"])
    return speed >= TARGET and bool(apart.max() <= SAME_SCORE)


def main() -> bool:
    titles = "data", "ours, ms", "GridSearchCV, ms", "its best n_jobs", "speed-up"
    print_header([*titles, "largest difference in a cell's score"])
    met = [measure(name) for name in WORKLOADS]
    return all(met)
