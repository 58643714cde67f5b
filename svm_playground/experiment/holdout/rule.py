"""A rule for holding rows out, and the hold-out and folds that follow from it."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.model_selection import TimeSeriesSplit, train_test_split

from svm_playground.experiment.arrays import Ints, Labels
from svm_playground.experiment.holdout.structure import entity_of
from svm_playground.experiment.holdout.units import (
    copy_numbers,
    group_numbers,
    in_held_out_unit,
    moment_numbers,
    unit_strata,
)
from svm_playground.tables import Dataset

Folds = list[tuple[Ints, Ints]]
SplitKind = Literal["random", "group", "time"]

SHARE_FACTOR = 2.5  # how far a cut in time may move from the share asked for, to include a class


@dataclass(frozen=True)
class SplitRule:
    kind: SplitKind = "random"
    column: str = ""
    copies: int = 0  # rows that repeat another; if there are any, identical rows stay together
    reason: str = ""  # why it was chosen unasked
    problem: str = ""  # why it stands in for the rule that was wanted

    @property
    def text(self) -> str:
        """As the setting `split` has it."""
        return f"{self.kind}:{self.column}" if self.column else self.kind

    @property
    def is_plain_random(self) -> bool:
        return self.kind == "random" and not self.copies

    @property
    def new_rows(self) -> str:
        """What the held-out rows stand for."""
        groups = f"new {entity_of(self.column) or f'values of {self.column}'}"
        return {"random": "more rows like these", "group": groups, "time": "later rows"}[self.kind]

    def values(self, data: Dataset) -> "pd.Series[Any]":
        """Each row's group or time. A test file need not have the column."""
        if data.table and self.column in data.table.frame:
            return data.table.frame[self.column].iloc[data.rows].reset_index(drop=True)
        return pd.Series(np.full(len(data.y), np.nan))

    def units(self, data: Dataset) -> Ints:
        """A number for each row, shared by rows that must not be parted. Moments count upwards."""
        if self.kind == "time":
            return np.asarray(moment_numbers(self.values(data)))
        if self.kind == "group":
            return np.asarray(group_numbers(self.values(data)))
        return copy_numbers(data.X, data.y) if self.copies else np.arange(len(data.y))

    def hold_out(self, data: Dataset, share: float, seed: int) -> tuple[Ints, Ints]:
        """The training rows and the held-out rows, of which there may be none."""
        if self.kind == "random":
            kept, held = divide(data, math.ceil(share * len(data.y) - 1e-9), seed)
            if not self.copies:
                return kept, held
        units = self.units(data)
        if self.kind == "time":
            is_held = units >= _first_held_moment(units, strata(data), share)
        elif self.kind == "group" or np.isin(units[held], units[kept]).any():
            is_held = in_held_out_unit(units, strata(data), share, seed)
        else:
            return kept, held
        return np.flatnonzero(~is_held), np.flatnonzero(is_held)

    def folds(self, data: Dataset, k: int, seed: int) -> Folds:
        """Up to `k` (training, test) pairs: fewer, or none, if there are too few units.

        A class that lies in one unit is in every training part. In time, each part trains on the
        rows before its test rows, so the earliest rows are never tested.
        """
        units, classes = self.units(data), pd.factorize(strata(data))[0]
        found = _time_folds(units, k) if self.kind == "time" else self._dealt(units, data, k, seed)
        return [fold for fold in found if can_score(classes, *fold)]

    def _dealt(self, units: Ints, data: Dataset, k: int, seed: int) -> Folds:
        if self.is_plain_random:
            of_unit = pd.factorize(strata(data), sort=True)[0]
        else:
            of_unit = unit_strata(units, strata(data))
        free = np.flatnonzero(np.bincount(of_unit)[of_unit] > 1)
        # Every k-th unit of an order that is shuffled within each class.
        order = free[np.lexsort((np.random.default_rng(seed).random(len(free)), of_unit[free]))]
        masks = [np.isin(units, order[first::k]) for first in range(min(k, len(order)))]
        return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]


def can_score(classes: Labels, train: Ints, test: Ints) -> bool:
    """Whether there are rows to score, and rows of two classes (if there are two) to learn from."""
    return len(test) > 0 and len(pd.unique(classes[train])) >= min(2, len(pd.unique(classes)))


def strata(data: Dataset) -> Labels:
    """Each row's class. Regression has one."""
    return data.y if data.task == "classification" else np.zeros(len(data.y), int)


def strata_of(data: Dataset) -> tuple[Ints, Ints, Ints]:
    """The rows that may be set apart and their classes; then those that are a class alone."""
    rows = np.arange(len(data.y))
    if data.task != "classification":
        return rows, np.zeros_like(rows), rows[:0]
    codes = pd.factorize(data.y, sort=True)[0]
    is_lone = np.bincount(codes)[codes] == 1
    return rows[~is_lone], codes[~is_lone], rows[is_lone]


def divide(data: Dataset, n_apart: int, seed: int) -> tuple[Ints, Ints]:
    """The rows that stay and about `n_apart` others, class by class. A class of one row stays."""
    rows, classes, lone = strata_of(data)
    if len(rows) < 2:
        return np.concatenate([rows, lone]), np.arange(0)
    least, stratify = len(np.unique(classes)), classes if data.task == "classification" else None
    n_apart = min(max(n_apart, least), len(rows) - least)
    stay, apart = train_test_split(rows, test_size=n_apart, random_state=seed, stratify=stratify)
    return np.concatenate([stay, lone]), apart


def sample(data: Dataset, n: int, seed: int) -> Dataset:
    """About `n` rows in the classes' proportions, with no class left out.

    Take it from one side of a split: its rows keep their groups and times for any folds.
    """
    rows, _ = divide(data, len(data.y) - n, seed)
    if data.task == "classification":
        lost = np.flatnonzero(~np.isin(data.y, np.unique(data.y[rows])))
        rows = np.concatenate([rows, lost[np.unique(data.y[lost], return_index=True)[1]]])
    return data.take(rows)


def _first_held_moment(moments: Ints, classes: Labels, share: float) -> int:
    """The cut nearest to `share` that leaves the fewest classes off one side."""
    later = 1 - np.cumsum(np.bincount(moments))[:-1] / len(moments)  # the share from each cut on
    if not len(later):
        return 1
    spans = pd.Series(moments).groupby(classes).agg(["min", "max"]).to_numpy()
    cuts, distance = np.arange(1, len(later) + 1), np.abs(later - share)
    trained = np.searchsorted(np.sort(spans[:, 0]), cuts)
    unscored = np.searchsorted(np.sort(spans[:, 1]), cuts)
    is_far = np.abs(np.log(later / share)) > math.log(SHARE_FACTOR)
    is_far[distance.argmin()] = False
    cannot_fit = trained < min(2, len(spans))
    return int(cuts[np.lexsort((distance, unscored - trained, is_far, cannot_fit))[0]])


def _time_folds(moments: Ints, k: int) -> Folds:
    """scikit-learn's folds of the rows in time order, with each cut moved to a moment's start."""
    k = min(k, len(moments) - 1)
    if k < 2:
        return []
    in_order = np.sort(moments)
    starts = np.unique([in_order[test[0]] for _, test in TimeSeriesSplit(k).split(in_order)])
    return [
        (np.flatnonzero(moments < start), np.flatnonzero((start <= moments) & (moments < end)))
        for start, end in zip(starts, [*starts[1:], in_order[-1] + 1], strict=True)
    ]
