"""The part of a page that reruns by itself, and how it waits for work without blocking.

Streamlit lets no control interrupt a fragment. So a fragment never waits: it shows the progress of
unfinished work and ends, and the browser asks for another run.
"""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from svm_playground.jobs import Job
from svm_playground.settings import link
from svm_playground.tables.limits import StrayCell
from svm_playground.text import markdown
from svm_playground.ui.state.session import session
from svm_playground.ui.widgets import component

P = ParamSpec("P")
T = TypeVar("T")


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
        with st.container(key="unseen-poller"):
            query = link.write(current.workspace.settings)
            component.mount(
                "poller", "poller", {"query": query, "poll": bool(job), "run": current.runs}
            )
        if job:
            st.container(key="progress").progress(job.fraction, markdown(job.status) + "…")

    return fragment


def follow(job: Job[T]) -> T | None:
    """The job's result, or as much of it as there is. Shows its progress, or why it failed."""
    if job.running:
        session().waiting_for.append(job)
    elif isinstance(job.error, ValueError):
        elsewhere = isinstance(job.error, StrayCell) and session().page != "Data"
        show_error(f"{job.error}{' See the Data page.' * elsewhere}")
    elif isinstance(job.error, MemoryError):
        show_error("This needs more memory than the computer has. Use fewer rows or features.")
    elif job.error:
        raise job.error
    return job.value


def is_awaited(job: Job[Any]) -> bool:
    """Did `follow` find the job unfinished? Unlike `job.running`, this holds for the whole run."""
    return job in session().waiting_for


def show_error(message: str) -> None:
    st.error(markdown(message), icon=":material/error:")
