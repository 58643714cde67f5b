"""Streamlit's widgets, made to show a given value and to report only what somebody enters.

Streamlit sets a widget's value by a one-off message. A widget whose script is still loading misses
it, and a request that is already under way contradicts it; either then reports a value that nobody
entered. So no value is ever set. It is the widget's default, and a widget that has to show another
value than was last entered is replaced by a new one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from svm_playground.ui.state.session import session

OnChange = Callable[[Any], object]


@dataclass
class _Shown:
    value: Any
    options: Any
    version: int


def text_box(label: str, key: str, value: str, on_change: OnChange, **options: Any) -> None:
    st.text_input(label, value, **_binding(key, value, on_change), **options)


def number_box(label: str, key: str, value: float, on_change: OnChange, **options: Any) -> None:
    st.number_input(label, value=value, **_binding(key, value, on_change), **options)


def switch(label: str, key: str, value: bool, on_change: OnChange, **options: Any) -> None:
    st.toggle(label, value, **_binding(key, value, on_change), **options)


def dropdown(
    label: str, key: str, titles: Mapping[Any, str], value: Any, on_change: OnChange, **options: Any
) -> None:
    keys, binding = list(titles), _binding(key, value, on_change, titles)
    index = keys.index(value) if value in titles else None
    st.selectbox(label, keys, index, lambda each: titles.get(each, ""), **binding, **options)


def buttons(
    label: str, key: str, titles: Mapping[Any, str], value: Any, on_change: OnChange, **options: Any
) -> None:
    """A row of which one is pressed; with `required=False`, one or none."""
    options.setdefault("required", True)
    st.segmented_control(
        label,
        list(titles),
        default=value if value in titles else None,
        format_func=titles.__getitem__,
        **_binding(key, value, on_change, titles),
        **options,
    )


def chips(
    label: str,
    key: str,
    titles: Mapping[Any, str],
    value: Sequence[Any],
    on_change: OnChange,
    **options: Any,
) -> None:
    """A row of which any number are pressed."""
    chosen = [each for each in value if each in titles]
    st.pills(
        label,
        list(titles),
        selection_mode="multi",
        default=chosen,
        format_func=titles.__getitem__,
        **_binding(key, chosen, on_change, titles),
        **options,
    )


def multiselect(
    label: str,
    key: str,
    choices: Sequence[str],
    value: Sequence[str],
    on_change: OnChange,
    **options: Any,
) -> None:
    binding = _binding(key, list(value), on_change, dict.fromkeys(choices, ""))
    st.multiselect(label, choices, list(value), **binding, **options)


def _binding(
    key: str, value: Any, on_change: OnChange, titles: Mapping[Any, str] | None = None
) -> dict[str, Any]:
    # The browser reports a choice by its title, so other titles make it another widget too.
    known, options = session().controls, list((titles or {}).items())
    shown = known.setdefault(key, _Shown(value, options, 0))
    if (shown.value, shown.options) != (value, options):
        shown = known[key] = _Shown(value, options, shown.version + 1)
    name = f"{key}-{shown.version}" if shown.version else key

    def report() -> None:
        if (entered := st.session_state.get(name, shown.value)) != shown.value:
            shown.value = entered
            on_change(entered)

    return {"key": name, "on_change": report}
