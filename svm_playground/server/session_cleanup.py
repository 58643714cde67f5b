"""Frees the uploads, models and running fits of visitors who have left.

Streamlit expires a closed session only when another one closes, and its event loop holds on to the
last session that it served. So an upload could otherwise stay in memory for good.
"""

import asyncio
import gc
import time
from dataclasses import dataclass
from typing import Any

from svm_playground.server import streamlit_internals

GRACE_SECONDS = 90  # for a visitor to reconnect; under Streamlit's own disconnectedSessionTTL
CHECK_SECONDS = 15


@dataclass
class Visit:
    stores: tuple[Any, ...]  # everywhere that Streamlit keeps this visitor's things
    last_seen: float


_visits: dict[str, Visit] = {}  # by session


def note_visitor() -> None:
    if found := streamlit_internals.session_stores():
        session_id, stores = found
        _visits[session_id] = Visit(stores, time.monotonic())


def free_abandoned(now: float) -> None:
    freed = False
    for session_id, visit in list(_visits.items()):
        if streamlit_internals.is_connected(session_id):
            visit.last_seen = now
        elif now - visit.last_seen > GRACE_SECONDS:
            streamlit_internals.close_session(session_id)
            for store in _visits.pop(session_id).stores:
                store.clear()
            freed = True
    if freed:
        gc.collect()  # a page's functions and its globals form cycles


async def keep_clean() -> None:
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        free_abandoned(time.monotonic())
