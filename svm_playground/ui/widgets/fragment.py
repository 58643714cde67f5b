"""The part of a page that reruns by itself, and how it waits for work without blocking.

Streamlit lets no control interrupt a fragment. So a fragment never waits: it shows the progress of
unfinished work and ends, and the browser asks for another run.
"""

import functools
from collections.abc import Callable
from typing import ParamSpec

import streamlit as st

from svm_playground.settings import DATA_TITLES, link
from svm_playground.text import markdown
from svm_playground.ui.state.data_work import Step
from svm_playground.ui.state.session import Session, session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component

P = ParamSpec("P")


def page_fragment(draw: Callable[P, None]) -> Callable[P, None]:
    """Make `draw` a fragment that follows its jobs and offers Undo. One a page.

    After each run the address bar and the store are brought up to date.
    """

    @st.fragment
    @functools.wraps(draw)
    def fragment(*args: P.args, **kwargs: P.kwargs) -> None:
        current = session()
        _rerun_if_stale(current)
        current.waiting_for, current.on_show, current.runs = [], None, current.runs + 1
        draw(*args, **kwargs)
        current.save()
        current.is_stale |= current.sidebar_shows not in (None, current.in_sidebar)
        _rerun_if_stale(current)
        job = current.waiting_for[-1] if current.waiting_for else None
        with st.container(key="undo"):
            _undo_button(current.on_show or current.workspace)
        with st.container(key="hidden-poller"):
            query = link.write(current.workspace.setup)
            component.mount(
                "poller", "poller", {"query": query, "poll": bool(job), "run": current.runs}
            )
        if job:
            st.container(key="progress").progress(job.fraction, markdown(job.status) + "…")

    return fragment


def _rerun_if_stale(current: Session) -> None:
    """Undo, a piece of advice or a finished search may change what lies outside the fragment."""
    if current.is_stale:
        current.is_stale = False
        st.rerun()


def _undo_button(workspace: Workspace) -> None:
    def undo() -> None:
        workspace.undo()
        session().is_stale = True

    step = workspace.last_step
    st.button(
        "Undo",
        key="undo-button",
        help=markdown(_described(step, workspace)) if step else "There is nothing to undo.",
        icon=":material/undo:",
        type="tertiary",
        disabled=step is None,
        on_click=undo,
    )


def _described(step: Step, workspace: Workspace) -> str:
    if step.shown.key == workspace.work.key:
        return f"Take back: {step.label}"
    train = step.shown.files.train
    title = train.name if train else DATA_TITLES.get(step.shown.key, "your own file")
    return f"Take back: {step.label}, returning to {title}"
