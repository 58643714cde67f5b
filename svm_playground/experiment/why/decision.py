"""What any threshold would do: on folds of the training rows, and on the held-out rows."""

from dataclasses import dataclass

from svm_playground.experiment.stages import Experiment
from svm_playground.experiment.threshold import Ranking, flags_positive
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
    negative, positive = map(str, result.model.classes_)
    side = flags_positive(result.train.y == positive)
    flagged, other = (positive, negative) if side else (negative, positive)
    folds = Ranking.of(experiment.out_of_fold(report).f, result.train.y == positive, side)
    # A class that only the held-out rows have is not the flagged one, whichever side that is.
    test = result.test
    held_out = Ranking.of(test.f[:, 0], (test.y == flagged) == side, side) if test else None
    return Decision(flagged, other, folds, held_out)
