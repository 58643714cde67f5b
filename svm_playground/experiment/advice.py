"""Advice that applies to this fit: the evidence, and the change of settings that answers it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import subsample
from svm_playground.experiment.machines import AlphaGroup
from svm_playground.experiment.result import Result
from svm_playground.settings import KINDS
from svm_playground.tables import counted
from svm_playground.text import class_name, number, score

UNEVEN_SPREAD = 10  # times
IMBALANCE = 3  # times
WIDE_GAP = 0.1  # of accuracy or R²
FEW_ROWS = 5
MAX_C = 1e9


@dataclass(frozen=True)
class Fix:
    label: str
    changes: dict[str, Any]


@dataclass(frozen=True)
class Advice:
    topic: str
    evidence: str
    fix: Fix | None


STANDARDISE = Fix("Standardise", {"scaling": "standard"})
BALANCE = Fix("Balance the classes", {"balanced": True})
HOLD_OUT = Fix("Hold out 20%", {"holdout": 0.2})

Rule = Callable[[Result], tuple[str, Fix | None] | None]
_RULES: list[Rule] = []


def advise(result: Result) -> list[Advice]:
    """The advice that applies, most basic first."""
    if result.split.task == "outliers":
        return []
    return [Advice(rule.__name__, *found) for rule in _RULES if (found := rule(result))]


def _rule(rule: Rule) -> Rule:
    _RULES.append(rule)
    return rule


@_rule
def unscaled(result: Result) -> tuple[str, Fix] | None:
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
        STANDARDISE,
    )


@_rule
def unfinished(result: Result) -> tuple[str, Fix | None] | None:
    if not result.stop_reason:
        return None
    fix = STANDARDISE if result.settings.scaling == "none" else _scaled(result, "C", 0.1)
    return "The fit did not converge. Scaled features and a smaller C make it easier.", fix


@_rule
def one_class(result: Result) -> tuple[str, Fix | None] | None:
    scored = result.test or result.train
    if result.split.is_regression or len(set(scored.predicted)) > 1 or len(set(scored.y)) < 2:
        return None
    where = "held-out" if result.test else "training"
    evidence = f"Every {where} row is predicted to be {class_name(scored.predicted[0])}."
    if len(set(result.train.predicted)) > 1:
        return f"{evidence} The model only knows its own training rows.", _simpler(result)
    if imbalanced(result):
        return f"{evidence} Ignoring the rarer class is too cheap.", BALANCE
    return f"{evidence} Mistakes may be too cheap.", _scaled(result, "C", 10)


@_rule
def imbalanced(result: Result) -> tuple[str, Fix] | None:
    sizes = _class_sizes(result)
    if result.settings.balanced or not sizes or sizes[-1][0] < IMBALANCE * sizes[0][0]:
        return None
    (few, rare), (many, common) = sizes[0], sizes[-1]
    return (
        f"The classes are imbalanced: {counted(many, 'training row')} of {common} to {few:,} of "
        f"{rare}. Accuracy can look good while {rare} is missed.",
        BALANCE,
    )


@_rule
def tiny_class(result: Result) -> tuple[str, Fix | None] | None:
    sizes = _class_sizes(result)
    if not sizes or sizes[0][0] >= FEW_ROWS or result.settings.is_edited:
        return None
    few, rare = sizes[0]
    return (
        f"With only {counted(few, 'training row')}, {rare} has too few to learn or to score "
        "reliably. More rows are the real fix.",
        None if result.settings.balanced else BALANCE,
    )


@_rule
def wide_gap(result: Result) -> tuple[str, Fix | None] | None:
    if not result.test or not result.train.score - result.test.score > WIDE_GAP:
        return None
    return (
        f"Training {result.metric} is {score(result.train.score)} but held-out is "
        f"{score(result.test.score)}: the model may be fitting noise.",
        _simpler(result),
    )


@_rule
def mostly_support(result: Result) -> tuple[str, Fix | None] | None:
    used, rows = len(result.support), len(result.split.train)
    if used <= 0.8 * rows or result.settings.is_edited:
        return None
    evidence = f"{used:,} of {rows:,} training rows are support vectors."
    if result.split.is_regression:
        return f"{evidence} The tube is narrow for this noise.", _scaled(result, "epsilon", 3)
    if not result.test:
        return (
            f"{evidence} That can be overfitting or underfitting; a held-out score decides.",
            HOLD_OUT,
        )
    if wide_gap(result):
        return f"{evidence} With the lower held-out score, that is overfitting.", _simpler(result)
    if mostly_bound(result):
        return f"{evidence} Nearly all are bound, which hints at underfitting.", _scaled(
            result, "C", 10
        )
    return f"{evidence} That slows prediction, but the held-out score shows no overfitting.", None


@_rule
def mostly_bound(result: Result) -> tuple[str, Fix | None] | None:
    free, bound = (
        sum(m.count(g) for m in result.machines) for g in (AlphaGroup.FREE, AlphaGroup.BOUND)
    )
    if bound <= 0.9 * (free + bound):
        return None
    cause = "the tube is narrow" if result.split.is_regression else "the classes overlap"
    return (
        f"{bound / (free + bound):.0%} of the support vectors are bound: C is small, or {cause}.",
        _scaled(result, "C", 10),
    )


def _class_sizes(result: Result) -> list[tuple[int, str]]:
    """Smallest first."""
    if result.split.is_regression:
        return []
    labels = result.train.y
    return sorted((int(np.sum(labels == name)), class_name(name)) for name in result.model.classes_)


def _simpler(result: Result) -> Fix | None:
    settings = result.settings
    if settings.kernel == "rbf" and result.kind.has_kernel:
        return _scaled(result, "gamma", 0.25)
    return _scaled(result, "C", 0.1)


def _scaled(result: Result, name: str, factor: float) -> Fix | None:
    settings, split = result.settings, result.split
    if name == "C" and settings.is_hard(split.task):
        return Fix("Use a soft margin", {"hard": False})
    value = float(f"{estimators.number_of(name, settings, split) * factor:.2g}")
    if not 1 / MAX_C <= value <= MAX_C:
        return None
    symbol = KINDS[name].label
    return Fix(f"{'Raise' if factor > 1 else 'Lower'} {symbol} to {number(value)}", {name: value})
