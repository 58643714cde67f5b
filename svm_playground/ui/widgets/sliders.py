"""Sliders that act while they are dragged and take a typed value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svm_playground.settings.fields import Number
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component

DECADE = (1, 1.2, 1.4, 1.6, 1.8, 2, 2.3, 2.6, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)


@dataclass(frozen=True)
class Slider:
    """`value` may be one of the kind's words; `worth` is then the number that it comes to."""

    name: str
    kind: Number
    value: float | str
    worth: float | None = None


def sliders(
    workspace: Workspace,
    key: str,
    row: Sequence[Slider],
    on_change: Callable[..., None] | None = None,
) -> None:
    """A row of sliders. `on_change(name=value)` is `workspace.change` unless given."""
    key = f"{workspace.name}-{key}"
    kinds = {slider.name: slider.kind for slider in row}

    def receive(event: component.Event) -> None:
        workspace.input_errors.pop(key, None)
        try:
            if kind := kinds.get(event["name"]):
                (on_change or workspace.change)(**{event["name"]: kind.parse(event["text"])})
        except ValueError as problem:
            workspace.input_errors[key] = str(problem)

    data = {
        "sliders": [_described(slider) for slider in row],
        "error": workspace.input_errors.get(key, ""),
        "plot": "" if on_change else workspace.plot_key,
    }
    component.mount("sliders", key, data, receive)


def _described(slider: Slider) -> dict[str, object]:
    kind, value = slider.kind, slider.value
    stops = _stops(*kind.span or (kind.low, kind.high), kind.step, kind.whole)
    worth = slider.worth if isinstance(value, str) else value
    return {
        "name": slider.name,
        "label": kind.label,
        "help": kind.help,
        "stops": [f"{stop:.12g}" for stop in stops],
        "index": len(stops) // 2
        if worth is None
        else int(np.abs(np.array(stops) - worth).argmin()),
        "text": kind.text(value),
        "note": f"{worth:.3g} =" if isinstance(value, str) and worth is not None else "",
    }


@lru_cache(maxsize=64)
def _stops(low: float, high: float, step: float | None, whole: bool) -> tuple[float, ...]:
    """Round values from `low` to `high`, `step` apart or evenly spread on a log scale."""
    if step:
        values = [step * k for k in range(round(low / step), round(high / step) + 1)]
    else:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        values = [lead * 10.0**power for power in powers for lead in DECADE]
        values = [value for value in values if low * 0.999 <= value <= high * 1.001]
    return tuple(dict.fromkeys(round(value) if whole else value for value in values))


def round_step(length: float) -> float:
    """A step of 1, 2 or 5 times a power of ten that cuts `length` into about a hundred."""
    power = 10.0 ** math.floor(math.log10(length / 100))
    return max(lead * power for lead in (1, 2, 5) if lead * power <= length / 100 * 1.001)
