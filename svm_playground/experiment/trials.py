"""Try a change of settings on folds of the training rows, before it is offered."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.folds import OutOfFold, out_of_fold
from svm_playground.experiment.holdout.rule import sample
from svm_playground.experiment.result import Result, parts_of_score
from svm_playground.jobs import Report
from svm_playground.settings import Settings
from svm_playground.tables import Dataset
from svm_playground.text import score

MAX_ROWS = 3_000
SECONDS_A_FIT = 3.0
LEAST_GAIN = 0.005
LEAST_BALANCED_GAIN = 0.02  # a rare class leaves too few rows in a fold to measure the noise by


@dataclass(frozen=True, eq=False)
class Trials:
    result: Result
    report: Report
    done: dict[Settings, OutOfFold | None] = field(default_factory=dict)

    @cached_property
    def data(self) -> Dataset:
        data = self.result.split.train.data
        return sample(data, MAX_ROWS, self.result.settings.seed) if len(data.y) > MAX_ROWS else data

    def run(self, **changes: Any) -> OutOfFold | None:
        """None if there are too few rows, or the model cannot be fitted to some fold."""

        def progress(fraction: float, status: str, partial: object = None) -> None:
            self.report(fraction, "Trying other settings")

        settings = replace(self.result.settings, **changes)
        if settings not in self.done:
            try:
                self.done[settings] = out_of_fold(
                    self.result.split, settings, progress, SECONDS_A_FIT, data=self.data
                )
            except ValueError:
                self.done[settings] = None
        return self.done[settings]

    def gain(self, changes: dict[str, Any]) -> str:
        """What the change gains, in words; empty unless that is more than the folds' noise.

        Class weights are judged by balanced accuracy, since they give up accuracy on purpose.
        """
        by_class = bool(self.result.settings.balanced or changes.get("balanced"))
        after = self.run(**changes)
        if after and after.converged and self.result.stop_reason:
            return f"On folds of the training rows it converges, and scores {score(mean(after))}."
        # Folds weigh their own rows afresh, so weights that are out of date are tried as none.
        start = {"balanced": False} if changes.get("balanced") else {}
        if not (after and after.converged and (before := self.run(**start))):
            return ""
        rows = before.scored
        steps = pd.Series(parts(after, by_class) - parts(before, by_class))
        by_fold = steps.groupby(before.fold[rows]).mean()
        noise = LEAST_BALANCED_GAIN if start else by_fold.std() / np.sqrt(len(by_fold))
        if not steps.mean() > max(LEAST_GAIN, noise):
            return ""
        metric = self.result.metric
        metric = f"balanced {metric}" if by_class and metric == "accuracy" else metric
        return (
            f"On folds of the training rows, {metric} rises from {score(mean(before, by_class))} "
            f"to {score(mean(after, by_class))}."
        )


def parts(found: OutOfFold, by_class: bool = False) -> Floats:
    """A number for each scored row, whose mean is R², accuracy or balanced accuracy."""
    y, predicted = found.y[found.scored], found.predicted[found.scored]
    if y.dtype.kind == "f" or not by_class:
        return parts_of_score(y, predicted)
    codes = pd.factorize(y)[0]
    sizes = np.bincount(codes)
    return np.asarray(parts_of_score(y, predicted) * len(y) / (len(sizes) * sizes[codes]))


def mean(found: OutOfFold, by_class: bool = False) -> float:
    return float(parts(found, by_class).mean())
