"""Two other kinds of model, with their default settings, on the same split."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from threadpoolctl import threadpool_limits

from svm_playground.experiment.arrays import Estimator, Floats, Labels, subsample
from svm_playground.experiment.context.intervals import blocks_of, margin_of_error
from svm_playground.experiment.result import Result, parts_of_score, score_of
from svm_playground.experiment.split import Split
from svm_playground.jobs import Report, no_progress
from svm_playground.text import score

MAX_ROWS = 50_000
MAX_TREE_WORK = 3e7  # (rows + 10,000 for the bins) × features × classes: a few seconds
CLEAR_GAIN = 0.01


@dataclass(frozen=True, eq=False)
class Rival:
    """A model's answers for the held-out rows."""

    title: str
    y: Labels
    predicted: Labels
    f: Floats | None  # with two classes, it rises towards `positive`
    positive: str = ""

    @property
    def score(self) -> float:
        return score_of(self.y, self.predicted)

    @property
    def auc(self) -> float | None:
        parts = self.parts_of_auc()
        return None if parts is None else float(parts.mean())

    def parts_of_score(self) -> Floats:
        return parts_of_score(self.y, self.predicted)

    def parts_of_auc(self) -> Floats | None:
        """The same for the AUC, from the share of the other class that a row outranks (DeLong)."""
        is_positive = self.y == self.positive
        if self.f is None or is_positive.all() or not is_positive.any():
            return None
        signed, shares = np.where(is_positive, self.f, -self.f), np.empty(len(self.y))
        for side in (is_positive, ~is_positive):
            others = np.sort(-signed[~side])
            below = sum(np.searchsorted(others, signed[side], end) for end in ("left", "right"))
            shares[side] = below / (2 * len(others))
        auc, size = shares[is_positive].mean(), np.bincount(is_positive)[is_positive.astype(int)]
        return np.asarray(auc + (shares - auc) * len(shares) / size)


def rivals_of(split: Split, balanced: bool, report: Report = no_progress) -> tuple[Rival, ...]:
    """Trees are left out where the data is sparse, or so wide that they would take long."""
    if not split.test:
        return ()
    rows = subsample(len(split.train), MAX_ROWS)
    Z, y, test = split.train.Z[rows], split.train.data.y[rows], split.test
    n_classes = 0 if split.is_regression else len(set(y))
    weights = {"class_weight": "balanced" if balanced else None}
    options = {"random_state": 0, "early_stopping": False}  # which would split rows at random
    models: dict[str, Estimator] = (
        {
            "ridge regression": Ridge(),
            "boosted trees": HistGradientBoostingRegressor(**options),
        }
        if split.is_regression
        else {
            "logistic regression": LogisticRegression(max_iter=300, **weights),
            "boosted trees": HistGradientBoostingClassifier(**options, **weights),
        }
    )
    work = (len(y) + 10_000) * Z.shape[1] * (n_classes if n_classes > 2 else 1)
    if sparse.issparse(Z) or work > MAX_TREE_WORK:
        del models["boosted trees"]
    found = []
    for k, (title, model) in enumerate(models.items()):
        report(k / len(models), f"Fitting {title}, to compare")
        with threadpool_limits(1, "openmp"):  # its threads would spin beside other visitors' fits
            predicted = model.fit(Z, y).predict(test.Z)
            f = model.decision_function(test.Z) if n_classes == 2 else None
        positive = model.classes_[1] if n_classes == 2 else ""
        found.append(Rival(title, test.data.y, predicted, f, positive))
    return tuple(found)


def own_answers(result: Result) -> Rival:
    assert result.test
    f, positive = None, ""
    if result.has_two_classes:
        f, positive = result.test.f[:, 0], result.model.classes_[1]
    return Rival("this model", result.test.y, result.test.predicted, f, positive)


def rivals_table(result: Result, rivals: tuple[Rival, ...]) -> tuple[list[str], list[list[str]]]:
    """A header, and a row for this model and for each rival."""
    header = ["Same held-out rows", result.metric, *(["AUC"] if rivals[0].auc is not None else [])]
    rows = [
        [each.title, *(score(s) for s in (each.score, each.auc) if s is not None)]
        for each in (own_answers(result), *rivals)
    ]
    return header, rows


def rivals_sentence(result: Result, rivals: tuple[Rival, ...]) -> str:
    """Names the rival that wins by most, if it wins by more than chance on the same rows."""
    if not (rivals and result.split.test):
        return ""
    own, blocks = own_answers(result), blocks_of(result.split.rule, result.split.test.data)
    measures = {"AUC": Rival.parts_of_auc}
    if not result.threshold:  # a threshold gives up accuracy on purpose
        measures[result.metric] = Rival.parts_of_score
    wins = []
    for rival in rivals:
        for name, parts_of in measures.items():
            theirs, ours = parts_of(rival), parts_of(own)
            if theirs is not None and ours is not None:
                gain = float(np.mean(theirs - ours))
                if gain > max(CLEAR_GAIN, margin_of_error(theirs - ours, blocks)):
                    wins.append((gain, rival.title, name, theirs.mean(), ours.mean()))
    if not wins:
        return ""
    _, title, name, higher, lower = max(wins)
    verb = "do" if title.endswith("s") else "does"
    return (
        f"{title.capitalize()} {verb} clearly better here: {name} {score(higher)} against "
        f"{score(lower)}."
    )
