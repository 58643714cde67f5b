"""A whole tuning beside scikit-learn's `cross_val_score` of one default setting, on real files."""

from dataclasses import replace
from functools import partial

import joblib
import sklearn.svm
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline

from benchmarks.measure import SHARED_DATA, best_time, milliseconds, print_header, print_row, ratio
from svm_playground.experiment import Experiment, Files, Upload, estimators
from svm_playground.experiment.search import tuning
from svm_playground.experiment.split import unfitted_preparer
from svm_playground.settings import Settings

TARGET = 1
FILES = {  # with the settings that differ from those of an upload
    "data/svmguide1": {"holdout": 0.0},
    "data/abalone.csv": {},
    "more-data/spam_kaggle.csv": {},
    "more-data/parkinsons_updrs.data": {
        "target": "total_UPDRS",
        "roles": (("motor_UPDRS", "drop"),),
    },
    "data/Telco-Customer-Churn.csv": {},
    "data/AirQualityUCI_decimal_points.csv": {"target": "T"},
    "data/magic04.data": {},
}


def experiment_on(name, **settings):
    path = SHARED_DATA.parent / name
    files = Files(Upload.read(path.name, path.read_bytes()))
    return Experiment(replace(Settings.of("upload"), **settings), files)


def peer(folds, n_jobs):
    """The model that an upload opens with, by LIBSVM, on the same folds."""
    split, settings, data = folds.split, folds.settings, folds.data
    model = sklearn.svm.SVC()
    if split.is_regression:
        scale, epsilon = split.target_scale, estimators.epsilon_of(settings, split)
        model = sklearn.svm.SVR(C=scale, epsilon=epsilon, tol=1e-3 * scale)
    pipeline = Pipeline([("prepare", unfitted_preparer(data, settings)), ("model", model)])
    return cross_val_score(pipeline, data.X, data.y, cv=folds.folds, n_jobs=n_jobs).mean()


def measure(name) -> bool:
    experiment = experiment_on(name, **FILES[name])
    folds = tuning.validation_of(experiment)  # reading and splitting are outside both clocks
    ours = best_time(partial(tuning.tune, experiment), budget=1)
    serial, parallel = (
        best_time(partial(peer, folds, n_jobs), budget=1) for n_jobs in (1, joblib.cpu_count())
    )
    speed = min(serial.seconds, parallel.seconds) / ours.seconds
    times = [milliseconds(each.seconds) for each in (ours, serial, parallel)]
    scores = f"{ours.result.recommended.score:.3f}", f"{serial.result:.3f}"
    print_row([name.split("/")[1], f"{len(folds.data.y):,}", *times, ratio(speed, TARGET), *scores])
    return speed >= TARGET


def main() -> bool:
    for name in "data/svmguide1", "data/winequality-red.csv":  # compiles, and starts the workers
        experiment = experiment_on(name)
        tuning.tune(experiment)
        peer(tuning.validation_of(experiment), joblib.cpu_count())
    titles = "file", "rows", "tuning, ms", "one setting, ms", "on every core, ms", "speed-up"
    print_header([*titles, "tuned score", "default score"])
    met = [measure(name) for name in FILES]
    return all(met)
