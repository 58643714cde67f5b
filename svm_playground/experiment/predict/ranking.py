"""Put new rows in order, to act on the first N of them."""

from dataclasses import dataclass

import numpy as np

from svm_playground.experiment.arrays import Ints, Labels
from svm_playground.experiment.predict.prediction import Prediction
from svm_playground.experiment.result import Result
from svm_playground.experiment.threshold import is_positive_flagged
from svm_playground.text import class_name


@dataclass(frozen=True)
class Order:
    title: str  # of the rows that come first; it holds the user's text
    is_falling: bool  # in f(x)


def order_of(result: Result) -> Order | None:
    """None with more than two classes, where no one number orders the rows."""
    if result.split.is_regression:
        return Order(f"highest {result.split.train.data.target}", is_falling=True)
    if result.split.task == "outliers":
        return Order("oddest", is_falling=False)
    if not result.has_two_classes:
        return None
    classes = result.model.classes_
    is_falling = is_positive_flagged(result)
    return Order(f"most likely {class_name(classes[int(is_falling)])}", is_falling)


def ranked(prediction: Prediction, order: Order) -> Ints:
    f = prediction.f[:, 0]
    return np.argsort(-f if order.is_falling else f, kind="stable")


def rank_columns(prediction: Prediction, order: Order, top: int) -> dict[str, Labels]:
    ranks = np.argsort(ranked(prediction, order)) + 1
    return {"rank": ranks, f"in top {top}": ranks <= top}
