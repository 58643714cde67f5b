"""Time for the Shapley values of one row, beside `shap.KernelExplainer`.

The explainer calls the model on mixed rows, so it is timed twice: on LIBSVM's model, which is the
target's peer, and on ours, which predicts far faster. It is exact up to eleven columns and samples
beyond that; Δφ is its largest difference from our values, as a share of the largest value.
"""

from functools import partial
from typing import Any

import numpy as np
import shap

from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import estimator, values
from benchmarks.workloads import Workload, available, bundled, csv_file, generated
from svm.shapley import contributions

BACKGROUND = 100
TARGET = 200.0
WORKLOADS = [
    Workload("breast cancer, 30 columns", lambda: bundled("breast_cancer")),
    Workload("abalone", lambda: csv_file("abalone.csv"), {"C": 10}, "SVR"),
    Workload("generated 300 × 12", lambda: generated(300, 12)),
    Workload("generated 2,000 × 20", lambda: generated(2000, 20)),
    Workload("generated 1,000 × 100", lambda: generated(1000, 100)),
]


def explained(model: Any, row: Any, background: Any) -> Any:
    explainer = shap.KernelExplainer(partial(values, model), background)
    return explainer.shap_values(row, l1_reg=False, silent=True)


def main() -> bool:
    peers = ["shap on LIBSVM", "shap on our model"]
    times, gains = (f"{name} ms" for name in ("ours", *peers)), (f"× {name}" for name in peers)
    print_header(["model", "support vectors", *times, *gains, "Δφ"])
    met = True
    for workload, (X, y) in available(WORKLOADS):
        np.random.seed(0)  # the explainer samples from NumPy's global generator
        rows = X[-1:], X[:: len(X) // BACKGROUND][:BACKGROUND]
        model, theirs = (estimator(name, workload).fit(X, y) for name in ("ours", "LIBSVM"))
        contributions(model, *rows)
        ours = best_time(partial(contributions, model, *rows))
        runs = [best_time(partial(explained, each, *rows)) for each in (theirs, model)]
        gain, on_ours = (run.seconds / ours.seconds for run in runs)
        gap = np.abs(ours.result - runs[0].result).max() / np.abs(ours.result).max()
        met &= gain >= TARGET and gap < 0.05
        spent = (milliseconds(run.seconds) for run in (ours, *runs))
        found = ratio(gain, TARGET), ratio(on_ours, 1), f"{gap:.1%}"
        print_row([workload.name, f"{len(model.support_):,}", *spent, *found])
    return bool(met)
