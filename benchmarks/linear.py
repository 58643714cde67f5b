"""The linear kernel on many rows, beside LIBLINEAR. Ours must reach an objective no higher."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import estimator
from benchmarks.workloads import LINEAR, available
from svm.arrays import is_sparse


def _objective(model: Any, X: Any, y: Any) -> float:
    margins = np.where(y == model.classes_[1], 1, -1) * model.decision_function(X)
    return float(np.square(model.coef_).sum() / 2 + model.C * np.maximum(1 - margins, 0).sum())


def main() -> bool:
    print_header(["data", "setting", "ours ms", "LIBLINEAR ms", "× LIBLINEAR", "its objective"])
    met = True
    for workload, (X, y) in available(LINEAR):
        model = estimator("ours", workload).fit(X[::5], y[::5])  # compiles
        peer = LinearSVC(loss="hinge", tol=1e-2, C=model.C, random_state=0)
        ours = best_time(partial(model.fit, X, y))
        with warnings.catch_warnings(action="ignore"):  # it often ends at its limit of passes
            theirs = best_time(partial(peer.fit, X, y))
        target = 1 if is_sparse(X) else 10 if len(y) >= 50_000 else 2
        gain = theirs.seconds / ours.seconds
        excess = _objective(peer, X, y) / _objective(model, X, y) - 1
        met &= model.converged_ and gain >= target and excess >= 0
        times = milliseconds(ours.seconds), milliseconds(theirs.seconds)
        print_row([workload.name, workload.setting, *times, ratio(gain, target), f"{excess:+.4%}"])
    return bool(met)
