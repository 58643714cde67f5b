"""Frees the uploads, models and running fits of visitors who have left.

Streamlit expires a closed session only when another one closes, and its event loop holds on to the
last session that it served. So an upload could otherwise stay in memory for good.
"""

import asyncio
import gc
import time
from dataclasses import dataclass
from typing import Protocol

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE_SECONDS = 90  # for a visitor to reconnect; under Streamlit's own disconnectedSessionTTL
SWEEP_SECONDS = 15


class Store(Protocol):
    def clear(self) -> None: ...


@dataclass
class Visit:
    stores: tuple[Store, ...]  # everywhere that Streamlit keeps this visitor's things
    last_seen: float


_visits: dict[str, Visit] = {}  # by session


def note_visitor() -> None:
    context = get_script_run_ctx()
    if context and (session := Runtime.instance().get_app_session(context.session_id)):
        state = session.session_state
        # Clearing the state leaves the widgets' callbacks, and all that those refer to.
        callbacks = state._new_widget_state.widget_metadata
        stores = state, callbacks, context.fragment_storage
        _visits[context.session_id] = Visit(stores, time.monotonic())


def free_departed(runtime: Runtime, now: float) -> None:
    departed = False
    for session, visit in list(_visits.items()):
        if runtime.is_active_session(session):
            visit.last_seen = now
        elif now - visit.last_seen > GRACE_SECONDS:
            runtime.close_session(session)
            for store in _visits.pop(session).stores:
                store.clear()
            departed = True
    if departed:
        gc.collect()  # a page's functions and its globals form cycles


async def sweep() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        free_departed(Runtime.instance(), time.monotonic())
