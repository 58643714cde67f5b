"""The Python half of the one custom component: data goes out, numbered events come back."""

import base64
import json
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from svm_playground.server import assets

Event = dict[str, Any]
Handler = Callable[[Event], None]

# This travels with every update, so it only points to the real script.
_LOADER = (
    f'const {{default: mount}} = await import(new URL("{assets.ADDRESS}/widget.js", '
    "location.href));\nexport default mount;"
)


def register() -> None:
    """Make the component known to the running server. Call it before the first `mount`."""
    global _component
    _component = st.components.v2.component("live", js=_LOADER, isolate_styles=False)


_component: Any = None


def mount(view: str, key: str, data: dict[str, Any], on_event: Handler | None = None) -> None:
    """Show one of widget.js's views. `on_event` sees each event once, in order, before the run."""
    answered: dict[str, tuple[str, int]] = st.session_state.setdefault("answered", {})

    def receive() -> None:
        batch = st.session_state[key]["batch"]
        for event in batch["events"]:
            client, last = answered.get(key, ("", 0))
            if client != batch["client"] or event["n"] > last:
                answered[key] = batch["client"], event["n"]
                if on_event:
                    on_event(event)

    message = {"view": view, "ack": answered.get(key, ("", 0)), **data}
    _component(key=key, data=encode(message), on_batch_change=receive)


def encode(message: dict[str, Any]) -> bytes:
    return json.dumps(message, default=_packed, separators=(",", ":"), allow_nan=False).encode()


def _packed(value: np.ndarray | np.generic) -> Any:
    """Numbers as bytes: float32, unless that would blur them, as it does timestamps."""
    if isinstance(value, np.generic) or value.dtype.kind not in "fiu":
        return value.tolist()
    low, high = (
        extreme.reduce(value, axis=None) if value.size else 0 for extreme in (np.fmin, np.fmax)
    )
    size = max(abs(float(low)), abs(float(high)))
    kind = "f4" if 1e-30 < size < 1e7 and size < 100 * float(high - low) else "f8"
    columns = value.shape[1] if value.ndim == 2 else 0
    return {
        "$array": [kind, columns, base64.b64encode(value.astype(f"<{kind}").tobytes()).decode()]
    }
