"""Platt probabilities. They sit beside the labels, which always follow f(x)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedKFold

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Estimator, Floats, Labels, Matrix
from svm_playground.experiment.folds import out_of_fold
from svm_playground.experiment.result import Result
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import DataError

FOLDS = 5
DISAGREES = "probability disagrees"


class _GivenScores(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Hands scikit-learn's calibration scores that are already known.

    Left to find them itself, it refuses folds that do not test every row, as those in time do not.
    """

    def __init__(self, classes: Labels) -> None:
        self.classes = classes

    def fit(self, scores: Floats, y: Labels) -> Self:
        self.classes_ = self.classes
        return self

    def decision_function(self, scores: Floats) -> Floats:
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, scores: Floats) -> Any:
        return self.classes[estimators.class_scores(self, scores).argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class Calibrated:
    result: Result
    sigmoids: Estimator

    @property
    def classes_(self) -> Labels:
        return np.asarray(self.result.model.classes_)

    def predict_proba(self, X: Matrix) -> Floats:
        """For rows in their own units."""
        model = self.result.model
        f = estimators.values(model, self.result.split.preparer.transform(X))
        scores = f if f.shape[1] == 1 else estimators.class_scores(model, f)
        return np.asarray(self.sigmoids.predict_proba(scores))


def calibrate(result: Result, report: Report = no_progress) -> Calibrated:
    """A sigmoid on the model's decision values, fitted on values from folds that it never saw."""
    split, seed = result.split, result.settings.seed
    data = split.train.data
    labels, sizes = np.unique(data.y, return_counts=True)
    if sizes.min() < 2:
        raise DataError(
            "Probabilities need at least two training rows of each class, and "
            f"{labels[sizes.argmin()]} has one. Add rows of it, or turn probabilities off."
        )
    if split.rule.is_plain_random:
        splitter = StratifiedKFold(min(FOLDS, sizes.min()), shuffle=True, random_state=seed)
        folds = list(splitter.split(data.y, data.y))
    else:
        folds = split.rule.folds(data, FOLDS, seed)
    found = out_of_fold(split, result.settings, report, folds=folds)
    scores, y = found.scores[found.scored], data.y[found.scored]
    if unscored := sorted(set(labels) - set(y)):
        raise DataError(
            f"Probabilities need a fold that tests each class, and with {split.rule.new_rows} held "
            f"out none tests {unscored[0]}. Choose another split, or turn probabilities off."
        )
    everything = [(np.arange(len(y)),) * 2]
    sigmoids = CalibratedClassifierCV(_GivenScores(labels), cv=everything).fit(scores, y)
    return Calibrated(result, sigmoids)


def chance_columns(calibrated: Calibrated, X: Matrix, predicted: Labels) -> dict[str, Labels]:
    """Each class's probability, and whether the most probable class is not the predicted one."""
    probabilities, labels = calibrated.predict_proba(X), calibrated.classes_
    columns = {f"P({label})": probabilities[:, k] for k, label in enumerate(labels)}
    return columns | {DISAGREES: labels[probabilities.argmax(axis=1)] != predicted}
