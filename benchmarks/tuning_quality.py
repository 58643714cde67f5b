"""Does tuning's pick score within one standard error of the full grid's peak, on the same folds?

A full grid on a whole file can take many minutes, so `python -m benchmarks tuning_quality` takes
a sample of each file. `python -m benchmarks.tuning_quality [NAME ...]` takes whole files.
"""

import sys

from benchmarks import tuning as timed
from benchmarks.measure import print_header, print_row
from svm_playground.experiment.search import cells, walk
from svm_playground.experiment.search.tuning import coarse_axes
from svm_playground.experiment.search.validation import validation

ROWS = {"classification": 2_000, "regression": 800}  # a regression's grid has three layers
FILES = {"data/svmguide3.txt": {}, "data/winequality-red.csv": {}, **timed.FILES, "data/a9a": {}}


def measure(name, whole) -> bool:
    experiment = timed.experiment_on(name, **FILES[name])
    split, settings = experiment.split(), experiment.settings
    folds = validation(split, settings, None if whole else ROWS[split.task])
    quick, full = (
        module.search(folds, coarse_axes(split, settings), lambda _: None)
        for module in (walk, cells)
    )
    pick, peak = next(c for c in full.cells() if c.key == quick.recommended.key), full.peak
    is_met = pick.score >= peak.score - peak.error
    exact = sum(not cell.sampled for cell in quick.cells())
    print_row(
        [
            name.split("/")[1],
            f"{len(folds.data.y):,}",
            split.rule.kind,
            f"{exact} of {len(list(full.cells()))}",
            f"{pick.score:.4f}" + ("" if is_met else " (miss)"),
            f"{peak.score:.4f} ± {peak.error:.4f}",
        ]
    )
    return is_met


def compare(names, whole) -> bool:
    print_header(["file", "rows", "split", "cells on all rows", "pick", "full grid's peak"])
    met = [measure(name, whole) for name in names]
    return all(met)


def main() -> bool:
    return compare(FILES, whole=False)


if __name__ == "__main__":
    chosen = [name for part in sys.argv[1:] or [""] for name in FILES if part in name]
    sys.exit(not compare(chosen, whole=True))
