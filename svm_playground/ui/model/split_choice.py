"""The one question that decides the split."""

import streamlit as st

from svm_playground.experiment import Experiment, Split
from svm_playground.experiment.holdout.choice import columns_for
from svm_playground.settings import KINDS, Settings
from svm_playground.text import markdown
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls

ANSWERS = {
    "random": "More rows like these",
    "group": "New values of a column",
    "time": "Later rows",
}
COLUMN_LABELS = {"group": "New values of", "time": "Later by"}


def show(workspace: Workspace, split: Split | None) -> None:
    """`split` says what was chosen unasked. Without one, this is the way out of a bad choice."""
    settings = workspace.settings
    if not workspace.has_table or settings.task == "outliers":
        return
    answer = split.rule.text if split and settings.split == "auto" else settings.split
    kind, _, column = answer.partition(":")
    experiment = _any_split(workspace)
    try:
        found, target = experiment.structure(), experiment.plan().target
    except ValueError:
        return
    columns = experiment.cache.get(
        "split columns",
        (experiment.files, found, target),
        lambda: columns_for(experiment.table(), target, found),
    )
    titles = {key: title for key, title in ANSWERS.items() if key == "random" or columns[key]}

    def answered(key: str) -> None:
        choose(workspace, key if key == "random" else f"{key}:{columns[key][0]}")

    label, name = KINDS["split"], f"{workspace.name}-split"
    shown = kind if kind in titles else None
    controls.buttons(label.label, name, titles, shown, answered, help=label.help)
    if shown in COLUMN_LABELS:
        controls.dropdown(
            COLUMN_LABELS[kind],
            f"{name}-column",
            {each: each for each in columns[kind]},
            column if column in columns[kind] else None,
            lambda chosen: choose(workspace, f"{kind}:{chosen}"),
        )
    elif hint := found.hint:
        st.caption(markdown(hint))


def choose(workspace: Workspace, answer: str) -> None:
    """The columns that either split is about get their roles anew."""
    found = _any_split(workspace).structure()
    old, new = workspace.settings.split_column, Settings(split=answer).split_column
    about = {old, new, found.group, *found.clocks}
    roles = tuple(pair for pair in workspace.settings.roles if pair[0] not in about)
    workspace.change(split=answer, roles=roles)


def _any_split(workspace: Workspace) -> Experiment:
    """An experiment that can be planned, even if the split that was asked for cannot."""
    experiment = workspace.experiment
    return experiment if workspace.task else experiment.variant("random split", split="random")
