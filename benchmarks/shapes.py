"""The fit benchmark on less usual shapes, among them those that suit this solver least."""

from benchmarks.fit import compare
from benchmarks.workloads import SHAPES


def main() -> bool:
    return compare(SHAPES, {"LIBSVM": 4.0, "oneDAL": 2.0}, mean_target=10.0)
