"""Guess which column is to be predicted, and whether it holds classes or quantities."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from datasets.limits import MAX_CLASSES
from datasets.profile import Profile, words_of

Task = Literal["classification", "regression"]

CLASS_WORDS = {"class", "classes", "label", "labels", "类别", "标签"}
TARGET_WORDS = CLASS_WORDS | {"target", "outcome", "y"}
OUTCOME_WORDS = {"diagnosis", "species", "survived", "churn", "exited", "attrition", "purchased"}
OUTCOME_WORDS |= {"fraud", "spam", "sentiment", "result", "response", "approved", "quality"}
QUANTITY_WORDS = {"price", "mpg"}


def guess_target(profiles: Sequence[Profile], *, has_header: bool) -> Profile:
    """A column named like a target; otherwise the last, or the first if the last cannot be."""
    usable = [p for p in profiles if _could_be_target(p)]
    if not usable:
        return profiles[-1]
    last = usable[-1]
    names = {profile.name.lower() for profile in profiles}
    for vocabulary, whole_name in (
        (TARGET_WORDS - ({"y"} if "x" in names else set()), True),
        (OUTCOME_WORDS, True),
        ({"target", "label", "outcome"} | OUTCOME_WORDS, False),
        (QUANTITY_WORDS if last.distinct > 2 else set(), True),
    ):
        for profile in reversed(usable):
            words = words_of(profile.name)
            if words and words[-1] in vocabulary and (len(words) == 1 or not whole_name):
                return profile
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
    return profile.kind == "number" or (profile.distinct <= MAX_CLASSES and not profile.is_prose)


def guess_task(profile: Profile, *, trust_name: bool = True) -> Task:
    """Text and codes such as 0, 1, 2 are classes. Measurements, counts and scores are not."""
    if profile.kind != "number":
        return "regression" if profile.odd_value else "classification"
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


def tidy(label: object) -> str:
    """One spelling for a label, so that 1, 1.0 and +1 are one class."""
    return f"{label + 0.0:.15g}" if isinstance(label, float | np.floating) else str(label)


def as_labels(values: "pd.Series[Any]") -> "pd.Series[str]":
    """A column's values as tidy text, with missing ones still missing."""
    if values.dtype.kind not in "if":
        return values.astype("str")
    codes, levels = pd.factorize(values)
    labels = pd.array([tidy(level) for level in levels], dtype="str")
    return pd.Series(labels.take(codes, allow_fill=True), values.index)


def in_natural_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by value, then words, with "grade 9" before "grade 10"."""

    def key(label: str) -> tuple[float, list[str], str]:
        is_number = re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", label)
        parts = [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", label)]
        return float(label) if is_number else np.inf, [part.lower() for part in parts], label

    return tuple(sorted(labels, key=key))
