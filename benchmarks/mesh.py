"""Time for a 300 × 300 mesh of decision values, beside LIBSVM."""

from functools import partial

import numpy as np

from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import estimator
from benchmarks.workloads import MESHES, available
from svm import decision_grid

TARGET = 100.0  # for the RBF and linear kernels


def main() -> bool:
    print_header(["model", "setting", "ours ms", "LIBSVM ms", "× LIBSVM", "Δf"])
    met, side = True, np.linspace(-3, 3, 300)
    for workload, (X, y) in available(MESHES):
        model, peer = (estimator(name, workload).fit(X, y) for name in ("ours", "LIBSVM"))
        points = np.dstack(np.meshgrid(side, side)).reshape(-1, 2) @ np.eye(2, X.shape[1])
        decision_grid(model, side, side)
        ours = best_time(partial(decision_grid, model, side, side), budget=0.2)
        theirs = best_time(partial(peer.decision_function, points), budget=0.2)
        gain = theirs.seconds / ours.seconds
        gap = np.abs(ours.result.ravel() - theirs.result).max()
        target = TARGET if model.kernel in ("rbf", "linear") else 0
        met &= gain >= target and gap < 0.01 * np.abs(theirs.result).max()
        times = milliseconds(ours.seconds), milliseconds(theirs.seconds)
        print_row([workload.name, workload.setting, *times, ratio(gain, target), f"{gap:.3f}"])
    return bool(met)
