"""The training rows as seen by models that were fitted without them."""

from dataclasses import dataclass, replace

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats, Ints, Labels
from svm_playground.experiment.holdout.rule import Folds
from svm_playground.experiment.result import NeedsPoints, fit
from svm_playground.experiment.split import Split, prepared
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import Settings
from svm_playground.tables import Dataset


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """One entry for each row. Only those that are `scored` mean anything."""

    y: Labels
    fold: Ints  # −1 for a row that no fold tests
    predicted: Labels
    scores: Floats  # f(x) in one column; with several classes, a column for each, in sorted order
    converged: bool

    @property
    def scored(self) -> Ints:
        return np.flatnonzero(self.fold >= 0)

    @property
    def f(self) -> Floats:
        """For two classes or regression. NaN where no fold tests the row."""
        return self.scores[:, 0]


def out_of_fold(
    split: Split,
    settings: Settings,
    report: Report = no_progress,
    time_limit: float | None = None,
    *,
    data: Dataset | None = None,
    folds: Folds | None = None,
) -> OutOfFold:
    """On the split's training rows, or `data` from among them, with the split's own folds."""
    data = data or split.train.data
    folds = split.rule.folds(data, settings.folds, settings.seed) if folds is None else folds
    if not folds:
        raise NeedsPoints(
            f"There are too few training rows to cross-validate for {split.rule.new_rows}. "
            "Add rows, or choose another split on the Data page."
        )
    classes = np.unique(data.y) if split.task == "classification" else data.y[:0]
    scores = np.full((len(data.y), len(classes) if len(classes) > 2 else 1), np.nan)
    fold, predicted = np.full(len(data.y), -1), data.y.copy()
    converged = True
    settings = replace(settings, removed=frozenset(), placed=())  # `data` holds any edits already
    for k, (train, test) in enumerate(folds):

        def progress(fraction: float, status: str, partial: object = None, k: int = k) -> None:
            report((k + fraction) / len(folds), f"Fitting fold {k + 1} of {len(folds)}")

        progress(0.0, "")
        part = prepared(split.source, data.take(train), data.take(test), settings)
        result = fit(part, settings, progress, time_limit=time_limit)
        assert result.test
        converged &= not result.stop_reason
        fold[test], predicted[test] = k, result.test.predicted
        if scores.shape[1] == 1:
            scores[test] = result.test.f
        else:
            known = estimators.class_scores(result.model, result.test.f)
            scores[test] = known.min()  # for any class that this fold has not seen
            scores[np.ix_(test, np.searchsorted(classes, result.model.classes_))] = known
    return OutOfFold(data.y, fold, predicted, scores, converged)
