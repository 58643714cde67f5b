"""Controls for the settings, made from the settings table so that every page's are alike."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np
import streamlit as st

from svm_playground import models
from svm_playground.experiment import Split, estimators
from svm_playground.settings import KINDS
from svm_playground.settings.fields import Choice, Number
from svm_playground.tables import TOYS
from svm_playground.text import markdown
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.inputs import buttons as buttons
from svm_playground.ui.widgets.inputs import chips, number_box
from svm_playground.ui.widgets.inputs import dropdown as dropdown
from svm_playground.ui.widgets.inputs import multiselect as multiselect
from svm_playground.ui.widgets.inputs import switch as switch
from svm_playground.ui.widgets.inputs import text_box as text_box
from svm_playground.ui.widgets.sliders import Slider, round_step, sliders


def select(
    workspace: Workspace,
    name: str,
    options: Mapping[Any, str] | None = None,
    value: Any = None,
    on_change: Callable[[Any], None] | None = None,
) -> None:
    """A drop-down list for a setting. `value` stands in for one that is left to the data."""
    dropdown(titles=options or options_of(name), **_arguments(workspace, name, value, on_change))


def segments(
    workspace: Workspace,
    name: str,
    options: Mapping[str, str] | None = None,
    value: str | None = None,
    on_change: Callable[[Any], None] | None = None,
) -> None:
    titles = {key: markdown(title) for key, title in (options or options_of(name)).items()}
    buttons(titles=titles, **_arguments(workspace, name, value, on_change))


def pills(workspace: Workspace, name: str, options: Mapping[str, str] | None = None) -> None:
    """For a setting that holds any number of its options."""
    arguments = _arguments(
        workspace, name, on_change=lambda keys: workspace.change(**{name: tuple(keys)})
    )
    chips(titles=options or options_of(name), **arguments)


def toggle(workspace: Workspace, name: str) -> None:
    switch(**_arguments(workspace, name))


def whole_number(workspace: Workspace, name: str) -> None:
    kind = cast(Number, KINDS[name])
    number_box(min_value=int(kind.low), max_value=int(kind.high), **_arguments(workspace, name))


def numbers(
    workspace: Workspace, key: str, names: Collection[str], split: Split | None = None
) -> None:
    """Sliders for these settings. The `split` says what “scale” and “auto” come to."""
    if names:
        sliders(workspace, key, [_slider(workspace, name, split) for name in names])


def parameters(workspace: Workspace, keys: Collection[str] = ()) -> list[str]:
    """The numbers that matter to these kernels or models, by default the chosen one."""
    settings, task = workspace.settings, workspace.task or "classification"
    variants = [settings.using(key) for key in keys] or [settings]
    used = {name for variant in variants for name in variant.numbers(task)}
    return [name for name in KINDS if name in used]


def model_row(workspace: Workspace, split: Split | None, without: Collection[str] = ()) -> None:
    """The model, its kernel and its numbers, which head every page that fits one."""
    with st.container(
        horizontal=True, vertical_alignment="bottom", key=f"model-row-{workspace.name}"
    ):
        if workspace.model.has_kernel:
            if "model" not in without:
                model_switch(workspace)
            segments(workspace, "kernel")
        else:
            st.caption(f"The model is {workspace.model.title}, which has no kernel to choose.")
        names = [name for name in parameters(workspace) if name not in without]
        numbers(workspace, "model", names, split)


def model_switch(workspace: Workspace, *, odd_rows: bool = True) -> None:
    """A table's odd rows are asked for where its target is chosen, and a toy's here."""
    settings, task = workspace.settings, workspace.task
    titles = {models.DEFAULT: "ε" if task == "regression" else "C", "nu": "ν (nu)"}
    help = "Set the tube's width ε" if task == "regression" else "Set the price C"
    help += ", or the share ν of support vectors."
    if settings.is_toy and task != "regression" and (odd_rows or task == "outliers"):
        titles["outliers"] = "Odd rows"
        help += " Odd rows ignores the classes and outlines where most points lie."
    elif task == "outliers":
        return

    def choose(key: str) -> None:
        if key == "outliers":
            workspace.change(task=key)
        else:
            workspace.change(model=key, task="auto" if task == "outliers" else settings.task)

    chosen = task if task == "outliers" else workspace.model.key
    buttons("Model", f"{workspace.name}-formulation", titles, chosen, choose, help=help)


def _slider(workspace: Workspace, name: str, split: Split | None) -> Slider:
    settings, kind, worth = workspace.settings, cast(Number, KINDS[name]), None
    if name == "noise":
        kind = replace(kind, span=(0, TOYS[settings.data].max_noise))
    elif name == "gamma" and split:
        worth = estimators.gamma_of(settings, split)
    elif name == "nu" and split:
        worth = estimators.nu_of(settings, split)
    elif name == "epsilon":
        reach = (float(np.std(split.reference.data.y)) if split else 0) or 1.0
        kind = replace(kind, span=(0, reach), step=round_step(reach))
        worth = estimators.epsilon_of(settings, split) if split else None
    return Slider(name, kind, workspace.setup[name], worth)


def options_of(name: str) -> Mapping[str, str]:
    return cast(Choice, KINDS[name]).options


def _arguments(
    workspace: Workspace,
    name: str,
    value: Any = None,
    on_change: Callable[[Any], None] | None = None,
) -> dict[str, Any]:
    return {
        "label": KINDS[name].label,
        "key": f"{workspace.name}-{name}",
        "value": workspace.setup[name] if value is None else value,
        "on_change": on_change or (lambda entered: workspace.change(**{name: entered})),
        "help": KINDS[name].help,
    }
