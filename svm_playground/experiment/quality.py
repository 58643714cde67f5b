"""How good a classifier is, class by class, and which rows it finds hardest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import auc, confusion_matrix, precision_recall_fscore_support, roc_curve
from sklearn.pipeline import Pipeline

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats, Ints
from svm_playground.experiment.machines import AlphaGroup
from svm_playground.experiment.result import Result, Scored
from svm_playground.experiment.split import Rows
from svm_playground.tables import output_names


@dataclass(frozen=True, eq=False)
class Confusion:
    """Rows are true classes and columns predicted ones. A ratio of nothing to nothing is NaN."""

    classes: tuple[str, ...]
    counts: Ints
    precision: Floats
    recall: Floats
    f1: Floats


@dataclass(frozen=True, eq=False)
class Roc:
    label: str
    false_rate: Floats
    true_rate: Floats
    auc: float


def confusion(classes: tuple[str, ...], scored: Scored) -> Confusion:
    index, labels = pd.Index(classes), np.arange(len(classes))  # codes sort far quicker than text
    codes = [index.get_indexer(pd.Index(y)) for y in (scored.y, scored.predicted)]
    scores = precision_recall_fscore_support(*codes, labels=labels, zero_division=np.nan)
    return Confusion(classes, confusion_matrix(*codes, labels=labels), *scores[:3])


def roc_curves(result: Result, scored: Scored) -> list[Roc]:
    """Each class against the rest; with two classes, only the one where f is positive."""
    scores, labels = estimators.class_scores(result.model, scored.f), result.model.classes_
    curves = []
    for k in range(len(labels) == 2, len(labels)):
        members = scored.y == labels[k]
        if members.any() and not members.all():
            false_rate, true_rate, _ = roc_curve(members, scores[:, k])
            curves.append(Roc(str(labels[k]), false_rate, true_rate, auc(false_rate, true_rate)))
    return curves


def row_facts(result: Result) -> pd.DataFrame:
    """α, group and slack of each training row: with several machines, the largest that it has."""
    alpha, group, slack = np.zeros((3, len(result.split.train)))
    for machine in result.machines:
        rows = machine.rows
        alpha[rows] = np.where(np.abs(machine.alpha) > alpha[rows], machine.alpha, alpha[rows])
        group[rows] = np.maximum(group[rows], machine.group)
        slack[rows] = np.maximum(slack[rows], machine.slack)
    captions = np.array([kind.caption for kind in AlphaGroup])
    return pd.DataFrame({"alpha": alpha, "group": captions[group.astype(int)], "slack": slack})


def hardest_rows(result: Result, most: int = 50) -> pd.DataFrame:
    """The training rows with most slack, as they stand in the file: candidates for wrong labels."""
    slack = row_facts(result)["slack"].to_numpy()
    rows = np.argsort(-slack, kind="stable")[: min(most, np.count_nonzero(slack))]
    ranking = {"slack": slack[rows], "predicted": result.train.predicted[rows]}
    return beside(original_rows(result.split.train, rows), ranking)


def original_rows(part: Rows, rows: Ints) -> pd.DataFrame:
    """Some rows with all their columns as they were read, indexed by row number from 1."""
    data = part.data.take(rows)
    if data.table:
        frame = data.table.take(data.rows)
    else:
        columns = {name: data.column(name) for name in data.features}
        frame = pd.DataFrame(columns | ({data.target: data.y} if data.target else {}))
    return frame.set_axis(pd.Index(data.rows + 1, name="row"))


def beside(frame: pd.DataFrame, ours: dict[str, np.ndarray]) -> pd.DataFrame:
    """`frame` with our columns in front, renamed if the user's own have those names."""
    front = {}
    for name, values in ours.items():
        while name in frame.columns:
            name += " (SVM)"
        front[name] = values
    return pd.concat([pd.DataFrame(front, frame.index), frame], axis=1)


def feature_weights(result: Result, pair: int) -> "pd.Series[float] | None":
    """w by prepared feature, if the model is linear."""
    w = estimators.weights_of(result.model)
    if w is None:
        return None
    settings, preparer = result.settings, result.split.preparer
    if settings.large == "pca":
        names = [f"Component {k + 1}" for k in range(w.shape[1])]
    elif isinstance(preparer, Pipeline):  # it ends by keeping the chosen features
        names = list(settings.only)
    else:
        names = output_names(result.split.train.data, preparer)
    return pd.Series(w[result.machine_index(pair)], names)
