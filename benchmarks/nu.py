"""Time to fit ν-SVC, ν-SVR and one-class, beside LIBSVM."""

import statistics
from functools import partial

import numpy as np

from benchmarks.fit import SAME
from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import estimator, values
from benchmarks.workloads import NU_FITS, available

TARGET, MEAN_TARGET = 3.0, 8.0


def main() -> bool:
    print_header(["data", "setting", "ours ms", "LIBSVM ms", "× LIBSVM", "Δf"])
    met, gains = True, []
    for workload, (X, y) in available(NU_FITS):
        model, peer = estimator("ours", workload).fit(X, y), estimator("LIBSVM", workload)
        ours, theirs = (best_time(partial(each.fit, X, y)) for each in (model, peer))
        sample = X[:: 1 + len(y) // 300]
        gap = np.abs(values(model, sample) - values(peer, sample)).max()
        gains.append(theirs.seconds / ours.seconds)
        met &= model.converged_ and gap < SAME and gains[-1] >= TARGET
        times = milliseconds(ours.seconds), milliseconds(theirs.seconds)
        print_row([workload.name, workload.setting, *times, ratio(gains[-1], TARGET), f"{gap:.3f}"])
    mean = statistics.geometric_mean(gains)
    print(f"\nGeometric mean: {ratio(mean, MEAN_TARGET)}")
    return bool(met and mean >= MEAN_TARGET)
