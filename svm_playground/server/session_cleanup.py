"""Frees the memory of visitors who have left, and deletes their stored work when its time is up.

Streamlit expires a closed session only when another one closes, and its event loop holds on to the
last session that it served. So an upload could otherwise stay in memory for good.
"""

import asyncio
import gc
import logging
import time

from svm_playground.server import streamlit_internals
from svm_playground.server.store import Store
from svm_playground.server.visits import VISITS, Visit

GRACE_SECONDS = 90  # for a visitor to reconnect; under Streamlit's own disconnectedSessionTTL
CHECK_SECONDS = 15


def abandoned(now: float) -> list[Visit]:
    visits = list(VISITS.values())
    for visit in visits:
        if streamlit_internals.is_connected(visit.session_id):
            visit.last_seen = now
    return [visit for visit in visits if now - visit.last_seen > GRACE_SECONDS]


def save_all(store: Store) -> None:
    """A search may have ended while nobody was looking."""
    keepers = [(visit, keeper) for visit in list(VISITS.values()) if (keeper := visit.keeper)]
    for visit, keeper in keepers:
        keeper.save()
        if visit.is_connected:
            keeper.folder.touch()
    store.expire(time.time(), {keeper.folder.path for _, keeper in keepers})


def free(visit: Visit) -> None:
    streamlit_internals.close_session(visit.session_id)
    keeper, visit.keeper = visit.keeper, None
    if keeper:
        keeper.close()
    for store in VISITS.pop(visit.token).stores:
        store.clear()


async def keep_clean(store: Store) -> None:
    while True:
        try:
            await asyncio.to_thread(save_all, store)
            if left := abandoned(time.monotonic()):
                while left:
                    free(left.pop())
                gc.collect()  # a page's functions and its globals form cycles
        except Exception:  # one failure must not leave everybody's data in place for good
            logging.getLogger(__name__).exception("Cleaning up after visitors failed")
        await asyncio.sleep(CHECK_SECONDS)
