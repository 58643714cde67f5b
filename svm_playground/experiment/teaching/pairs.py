"""Two classes and not too many rows, out of any classification data."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from svm_playground.experiment.arrays import subsample
from svm_playground.experiment.split import Rows, Split

MAX_ROWS = 1_000


def class_pairs(split: Split) -> list[tuple[str, str]]:
    """In the order of a one-vs-one model's machines."""
    return list(combinations(np.unique(split.train.data.y).tolist(), 2))


def two_classes(split: Split, pair: int) -> Split:
    """The training rows of one pair of classes. Fewer than two are left for `fit` to refuse."""
    if not (pairs := class_pairs(split)):
        return split
    chosen = pairs[pair if pair < len(pairs) else 0]
    members = [np.flatnonzero(split.train.data.y == label) for label in chosen]
    total = sum(map(len, members))
    kept = [each[subsample(len(each), max(1, len(each) * MAX_ROWS // total))] for each in members]
    rows = np.sort(np.concatenate(kept))
    train = Rows(split.train.data.take(rows), split.train.Z[rows])
    available = split.available if len(pairs) == 1 else total
    return replace(split, train=train, test=None, available=available)
