"""The Python half of the one custom component: data goes out, numbered events come back."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from svm_playground.packing import encode as encode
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
        # A message from a page that has been left finds the next page's component under the key.
        batch = st.session_state.get(key, {}).get("batch") or {"events": ()}
        for event in batch["events"]:
            client, last = answered.get(key, ("", 0))
            if client != batch["client"] or event["n"] > last:
                answered[key] = batch["client"], event["n"]
                if on_event:
                    on_event(event)

    message = {"view": view, "ack": answered.get(key, ("", 0)), **data}
    _component(key=key, data=encode(message), on_batch_change=receive)
