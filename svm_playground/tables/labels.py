"""Class and category labels: one spelling for each, and their order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd


def label_text(label: object) -> str:
    """A label as text, so that the numbers 1, 1.0 and +1 are one class."""
    return f"{label + 0.0:.15g}" if isinstance(label, float | np.floating) else str(label)


def as_labels(values: "pd.Series[Any]") -> "pd.Series[str]":
    """A column's values as labels, with missing ones still missing."""
    if values.dtype.kind not in "if":
        return values.astype("str")
    codes, levels = pd.factorize(values)
    labels = pd.array([label_text(float(level)) for level in levels], dtype="str")
    return pd.Series(labels.take(codes, allow_fill=True), values.index)


def in_natural_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by value, then words, with "grade 9" before "grade 10"."""

    def key(label: str) -> tuple[float, list[str], str]:
        is_number = re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", label)
        parts = [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", label)]
        return float(label) if is_number else np.inf, [part.lower() for part in parts], label

    return tuple(sorted(labels, key=key))


def usual_spellings(labels: Sequence[str], known: Sequence[str] = ()) -> dict[str, str]:
    """Map each label that is another way to write one to its usual spelling.

    That is a `known` one if there is one, and otherwise the first in `labels`. Known labels stay.
    """
    groups, fixed = defaultdict(list), set(known)
    for label in (*known, *labels):
        groups[_normal_form(label)].append(label)
    usual = {label: unicodedata.normalize("NFC", label).replace("\xa0", " ") for label in labels}
    for form, group in groups.items():
        plain = [label for label in group if _is_plainly_cased(label)]
        if group[0] in fixed:  # whatever else this file holds
            others = [label for label in plain if usual.get(label) not in fixed]
            usual |= dict.fromkeys(others if group[0] in plain else (), group[0])
        elif form in ("true", "false"):
            usual |= dict.fromkeys(group, form.title())
        elif plain == group:
            usual |= dict.fromkeys(group, usual[group[0]])
    return {label: usual[label] for label in labels if usual[label] != label and label not in fixed}


def _is_plainly_cased(label: str) -> bool:
    """Capitals inside a word, as in the genotypes AaBb and AABb, carry meaning."""
    return label in (label.lower(), label.upper(), label.title(), label.capitalize())


def _normal_form(label: str) -> str:
    """What is left without letter case, a final full stop, or a number's +1.0 for 1."""
    text = unicodedata.normalize("NFKC", label)
    text = re.sub(r"^\+?(-?[0-9]+)(\.0*)?$", r"\1", text)
    is_word = 2 < len(text) <= 40 or text.lower() == "no"  # a and A, or mm and Mm, may differ
    return text.casefold().removesuffix(".") if is_word else text
