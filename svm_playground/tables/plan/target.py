"""Guess which column is to be predicted, and whether it holds classes or quantities.

Every piece of evidence for a column is a weight in `_evidence`, and the greatest sum wins.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svm_playground.tables.limits import MAX_CLASSES
from svm_playground.tables.plan.profile import Profile, words_of

Task = Literal["classification", "regression", "outliers"]

CLASS_WORDS = {"class", "classes", "label", "labels", "类别", "标签"}
NAME_WEIGHTS = {
    **dict.fromkeys(("target", "label", "labels", "y", "标签"), 6.0),
    **dict.fromkeys(("diagnosis", "survived", "churn", "exited", "attrition", "purchased"), 4.6),
    **dict.fromkeys(("fraud", "spam", "sentiment", "approved", "subscribed", "quality"), 4.6),
    **dict.fromkeys(("price", "mpg"), 4.3),
    # These also name features, such as a ticket's class or the outcome of an earlier call.
    **dict.fromkeys(("class", "classes", "类别", "outcome", "result", "response", "species"), 3.2),
    "status": 2.0,
}
ONLY_ALONE = {"y", "class", "classes"}  # "ticket class" and "position y" say nothing
AMOUNT_WORDS = {"total", "score", "rating", "sales", "revenue", "cost", "income", "salary", "yield"}
UNKNOWN = {"unknown", "nonexistent", "not known"}
CLEAR_WEIGHT, CLEAR_LEAD = 4.25, 2.5  # a clear choice has both
MAX_RUNNERS_UP = 3


@dataclass(frozen=True)
class TargetGuess:
    name: str
    runners_up: tuple[str, ...]  # none if the choice is clear


def guess_target(profiles: Sequence[Profile], *, has_header: bool) -> TargetGuess:
    usable = [profile for profile in profiles if _could_be_target(profile)]
    if not usable:
        named = [profile for profile in profiles if _is_named(profile, profiles)]
        return TargetGuess((named or profiles)[-1].name, ())
    full = [p for p in usable if p.filled >= 0.5] or usable
    weights = {
        profile: _evidence(profile, profiles, full[0], full[-1], has_header=has_header)
        for profile in profiles
        if _could_be_target(profile) or _is_named(profile, profiles)
    }
    if profiles[-1].distinct == 1 and guess_task(full[-1]) == "regression":
        # Most likely the labels of a file that holds one class, which the user should hear of.
        weights.setdefault(profiles[-1], 3.1)
    best, *others = sorted(weights, key=lambda p: (weights[p], p.position), reverse=True)
    others = [
        profile
        for profile in others
        if _could_be_target(profile) and profile.filled >= 0.2 and not profile.has_id_name
    ]
    lead = weights[best] - weights[others[0]] if others else np.inf
    # Position alone settles nothing while another column holds classes too.
    stands_out = _name_weight(best, profiles) or all(guess_task(p) == "regression" for p in others)
    is_clear = stands_out and weights[best] >= CLEAR_WEIGHT and lead >= CLEAR_LEAD
    return TargetGuess(
        best.name, () if is_clear else tuple(p.name for p in others[:MAX_RUNNERS_UP])
    )


def _evidence(
    column: Profile, table: Sequence[Profile], first: Profile, last: Profile, *, has_header: bool
) -> float:
    """How much speaks for a column. A last column of numbers, and nothing else, makes 3."""
    weight = _name_weight(column, table)
    has_classes = _could_be_target(column) and guess_task(column) == "classification"
    is_end = column is first or column is last
    # Named columns of yes and no are all alike, and the last of them is still the target.
    is_alike = is_end and (column.distinct > 2 or not has_header) and _is_one_of_many(column, table)
    if is_alike:
        weight -= 1.25
    elif has_classes:
        weight += 1.5 if column.distinct == 2 else 1.25
    if not has_classes and AMOUNT_WORDS & set(words_of(column.name)):
        weight += 0.5  # enough for a runner-up
    if column is last:
        weight += 3 if has_header or has_classes or column.is_whole else 2
    if column is first and has_classes:
        weight += 1
    if column is first and not has_header:  # such files put the target at one end
        if table[-1].kind == "text" and table[-1] is not last and table[-1].filled >= 0.5:
            weight += 5  # row names take the other
        if has_classes and _is_sorted(column):
            weight += 1.5
    if column.filled < 0.2 or _is_mostly_unknown(column):
        weight -= 3
    return weight


def _name_weight(column: Profile, table: Sequence[Profile]) -> float:
    words = words_of(column.name)
    if not words or words[-1] not in NAME_WEIGHTS:
        return 0
    if words == ["y"] and any(other.name.lower() == "x" for other in table):
        return 0  # a coordinate
    if len(words) == 1:
        return NAME_WEIGHTS[words[0]]
    return 0 if words[-1] in ONLY_ALONE else NAME_WEIGHTS[words[-1]] - 0.4


def _is_named(column: Profile, table: Sequence[Profile]) -> bool:
    """A named target is taken even with one class or too many, so that the user hears of it."""
    if len(words_of(column.name)) != 1 or _name_weight(column, table) < 3:
        return False
    is_unfit = column.kind == "date" or column.is_identifier or column.is_free_text
    return column.distinct > 0 and not is_unfit


def _is_one_of_many(column: Profile, table: Sequence[Profile]) -> bool:
    """Whether most other columns hold the same labels, or numbers of the same range."""

    def is_alike(other: Profile) -> bool:
        if other.kind != column.kind or other.is_whole != column.is_whole or not other.distinct:
            return False
        if column.kind == "text":
            return set(other.present) == set(column.present)
        ends = np.array([[p.present.min(), p.present.max()] for p in (column, other)], float)
        with np.errstate(all="ignore"):  # infinite ends are unlike any others
            return bool(np.abs(ends[0] - ends[1]).max() <= np.ptp(ends) / 4)

    others = [other for other in table if other is not column][-50:]
    return sum(map(is_alike, others)) >= max(4, len(others) / 2)


def _is_sorted(column: Profile) -> bool:
    """Whether each class is one run of rows."""
    changes = np.count_nonzero(column.present[1:] != column.present[:-1])
    return bool(changes < column.distinct <= len(column.present) / 5)


def _is_mostly_unknown(column: Profile) -> bool:
    if column.kind != "text" or column.distinct < 3:
        return False
    return bool(np.mean([text.lower() in UNKNOWN for text in column.present[:1_000]]) > 0.5)


def _could_be_target(profile: Profile) -> bool:
    if profile.distinct < 2 or profile.kind == "date" or profile.is_identifier:
        return False
    if profile.kind == "number" or profile.stray_text:  # one typo must not move the target
        return True
    return profile.distinct <= MAX_CLASSES and not profile.is_free_text


def guess_task(profile: Profile, *, trust_name: bool = True) -> Task:
    """Text and codes such as 0, 1, 2 are classes. Measurements, counts and scores are not."""
    if profile.kind != "number":
        return "regression" if profile.stray_text else "classification"
    levels, counts = np.unique(profile.present, return_counts=True)
    if len(levels) <= 2:
        return "classification"
    if not profile.is_whole or len(levels) > min(MAX_CLASSES, 0.7 * counts.sum()):
        return "regression"
    if trust_name and CLASS_WORDS & set(words_of(profile.name)):
        return "classification"
    is_run = levels[-1] - levels[0] == len(levels) - 1
    if len(levels) > 10:
        is_code = is_run and levels[0] in (0, 1) and counts.max() <= 3 * counts.min()
    else:
        is_code = len(levels) < 5 or (levels[0] <= 1 and levels[-1] <= 10)
    return "classification" if is_code else "regression"
