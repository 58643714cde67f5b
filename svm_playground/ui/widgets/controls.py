"""Controls for the settings, made from the settings table so that every page's are alike."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np
import streamlit as st

from svm_playground.experiment import Split, estimators
from svm_playground.settings import KINDS
from svm_playground.settings.fields import Choice, Number
from svm_playground.tables import TOYS
from svm_playground.text import markdown
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.sliders import Slider, round_step, sliders


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a Streamlit widget show `value` and report changes to `on_change`."""
    # On another page a widget starts afresh from its default, although its key's state lingers.
    current = session()
    is_new = key not in current.bound or key not in st.session_state
    if is_new or st.session_state[key] != value:
        st.session_state[key] = value
    current.bound.add(key)
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def dropdown(
    label: str,
    key: str,
    titles: Mapping[Any, str],
    value: Any,
    on_change: Callable[[Any], None],
    **options: Any,
) -> None:
    # The browser reports a choice by its title. Under the same key, a title from an earlier list
    # would come back as though it had been typed, so other titles make it another widget.
    binding = bound(f"{key}-{hash(tuple(titles.items()))}", value, on_change)
    st.selectbox(label, list(titles), format_func=lambda k: titles.get(k, ""), **binding, **options)


def select(
    workspace: Workspace,
    name: str,
    options: Mapping[Any, str] | None = None,
    value: Any = None,
    on_change: Callable[[Any], None] | None = None,
) -> None:
    """A drop-down list for a setting. `value` stands in for one that is left to the data."""
    titles, kind = options or options_of(name), KINDS[name]
    value = workspace.setup[name] if value is None else value
    change = on_change or (lambda chosen: workspace.change(**{name: chosen}))
    shown = value if value in titles else None
    dropdown(kind.label, f"{workspace.name}-{name}", titles, shown, change, help=kind.help)


def segments(
    workspace: Workspace,
    name: str,
    options: Mapping[str, str] | None = None,
    value: str | None = None,
    on_change: Callable[[Any], None] | None = None,
) -> None:
    titles = {key: markdown(title) for key, title in (options or options_of(name)).items()}
    st.segmented_control(
        options=list(titles),
        format_func=titles.__getitem__,
        required=True,
        **_arguments(workspace, name, value, on_change),
    )


def pills(workspace: Workspace, name: str, options: Mapping[str, str] | None = None) -> None:
    """For a setting that holds any number of its options."""
    titles = options or options_of(name)
    chosen = [key for key in workspace.setup[name] if key in titles]
    arguments = _arguments(
        workspace, name, chosen, lambda keys: workspace.change(**{name: tuple(keys)})
    )
    st.pills(
        options=list(titles), format_func=titles.__getitem__, selection_mode="multi", **arguments
    )


def toggle(workspace: Workspace, name: str) -> None:
    st.toggle(**_arguments(workspace, name))


def whole_number(workspace: Workspace, name: str) -> None:
    kind = cast(Number, KINDS[name])
    st.number_input(
        min_value=int(kind.low), max_value=int(kind.high), **_arguments(workspace, name)
    )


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
    """The kernel and its numbers, which head every page that fits a model."""
    left, right = st.columns([1, 2.05], gap="medium")
    with left:
        if workspace.model.has_kernel:
            segments(workspace, "kernel")
        else:
            st.caption(f"The model is {workspace.model.title}, which has no kernel to choose.")
    with right:
        numbers(
            workspace,
            "model",
            [name for name in parameters(workspace) if name not in without],
            split,
        )


def _slider(workspace: Workspace, name: str, split: Split | None) -> Slider:
    settings, kind, worth = workspace.settings, cast(Number, KINDS[name]), None
    if name == "noise":
        kind = replace(kind, span=(0, TOYS[settings.data].max_noise))
    elif name == "gamma" and split:
        worth = estimators.gamma_of(settings, split)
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
    value = workspace.setup[name] if value is None else value
    binding = bound(
        f"{workspace.name}-{name}", value, on_change or (lambda v: workspace.change(**{name: v}))
    )
    return {"label": KINDS[name].label, "help": KINDS[name].help, **binding}
