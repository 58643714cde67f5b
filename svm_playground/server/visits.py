"""Each load of the page, and the route by which it says which tab it is and asks after itself.

After a reconnect Streamlit may give a page a new session without telling it, and then drops its
requests. So the page asks here now and then, and reloads itself once its visit is over.
"""

import json
import re
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from svm_playground.server import cookie, hosting, streamlit_internals

if TYPE_CHECKING:
    from svm_playground.ui.state.keeper import Keeper

GREETING_SECONDS = 30
MAX_GREETING_BYTES = 1_000


@dataclass(frozen=True)
class Greeting:
    tab: str
    original: str  # the tab that this one is a duplicate of
    follows_link: bool  # whether the address is another than the one that the tab last wrote


@dataclass(eq=False)
class Visit:
    session_id: str
    stores: tuple[Any, ...]  # everywhere that Streamlit keeps this visitor's things
    secret: str
    last_seen: float = field(default_factory=time.monotonic)
    token: str = field(default_factory=secrets.token_urlsafe)
    greeting: Greeting | None = None
    greeted: threading.Event = field(default_factory=threading.Event)
    keeper: "Keeper | None" = None
    is_over: bool = False  # whether the page must be loaded again

    @property
    def is_connected(self) -> bool:
        return not self.is_over and streamlit_internals.is_connected(self.session_id)


VISITS: dict[str, Visit] = {}  # by token


def current() -> Visit | None:
    """The running session's visit. There is none where a page is run without a server."""
    if "visit" not in st.session_state and (found := streamlit_internals.session_stores()):
        visit = st.session_state["visit"] = Visit(*found, cookie.secret_in(st.context.cookies))
        VISITS[visit.token] = visit
    return st.session_state.get("visit")


def greeting_of(visit: Visit) -> Greeting | None:
    """Wait for it. A client without the cookie can have no stored work, so nothing is awaited."""
    deadline = time.monotonic() + GREETING_SECONDS
    while visit.secret and not visit.greeted.wait(0.1) and time.monotonic() < deadline:
        st.session_state.get("visit")  # Streamlit stops a run, if it wants to, at such a look-up
    visit.is_over |= bool(visit.secret) and visit.greeting is None  # if it comes late, load again
    return visit.greeting if visit.secret else None


async def _answer(request: Request) -> Response:
    size = request.headers.get("content-length", "")
    try:
        if not size.isdecimal() or int(size) > MAX_GREETING_BYTES:
            raise ValueError
        said = json.loads(await request.body())
        visit = VISITS.get(said["token"])
        greeting = Greeting(said["tab"], said["original"], bool(said["followsLink"]))
        if not re.fullmatch("[0-9a-f]{32} ([0-9a-f]{32})?", f"{greeting.tab} {greeting.original}"):
            raise ValueError
    except (ValueError, LookupError, TypeError):
        return Response(status_code=400)
    if visit is None or not visit.is_connected:
        return Response("over")
    if not visit.greeted.is_set():
        visit.greeting = greeting
        visit.greeted.set()
    return Response("on")


ROUTE = Route(f"{hosting.base_path()}/visit", _answer, methods=["POST"])
