"""From the setting `split` and what the table shows to the rule, and the roles that go with it."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

import svm
from svm_playground.experiment.holdout.copies import count_copies
from svm_playground.experiment.holdout.rule import SplitKind, SplitRule, can_score, sample, strata
from svm_playground.experiment.holdout.structure import Structure
from svm_playground.settings import UPLOAD, Settings
from svm_playground.tables import DataError, Dataset, Role, Table, listed, make_preparer, quoted

USUAL_SHARE = 0.2  # with which a rule is tried when no rows are held out
TRIAL_ROWS = 1_500
TRIAL_FOLDS = 3
IN_ORDER = "the rows come in its order"


def wanted_rules(text: str, found: Structure) -> list[SplitRule]:
    """The rule asked for, or those that the table suggests. None means a random split."""
    kind, _, column = text.partition(":")
    if column:
        return [SplitRule(cast(SplitKind, kind), column)]
    groups = [SplitRule("group", found.group, reason=found.group_evidence)] if found.group else []
    times = [SplitRule("time", name, reason=IN_ORDER) for name in found.clocks[:1]]
    return groups + times if kind == "auto" else []


def split_roles(
    text: str, found: Structure, table: Table, target: str
) -> dict[str, tuple[Role, str]]:
    """Under a split that is not random, groups and times are no features: each role, and why."""
    if not (rules := wanted_rules(text, found)):
        return {}
    for rule in rules:
        _check(rule, table)
    rules += wanted_rules("auto", found)
    roles: dict[str, tuple[Role, str]] = {}
    for name in (*(rule.column for rule in rules if rule.kind == "time"), *found.clocks):
        role: Role = "calendar" if table.frame[name].dtype.kind == "M" else "drop"
        roles[name] = role, "It puts the rows in order, and later rows lie beyond its range."
    for name in (rule.column for rule in rules if rule.kind == "group"):
        roles[name] = "drop", "It says whose row each is."
    return {name: use for name, use in roles.items() if name != target}


def rule_for(data: Dataset, found: Structure, settings: Settings) -> SplitRule:
    """Built-in data has no copies to speak of, and links to it keep their figures."""
    if data.task == "outliers":
        return SplitRule()
    share, seed = settings.holdout or USUAL_SHARE, settings.seed
    rules = [
        _nearest(rule, data, share, seed)
        for rule in ([] if settings.is_toy else wanted_rules(settings.split, found))
    ]
    possible = [rule for rule in rules if rule.kind != "random"]
    if len(possible) > 1:
        return _harder(possible, data, share, seed)
    if possible:
        return possible[0]
    copies = count_copies(data) if settings.data == UPLOAD else 0
    return SplitRule(copies=copies, problem=rules[0].problem if rules else "")


def columns_for(table: Table, target: str, found: Structure) -> dict[str, list[str]]:
    """The columns that each kind of split can go by, the likeliest first."""
    frame = table.frame.drop(columns=target, errors="ignore")
    dates = [name for name in frame.columns if frame[name].dtype.kind == "M"]
    words = [name for name in frame.columns if frame[name].dtype.kind not in "ifM"]
    groups = dict.fromkeys([found.group, *found.offered, *words, *frame.columns])
    times = dict.fromkeys([*found.clocks, *dates, *frame.columns])
    return {
        "group": [name for name in groups if name],
        "time": [name for name in times if _has_order(frame[name])],
    }


def _check(rule: SplitRule, table: Table) -> None:
    if rule.column not in table.frame:
        raise DataError(
            f"There is no column {quoted(rule.column)} to split by. "
            f"Choose from {listed(list(table.frame))}."
        )
    if rule.kind == "time" and not _has_order(table.frame[rule.column]):
        raise DataError(
            f"The values of {quoted(rule.column)} have no order that says which rows are later. "
            "Choose a column of dates or numbers, or of text that starts with the year."
        )


def _has_order(values: "pd.Series[str]") -> bool:
    return values.dtype.kind in "ifM" or bool(values.dropna()[:1_000].str.match(r"\d{4}").all())


def _nearest(rule: SplitRule, data: Dataset, share: float, seed: int) -> SplitRule:
    """`rule` if it leaves something to learn from and to score, or else the next best."""
    if can_score(strata(data), *rule.hold_out(data, share, seed)):
        return rule
    name = quoted(rule.column)
    if rule.values(data).nunique() < 2:
        return SplitRule(problem=f"{name} has only one value, so the split is random instead.")
    if rule.kind == "group":
        problem = (
            f"Holding out a value of {name} leaves one class to learn from, so the split is random "
            "instead. Its score says nothing about new values."
        )
        return SplitRule(problem=problem)
    problem = (
        f"Every cut in {name} leaves one class to learn from, so whole values of it are held out "
        "instead of the latest."
    )
    return _nearest(SplitRule("group", rule.column, problem=problem), data, share, seed)


def _harder(rules: list[SplitRule], data: Dataset, share: float, seed: int) -> SplitRule:
    """The rule under which a default SVM scores lower, on rows that neither rule holds out."""
    first, second = (rule.hold_out(data, share, seed)[0] for rule in rules)
    kept = data.take(np.intersect1d(first, second))
    if len(pd.unique(kept.y)) < 2:
        return rules[0]
    if len(kept.y) > TRIAL_ROWS:
        kept = sample(kept, TRIAL_ROWS, seed)
    harder, easier = sorted(rules, key=lambda rule: _trial_score(rule, kept, seed))
    reason = f"{harder.reason}, and a trial found {harder.new_rows} harder than {easier.new_rows}"
    return replace(harder, reason=reason)


def _trial_score(rule: SplitRule, data: Dataset, seed: int) -> float:
    """Accuracy, or minus the mean squared error, over all folds' test rows together."""
    is_regression, scores = data.task == "regression", []
    for train, test in rule.folds(data, TRIAL_FOLDS, seed):
        known, new = data.take(train), data.take(test)
        model = svm.SVR(epsilon=0.1 * data.y.std(), scale_C=True) if is_regression else svm.SVC()
        pipeline = make_pipeline(make_preparer(known, "standard"), model)
        predicted = pipeline.fit(known.X, known.y).predict(new.X)
        scores.extend(-((predicted - new.y) ** 2) if is_regression else predicted == new.y)
    return float(np.mean(scores)) if scores else np.inf
