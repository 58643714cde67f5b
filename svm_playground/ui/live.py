"""The part of a page that reruns by itself, and how it waits for work without blocking.

Streamlit lets no control interrupt a fragment. So a fragment never waits: it shows the progress of
unfinished work and ends, and the browser asks for another run.
"""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from datasets.limits import StrayCell
from svm_playground import link
from svm_playground.jobs import Job
from svm_playground.text import markdown
from svm_playground.ui import widget
from svm_playground.ui.visitor import visitor

P = ParamSpec("P")
T = TypeVar("T")


def live(draw: Callable[P, None]) -> Callable[P, None]:
    """Make `draw` a fragment that keeps the address bar true and follows its jobs. One a page."""

    @st.fragment
    @functools.wraps(draw)
    def fragment(*args: P.args, **kwargs: P.kwargs) -> None:
        guest = visitor()
        if guest.sidebar_shows not in (None, guest.in_sidebar):
            st.rerun()  # Undo or a piece of advice has changed what lies outside this fragment
        guest.waiting_for, guest.runs = [], guest.runs + 1
        draw(*args, **kwargs)
        job = guest.waiting_for[-1] if guest.waiting_for else None
        with st.container(key="unseen-pulse"):
            query = link.write(guest.desk.settings)
            widget.mount("pulse", "pulse", {"query": query, "poll": bool(job), "run": guest.runs})
        if job:
            st.container(key="progress").progress(job.fraction, markdown(job.status) + "…")

    return fragment


def follow(job: Job[T]) -> T | None:
    """The job's result, or as much of it as there is. Shows its progress, or why it failed."""
    if job.running:
        visitor().waiting_for.append(job)
    elif isinstance(job.error, ValueError):
        elsewhere = isinstance(job.error, StrayCell) and visitor().page != "Data"
        complain(f"{job.error}{' See the Data page.' * elsewhere}")
    elif isinstance(job.error, MemoryError):
        complain("This needs more memory than the computer has. Use fewer rows or features.")
    elif job.error:
        raise job.error
    return job.value


def is_awaited(job: Job[Any]) -> bool:
    """Did `follow` find the job unfinished? Unlike `job.running`, this holds for the whole run."""
    return job in visitor().waiting_for


def complain(message: str) -> None:
    st.error(markdown(message), icon=":material/error:")
