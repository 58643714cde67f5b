"""The part of a page that reruns by itself, and how it waits for work without blocking.

Streamlit lets no control interrupt a fragment. So a fragment never waits: it shows the progress of
unfinished work and ends, and the browser asks for another run.
"""

import functools
from collections.abc import Callable
from typing import ParamSpec

import streamlit as st

from svm_playground.settings import link
from svm_playground.text import markdown
from svm_playground.ui.state.session import session
from svm_playground.ui.widgets import component

P = ParamSpec("P")


def page_fragment(draw: Callable[P, None]) -> Callable[P, None]:
    """Make `draw` a fragment that keeps the address bar true and follows its jobs. One a page."""

    @st.fragment
    @functools.wraps(draw)
    def fragment(*args: P.args, **kwargs: P.kwargs) -> None:
        current = session()
        if current.sidebar_shows not in (None, current.in_sidebar):
            st.rerun()  # Undo or a piece of advice has changed what lies outside this fragment
        current.waiting_for, current.runs = [], current.runs + 1
        draw(*args, **kwargs)
        job = current.waiting_for[-1] if current.waiting_for else None
        with st.container(key="hidden-poller"):
            query = link.write(current.workspace.setup)
            component.mount(
                "poller", "poller", {"query": query, "poll": bool(job), "run": current.runs}
            )
        if job:
            st.container(key="progress").progress(job.fraction, markdown(job.status) + "…")

    return fragment
