"""What any threshold would do: on folds of the training rows, and on the held-out rows."""

from dataclasses import dataclass

from svm_playground.experiment.stages import Experiment
from svm_playground.experiment.threshold import Ranking, ranking_of
from svm_playground.jobs import Report, no_progress


@dataclass(frozen=True, eq=False)
class Decision:
    flagged: str  # the rarer class
    other: str
    folds: Ranking  # the only rows that may choose a cut
    held_out: Ranking | None


def decision_of(experiment: Experiment, report: Report = no_progress) -> Decision:
    """For a model of two classes. It does not depend on the threshold or the costs."""
    result = experiment.result(report)
    if not result.has_two_classes:
        raise ValueError("A threshold needs exactly two classes. Choose a target that has two.")
    folds, test = ranking_of(result, experiment.out_of_fold(report).f, result.train.y), result.test
    other, flagged = map(str, result.model.classes_[:: 1 if folds.flags_positive else -1])
    return Decision(
        flagged, other, folds, ranking_of(result, test.f[:, 0], test.y) if test else None
    )
