"""Whatever casts doubt on a score, from the plan and the split alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svm_playground.experiment.arrays import stacked
from svm_playground.experiment.holdout.copies import count_copies
from svm_playground.experiment.holdout.units import copy_numbers
from svm_playground.experiment.split import Split
from svm_playground.tables import Plan, counted, listed, quoted

FEW_GROUPS = 5


@dataclass(frozen=True)
class Doubt:
    text: str
    option: str = ""  # the command's option that answers it


def doubts_of(split: Split) -> list[Doubt]:
    plan = split.source.data.plan
    if plan is None:
        return []
    return [*_about_columns(split, plan), *_about_split(split), *_about_test_file(split)]


def _about_columns(split: Split, plan: Plan) -> Iterator[Doubt]:
    if plan.is_guess:
        others = " or ".join(map(quoted, plan.runners_up))
        text = f"The target {quoted(plan.target)} is a guess; it might be {others}."
        yield Doubt(text, "--target COLUMN")
    for column in plan.used:
        if column.gives_away:
            yield Doubt(
                f"{quoted(column.name)} gives the target away on its own. Leave it out unless it "
                "is known beforehand.",
                "--role COLUMN=drop",
            )
    numbers = [c for c in plan.columns if c.kind == "number" and c.role in ("number", "target")]
    for stray in dict.fromkeys(column.stray for column in numbers if column.stray):
        names = [column.name for column in numbers if column.stray == stray]
        yield Doubt(
            f"{stray} lies far from the other values of {listed(names)}, and is used as a number. "
            "If it stands for no value, count it as missing.",
            f"--missing={stray}",
        )
    data = split.source.data
    if len(data.features) == len(data.numeric) == 1 and len(data.y) > 2:
        steps = np.diff(data.column(data.features[0]))
        if np.array_equal(steps, np.diff(data.rows)):
            yield Doubt(
                f"The only feature, {quoted(data.features[0])}, is the row number, so the model "
                "learns the order of the file and nothing else."
            )


def _about_split(split: Split) -> Iterator[Doubt]:
    rule = split.rule
    if rule.problem:
        yield Doubt(rule.problem)
    if not split.test or split.source.test:
        return
    if rule.kind == "group" and (n := len(set(rule.units(split.test.data)))) < FEW_GROUPS:
        yield Doubt(f"The score rests on only {counted(n, 'held-out value')} of {rule.column}.")
    if split.task == "classification" and not rule.is_plain_random:
        trained, scored = set(split.train.data.y), set(split.test.data.y)
        if unseen := sorted(scored - trained):
            yield Doubt(f"Only held-out rows are of class {listed(unseen)}, so all are missed.")
        if unscored := sorted(trained - scored):
            yield Doubt(f"No held-out row is of class {listed(unscored)}, so it goes unscored.")
    if rule.kind == "time" and (undated := int(rule.values(split.source.data).isna().sum())):
        yield Doubt(f"Counted as earliest, for lack of {rule.column}: {counted(undated, 'row')}.")


def _about_test_file(split: Split) -> Iterator[Doubt]:
    data, test = split.source.data, split.source.test
    if test is None or not split.test:
        return
    both = replace(data, X=stacked(data.X, test.X), y=np.concatenate([data.y, test.y]))
    if count_copies(both):
        numbers = copy_numbers(both.X, both.y)
        repeated = int(np.isin(numbers[len(data.y) :], numbers[: len(data.y)]).sum())
        if repeated >= len(test.y) / 20:
            yield Doubt(
                f"{repeated:,} of the test file's {counted(len(test.y), 'row')} are also in the "
                "training file, which can flatter the score."
            )
