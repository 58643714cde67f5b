"""Several figures as the frames of one, which the browser scrubs through by itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svm_playground.figures.style import Figure


def animated(
    figures: Sequence[Figure],
    names: Sequence[str],
    *,
    label: str = "Frame",
    start: int = 0,
    seconds: float = 5.0,
    notes: Sequence[str] = (),
    group: str = "",
    leads: bool = True,
) -> Figure:
    """One figure with a slider, called `label`, and a button that plays it through in `seconds`.

    Every figure must have the same kinds of trace in the same order. What never changes is sent
    once. A frame's name stands beside the slider and its note below; both are plain text.
    Charts of one `group` move together, and only the one that `leads` has controls.
    """
    first = figures[0]
    moving = [
        k
        for k, trace in enumerate(first["data"])
        if not all(_same(trace, each["data"][k]) for each in figures)
    ]
    changing = [
        name
        for name, value in first["layout"].items()
        if not all(_same(value, each["layout"][name]) for each in figures)
    ]
    frames = [
        {
            "name": name,
            "traces": moving,
            "data": [each["data"][k] for k in moving],
            "layout": {key: each["layout"][key] for key in changing},
        }
        for each, name in zip(figures, names, strict=True)
    ]
    player = {"label": label, "start": start, "seconds": seconds, "group": group, "leads": leads}
    layout = first["layout"] | {"meta": player | {"notes": list(notes)}}
    return first | {"layout": layout, "frames": frames}


def reporting(animation: Figure, start: int) -> Figure:
    """From frame `start`, and sending the event {kind: "frame", index} whenever it stops."""
    player = animation["layout"]["meta"] | {"start": start, "reports": True}
    return animation | {"layout": animation["layout"] | {"meta": player}}


def _same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return np.array_equal(a, b, equal_nan=a.dtype.kind == b.dtype.kind == "f")
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return type(a) is type(b) and bool(a == b)
