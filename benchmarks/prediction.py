"""Time for the decision values of 10,000 rows, beside LIBSVM and oneDAL."""

from functools import partial

import numpy as np

from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import LIBRARIES, PEERS, estimator, values
from benchmarks.workloads import PREDICTIONS, available

ROWS = 10_000
TARGETS = {"LIBSVM": 10.0, "oneDAL": 1.0}


def main() -> bool:
    times, ratios = (f"{name} ms" for name in LIBRARIES), (f"× {name}" for name in PEERS)
    print_header(["model", "setting", *times, *ratios, "Δf LIBSVM"])
    met = True
    for workload, (X, y) in available(PREDICTIONS):
        rows, runs = X[np.arange(ROWS) % len(y)], {}
        for name in LIBRARIES:
            model = estimator(name, workload).fit(X, y)
            values(model, X[:1])
            runs[name] = best_time(partial(values, model, rows), budget=0.3)
        gains = {name: runs[name].seconds / runs["ours"].seconds for name in PEERS}
        gap = np.abs(runs["ours"].result - runs["LIBSVM"].result).max()
        met &= gap < 0.05 and all(gains[name] >= TARGETS[name] for name in PEERS)
        print_row(
            [
                workload.name,
                workload.setting,
                *(milliseconds(run.seconds) for run in runs.values()),
                *(ratio(gains[name], TARGETS[name]) for name in PEERS),
                f"{gap:.3f}",
            ]
        )
    return bool(met)
