"""Source that repeats a split, for the exported script."""

import inspect
import re
from collections.abc import Callable

import numpy as np

from svm_playground.experiment.arrays import Ints
from svm_playground.experiment.holdout import units
from svm_playground.experiment.holdout.rule import divide, strata_of
from svm_playground.experiment.split import Split, kernel_rows
from svm_playground.settings import Settings


def split_code(settings: Settings, split: Split) -> list[str]:
    """Statements that leave the positions of the rows in `train` and `test`.

    They need `X` and `y`, and the rule's column in the data frame `table`.
    """
    data = split.source.data
    train = held = np.arange(len(data.y))
    lines = ["train = np.arange(len(y))"]
    if split.task != "outliers" and settings.holdout and not split.source.test:
        train, held = split.rule.hold_out(data, settings.holdout, settings.seed)
        if len(held):
            lines = _held_out(settings, split, held)
    fitted = split.reference.data.rows
    if data.table and len(fitted) < len(train):
        lines.append("# Fit on a sample. Without the rest of this paragraph, all rows are used.")
        stay, _ = divide(data.take(train), len(train) - kernel_rows(data.table), settings.seed)
        lines += _at_random(split, train, "_", len(train) - len(stay), settings.seed)
        if len(stay) < len(fitted):
            rescued = np.searchsorted(data.rows, fitted[len(stay) :]).tolist()
            lines.append(f"train = np.append(train, {rescued})  # so that no class is left out")
        if split.test and not split.source.test and len(split.test) < len(held):
            chosen = f"np.random.default_rng(0).choice(len(test), {len(split.test)}, replace=False)"
            lines.append(f"test = test[np.sort({chosen})]")
    return lines


def _held_out(settings: Settings, split: Split, held: Ints) -> list[str]:
    rule, data, seed = split.rule, split.source.data, settings.seed
    if rule.kind == "random" and np.array_equal(held, divide(data, len(held), seed)[1]):
        everything = np.arange(len(data.y))
        return [
            "train = np.arange(len(y))",
            *_at_random(split, everything, "test", len(held), seed),
        ]
    column = f"table[{rule.column!r}]"
    if rule.kind == "time":
        count = len(np.unique(rule.units(data)[held]))
        lines = [
            *_sources(units.moment_numbers),
            "# The latest rows are held out, and no moment is divided.",
            f"moments = moment_numbers({column})",
            f"is_held = moments >= np.unique(moments)[-{count}]",
        ]
    else:
        numbers, call, what = (
            (units.group_numbers, f"group_numbers({column})", "Whole groups are held out.")
            if rule.kind == "group"
            else (units.copy_numbers, "copy_numbers(X, y)", "Identical rows stay on one side.")
        )
        classes = "y" if split.task == "classification" else "np.zeros(len(y))"
        lines = [
            *_sources(numbers, units.unit_strata, units.in_held_out_unit),
            f"# {what}",
            f"is_held = in_held_out_unit({call}, {classes}, {settings.holdout}, seed={seed})",
        ]
    return [*lines, "train, test = np.flatnonzero(~is_held), np.flatnonzero(is_held)"]


def _at_random(split: Split, train: Ints, name: str, size: int, seed: int) -> list[str]:
    """Statements that move `size` rows from `train` to `name`, as `divide` does."""
    strata = ", stratify=y[train]" if split.task == "classification" else ""
    options = f"test_size={size}, random_state={seed}{strata}"
    lines = [f"train, {name} = train_test_split(train, {options})"]
    if lone := train[strata_of(split.source.data.take(train))[2]].tolist():
        lines = [
            f"lone = {lone}  # each is its class's only row, so it stays",
            "train = train[~np.isin(train, lone)]",
            *lines,
            "train = np.append(train, lone)",
        ]
    return ["from sklearn.model_selection import train_test_split", *lines]


def _sources(*functions: Callable[..., object]) -> list[str]:
    return [re.sub(r": (Any|int|float)\b| -> Any", "", inspect.getsource(f)) for f in functions]
