"""Guess which column is to be predicted, and whether it holds classes or quantities."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from svm_playground.tables.limits import MAX_CLASSES
from svm_playground.tables.plan.profile import Profile, words_of

Task = Literal["classification", "regression", "outliers"]

CLASS_WORDS = {"class", "classes", "label", "labels", "类别", "标签"}
TARGET_WORDS = CLASS_WORDS | {"target", "outcome", "y"}
OUTCOME_WORDS = {"diagnosis", "species", "survived", "churn", "exited", "attrition", "purchased"}
OUTCOME_WORDS |= {"fraud", "spam", "sentiment", "result", "response", "approved", "quality"}
QUANTITY_WORDS = {"price", "mpg"}


def guess_target(profiles: Sequence[Profile], *, has_header: bool) -> Profile:
    """A column named like a target; otherwise the last, or the first if the last cannot be."""
    usable = [profile for profile in profiles if _could_be_target(profile)]
    # A named target is taken even with one class or too many, so that the user hears of it.
    filled = [profile for profile in profiles if profile.distinct and profile.kind != "date"]
    has_x = any(profile.name.lower() == "x" for profile in profiles)
    is_last_binary = bool(usable) and usable[-1].distinct == 2
    for vocabulary, candidates, max_words in (
        (TARGET_WORDS - ({"y"} if has_x else set()), filled, 1),
        (OUTCOME_WORDS, filled, 1),
        ({"target", "label", "outcome"} | OUTCOME_WORDS, usable, 9),
        (set() if is_last_binary else QUANTITY_WORDS, usable, 2),
    ):
        for profile in reversed(candidates):
            words = words_of(profile.name)
            is_named = 0 < len(words) <= max_words and words[-1] in vocabulary
            if is_named and not (profile.is_identifier or profile.is_free_text):
                return profile
    if not usable:
        return profiles[-1]
    last = usable[-1]
    if profiles[-1].distinct == 1 and guess_task(last) == "regression":
        return profiles[-1]  # most likely the labels of a file that holds one class
    if has_header:
        return last
    # Files without a header put the target at one end; row names or measurements take the other.
    first = usable[0]
    has_classes_first = first.distinct <= 30 and guess_task(first) == "classification"
    ends_in_names = profiles[-1].kind == "text" and profiles[-1] is not last
    return first if ends_in_names or (has_classes_first and not last.is_whole) else last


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
