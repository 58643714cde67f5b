"""Platt probabilities. They sit beside the labels, which always follow f(x)."""

import numpy as np
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedKFold

from svm_playground.experiment.arrays import Estimator, Labels, Matrix
from svm_playground.experiment.result import Result
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import DataError

FOLDS = 5
DISAGREES = "probability disagrees"


def calibrate(result: Result, report: Report = no_progress) -> Estimator:
    """A sigmoid on the model's decision values, fitted on values from folds that it never saw.

    The answer's `predict_proba` takes rows in their own units.
    """
    data = result.split.train.data
    labels, sizes = np.unique(data.y, return_counts=True)
    if sizes.min() < 2:
        raise DataError(
            "Probabilities need at least two training rows of each class, and "
            f"{labels[sizes.argmin()]} has one. Add rows of it, or turn probabilities off."
        )
    report(0.0, "Calibrating probabilities")
    folds = StratifiedKFold(
        min(FOLDS, sizes.min()), shuffle=True, random_state=result.settings.seed
    )
    calibrated = CalibratedClassifierCV(clone(result.pipeline), cv=folds, ensemble=False)
    return calibrated.fit(data.X, data.y)


def chance_columns(calibrated: Estimator, X: Matrix, predicted: Labels) -> dict[str, Labels]:
    """Each class's probability, and whether the most probable class is not the predicted one."""
    probabilities, labels = calibrated.predict_proba(X), calibrated.classes_
    columns = {f"P({label})": probabilities[:, k] for k, label in enumerate(labels)}
    return columns | {DISAGREES: labels[probabilities.argmax(axis=1)] != predicted}
