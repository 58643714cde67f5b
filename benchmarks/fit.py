"""Time to fit, beside LIBSVM and oneDAL."""

import statistics
from functools import partial

import numpy as np

from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import LIBRARIES, PEERS, estimator, values
from benchmarks.workloads import FITS, Workload, available

SMALL = 0.010  # seconds of LIBSVM; quicker fits have the lower target
TARGETS = {"LIBSVM": 4.0, "oneDAL": 3.0}
SMALL_TARGET, MEAN_TARGET = 1.5, 20.0
SAME = 0.05  # in f, whose margin is at ±1; two fits at tol = 0.001 can be this far apart


def compare(workloads: list[Workload], targets: dict[str, float], mean_target: float) -> bool:
    """Print a table of fits, and say whether they meet the targets."""
    times, ratios = (f"{name} ms" for name in LIBRARIES), (f"× {name}" for name in PEERS)
    print_header(["data", "setting", *times, *ratios, *(f"Δf {name}" for name in PEERS)])
    met, large = True, []
    for workload, (X, y) in available(workloads):
        estimator("ours", workload).fit(X, y)  # compiles, or loads compiled code
        fits = {name: best_time(partial(estimator(name, workload).fit, X, y)) for name in LIBRARIES}
        ours, small = fits["ours"], fits["LIBSVM"].seconds < SMALL
        sample = X[:: 1 + len(y) // 300]
        f = {name: values(fit.result, sample) for name, fit in fits.items()}
        gaps = {name: np.abs(f[name] - f["ours"]).max() for name in PEERS}
        gains = {name: fits[name].seconds / ours.seconds for name in PEERS}
        least = {name: SMALL_TARGET if small else targets[name] for name in PEERS}
        met &= ours.result.converged_ and gaps["LIBSVM"] < SAME
        met &= all(gains[name] >= least[name] for name in PEERS)
        large += [] if small else [gains["LIBSVM"]]
        print_row(
            [
                workload.name,
                workload.setting,
                *(milliseconds(fit.seconds) for fit in fits.values()),
                *(ratio(gains[name], least[name]) for name in PEERS),
                *(f"{gap:.3f}" for gap in gaps.values()),
            ]
        )
    mean = statistics.geometric_mean(large)
    print(f"\nGeometric mean where LIBSVM needs over 10 ms: {ratio(mean, mean_target)}")
    return bool(met and mean >= mean_target)


def main() -> bool:
    return compare(FITS, TARGETS, MEAN_TARGET)
