"""`predict` with many classes beside LIBSVM, and the memory that it needs for many rows."""

import tracemalloc
from functools import partial

import numpy as np

from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import estimator
from benchmarks.workloads import MANY_CLASSES, available

ROWS, MANY_ROWS = 5000, 100_000
TARGET, MAX_MEGABYTES, AGREEMENT = 3.0, 50, 0.99


def main() -> bool:
    peak_title = f"peak MB for {MANY_ROWS:,} rows"
    print_header(["model", "setting", "ours ms", "LIBSVM ms", "× LIBSVM", "same class", peak_title])
    met = True
    for workload, (X, y) in available(MANY_CLASSES):
        model = estimator("ours", workload).set_params(break_ties=False).fit(X, y)
        peer, rows = estimator("LIBSVM", workload).fit(X, y), X[np.arange(MANY_ROWS) % len(y)]
        model.predict(X)  # compiles
        ours, theirs = (best_time(partial(each.predict, rows[:ROWS])) for each in (model, peer))
        tracemalloc.start()
        model.predict(rows)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        gain, same = theirs.seconds / ours.seconds, np.mean(ours.result == theirs.result)
        met &= gain >= TARGET and same >= AGREEMENT and peak <= MAX_MEGABYTES
        times = milliseconds(ours.seconds), milliseconds(theirs.seconds)
        cells = *times, ratio(gain, TARGET), f"{same:.1%}", f"{peak:.0f}"
        print_row([workload.name, workload.setting, *cells])
    return bool(met)
