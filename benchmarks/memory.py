"""Peak memory of large fits: the kernel cache's budget, plus an amount that follows the data."""

import time
import tracemalloc

from benchmarks.measure import print_header, print_row
from benchmarks.peers import estimator
from benchmarks.workloads import LARGE, available
from svm.arrays import is_sparse

MB = 2**20
COPIES, PER_ROW = 4, 400  # allowed beyond the cache: copies of the data, and bytes a row


def main() -> bool:
    print_header(["data", "setting", "data MB", "peak MB", "allowed MB", "seconds"])
    met = True
    for workload, (X, y) in available(LARGE):
        model = estimator("ours", workload).fit(X[:1500], y[:1500])
        size = X.data.nbytes + X.indices.nbytes if is_sparse(X) else X.nbytes
        tracemalloc.start()
        started = time.perf_counter()
        model.fit(X, y)
        seconds, peak = time.perf_counter() - started, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        allowed = model.cache_size * MB + COPIES * size + PER_ROW * len(y)
        met &= model.converged_ and peak <= allowed
        sizes = (f"{count / MB:.0f}" for count in (size, peak, allowed))
        print_row([workload.name, workload.setting, *sizes, f"{seconds:.1f}"])
    return bool(met)
