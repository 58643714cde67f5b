"""The figures that stand beside a score, and the sentence that explains its split."""

from dataclasses import dataclass

import numpy as np

from svm_playground.experiment.result import Result
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress
from svm_playground.text import score

UNEQUAL = 1.5  # times


@dataclass(frozen=True)
class Recall:
    label: str
    found: int
    of: int

    @property
    def share(self) -> str:
        return f"{self.found / self.of:.0%}"


def mean_error(result: Result) -> float | None:
    """For regression, the held-out rows' mean absolute error, in the target's units."""
    if not (result.test and result.split.is_regression):
        return None
    return float(np.mean(np.abs(result.test.y - result.test.predicted)))


def rare_recall(result: Result) -> Recall | None:
    """With unequal classes, how many held-out rows of the rarest one are found."""
    if not result.test or result.split.task != "classification":
        return None
    sizes = {label: int(np.sum(result.train.y == label)) for label in result.model.classes_}
    scored = [label for label in sizes if (result.test.y == label).any()]
    rare = min(scored, key=sizes.__getitem__, default=None)
    if rare is None or max(sizes.values()) < UNEQUAL * sizes[rare]:
        return None
    members = result.test.y == rare
    return Recall(
        str(rare), int(np.sum(result.test.predicted[members] == rare)), int(members.sum())
    )


def random_split_score(experiment: Experiment, report: Report = no_progress) -> float | None:
    """What the same settings score on a random split, if this one is not random."""
    split = experiment.split()
    if split.rule.kind == "random" or split.source.test or not split.test:
        return None
    scored = experiment.variant("random split", split="random").result(report).test
    return scored.score if scored else None


def split_sentence(result: Result, at_random: float | None) -> str:
    """Why the split is not plainly random, with both figures once they are known."""
    rule, has_test_file = result.split.rule, result.split.source.test is not None
    if rule.kind == "random":
        if not rule.copies or has_test_file or not result.test:
            return ""
        rows = "row repeats" if rule.copies == 1 else "rows repeat"
        return f"{rule.copies:,} {rows} another, so identical rows stay on one side of the split."
    if rule.kind == "group":
        what, known = f"Whole values of {rule.column}", "new rows of known ones"
    else:
        what, known = f"The latest rows by {rule.column}", "rows from among the known ones"
    where = "" if result.test and not has_test_file else " in cross-validation"
    start = f"{what} are held out{where}" + (f", since {rule.reason}" if rule.reason else "")
    if at_random is None or not result.test:
        return f"{start}."
    return (
        f"{start}: {result.metric} is {score(result.test.score)} on {rule.new_rows}; "
        f"{score(at_random)} on {known}."
    )
