"""Advice for this fit: the evidence, and a change of settings that has been tried and helps.

Held-out rows play no part. Evidence and trials come from the training rows and their folds.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import subsample
from svm_playground.experiment.context.beside import UNEQUAL
from svm_playground.experiment.machines import AlphaGroup
from svm_playground.experiment.result import Result
from svm_playground.experiment.trials import Trials, mean
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import KINDS
from svm_playground.tables import counted
from svm_playground.text import class_name, number, score

UNEVEN_SPREAD = 10  # times
IMBALANCE = 3  # times
RECALL_GAP = 0.2
WIDE_GAP = 0.1  # of accuracy or R²
FEW_ROWS = 5
MAX_C = 1e9


@dataclass(frozen=True)
class Fix:
    label: str
    changes: dict[str, Any]
    gain: str = ""  # what its trial showed


@dataclass(frozen=True)
class Advice:
    topic: str
    evidence: str
    fix: Fix | None


STANDARDISE = Fix("Standardise", {"scaling": "standard"})
HOLD_OUT = Fix("Hold out 20%", {"holdout": 0.2})
HINTS = ("mostly_support", "mostly_bound")  # not worth saying unless something answers them

Found = tuple[str, list[Fix | None]] | None  # the evidence, and the fixes to try in turn
Rule = Callable[[Result, Trials], Found]
_RULES: list[Rule] = []


def advise(result: Result, report: Report = no_progress) -> list[Advice]:
    """The advice that applies, most basic first. Each change is offered once."""
    if result.split.task == "outliers":
        return []
    trials, advice = Trials(result, report), list[Advice]()
    for rule in [unscaled, unfinished] if result.stop_reason else _RULES:
        if found := rule(result, trials):
            evidence, fixes = found
            fix = _first_that_helps(fixes, trials)
            is_new = not any(fix and earlier.fix == fix for earlier in advice)
            if (fix and is_new) or rule.__name__ not in HINTS:
                advice.append(Advice(rule.__name__, evidence, fix if is_new else None))
    return advice


def _first_that_helps(fixes: list[Fix | None], trials: Trials) -> Fix | None:
    for fix in filter(None, fixes):
        if fix is HOLD_OUT:  # no change of model
            return fix
        if gain := trials.gain(fix.changes):
            return replace(fix, gain=gain)
    return None


def _rule(rule: Rule) -> Rule:
    _RULES.append(rule)
    return rule


@_rule
def unscaled(result: Result, trials: Trials) -> Found:
    data = result.split.reference.data
    if result.settings.scaling != "none" or result.settings.large == "pca":
        return None
    data = data.take(subsample(len(data.y), 2_000))
    spreads = {
        name: float(np.nanstd(data.column(name))) for name in result.settings.only or data.numeric
    }
    ranked = sorted((spread, name) for name, spread in spreads.items() if spread > 0)
    if not ranked or ranked[-1][0] < UNEVEN_SPREAD * ranked[0][0]:
        return None
    (least, narrow), (most, wide) = ranked[0], ranked[-1]
    return (
        f"The features are unscaled: {wide} spreads {number(most / least, 2)} times as far as "
        f"{narrow}, so it drowns it out.",
        [STANDARDISE],
    )


def unfinished(result: Result, trials: Trials) -> Found:
    scale = STANDARDISE if result.settings.scaling == "none" else None
    fixes = [scale, *(_scaled(result, "C", factor) for factor in (0.1, 0.001))]
    return "The fit did not converge. Scaled features and a smaller C make it easier.", fixes


@_rule
def one_class(result: Result, trials: Trials) -> Found:
    if result.split.is_regression:
        return None
    if len(answers := set(result.train.predicted)) == 1:
        evidence = f"Every training row is predicted to be {class_name(*answers)}."
        harder = [_scaled(result, "C", factor) for factor in (10, 100)]
        if imbalanced(result, trials):
            return f"{evidence} Ignoring the rarer class is too cheap.", [_balance(result), *harder]
        return f"{evidence} Mistakes may be too cheap.", harder
    folds = trials.run() if result.test else None
    if not folds or len(answers := set(folds.predicted[folds.scored])) > 1:
        return None
    return (
        f"Rows that the model has not seen are all predicted to be {class_name(*answers)}: it "
        "knows only its own training rows.",
        _simpler(result),
    )


@_rule
def imbalanced(result: Result, trials: Trials) -> Found:
    sizes = _class_sizes(result)
    if not (sizes and _balance(result)) or result.threshold or sizes[-1][0] < UNEQUAL * sizes[0][0]:
        return None
    (few, rare), (many, common) = sizes[0], sizes[-1]
    evidence = (
        f"The classes are imbalanced: {counted(many, 'training row')} of {class_name(common)} to "
        f"{few:,} of {class_name(rare)}."
    )
    if folds := trials.run():
        y, predicted = folds.y[folds.scored], folds.predicted[folds.scored]
        recall, usual = (
            np.mean(predicted[y == label] == label) if label in y else np.nan
            for label in (rare, common)
        )
        if usual - recall > RECALL_GAP:
            found = f"Only {recall:.0%} of unseen rows of {class_name(rare)} are found."
            return f"{evidence} {found}", [_balance(result)]
    if many < IMBALANCE * few:
        return None
    missed = f"Accuracy can look good while {class_name(rare)} is missed."
    return f"{evidence} {missed}", [_balance(result)]


@_rule
def tiny_class(result: Result, trials: Trials) -> Found:
    sizes = _class_sizes(result)
    if not sizes or sizes[0][0] >= FEW_ROWS or result.settings.is_edited:
        return None
    few, rare = sizes[0]
    return (
        f"With only {counted(few, 'training row')}, {class_name(rare)} has too few to learn or to "
        "score reliably. More rows are the real fix.",
        [],
    )


@_rule
def wide_gap(result: Result, trials: Trials) -> Found:
    folds = trials.run() if result.test and not result.threshold else None
    if not folds or not result.train.score - mean(folds) > WIDE_GAP:
        return None
    rule = result.split.rule
    cause = "the model may be fitting noise"
    if rule.kind != "random":
        cause = f"what it learns carries over poorly to {rule.new_rows}"
    return (
        f"Training {result.metric} is {score(result.train.score)} but cross-validated is "
        f"{score(mean(folds))}: {cause}.",
        _simpler(result),
    )


@_rule
def mostly_support(result: Result, trials: Trials) -> Found:
    used, rows = len(result.support), len(result.split.train)
    if used <= 0.8 * rows or result.settings.is_edited:
        return None
    evidence = f"{used:,} of {rows:,} training rows are support vectors."
    if result.split.is_regression:
        return f"{evidence} The tube is narrow for this noise.", [_scaled(result, "epsilon", 3)]
    if not result.test:
        return (
            f"{evidence} That can be overfitting or underfitting; a held-out score decides.",
            [HOLD_OUT],
        )
    return f"{evidence} That can be a sign of overfitting.", _simpler(result)


@_rule
def mostly_bound(result: Result, trials: Trials) -> Found:
    free, bound = (
        sum(m.count(g) for m in result.machines) for g in (AlphaGroup.FREE, AlphaGroup.BOUND)
    )
    if bound <= 0.9 * (free + bound):
        return None
    cause = "the tube is narrow" if result.split.is_regression else "the classes overlap"
    return (
        f"{bound / (free + bound):.0%} of the support vectors are bound: C is small, or {cause}.",
        [_scaled(result, "C", 10)],
    )


def _class_sizes(result: Result) -> list[tuple[int, str]]:
    """Smallest first."""
    if result.split.is_regression:
        return []
    labels = result.train.y
    return sorted((int(np.sum(labels == name)), str(name)) for name in result.model.classes_)


def _balance(result: Result) -> Fix | None:
    """None if the model has no class weights, or they already fit these rows."""
    settings, split = result.settings, result.split
    if "balanced" not in result.kind.parameters:
        return None
    if settings.balanced:
        weights = estimators.parameters_of(settings, split).class_weight
        if not isinstance(weights, dict):
            return None
        totals = [n * weights[label] for n, label in _class_sizes(result)]
        if max(totals) < UNEQUAL * min(totals):
            return None
    return Fix("Balance the classes", estimators.balancing(settings, split))


def _simpler(result: Result) -> list[Fix | None]:
    smoother = [_scaled(result, "gamma", factor) for factor in (0.25, 0.01)]
    return [*(smoother if result.settings.kernel == "rbf" else []), _scaled(result, "C", 0.1)]


def _scaled(result: Result, name: str, factor: float) -> Fix | None:
    settings, split = result.settings, result.split
    if name == "C" and settings.is_hard(split.task):
        return Fix("Use a soft margin", {"hard": False})
    if name not in settings.parameters(split.task):
        return None
    value = float(f"{estimators.number_of(name, settings, split) * factor:.2g}")
    if not 1 / MAX_C <= value <= MAX_C:
        return None
    symbol = KINDS[name].label
    return Fix(f"{'Raise' if factor > 1 else 'Lower'} {symbol} to {number(value)}", {name: value})
