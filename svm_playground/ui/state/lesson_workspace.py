"""A lesson's or an example's own workspace, which leaves the visitor's scene alone.

What has been changed on it travels in the visitor's link, as the one setting `aside`.
"""

from urllib.parse import parse_qsl, urlencode

import streamlit as st

from svm_playground.lessons.lesson import ADJUSTABLE
from svm_playground.paths import ASSETS
from svm_playground.settings import KINDS, Settings
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.fragment import show_error


def aside(name: str, start: Settings) -> Workspace:
    """The workspace of that name, which begins as `start`. Call this inside the page's fragment."""
    current = session()
    workspace = current.workspaces.setdefault(name, Workspace(name, start))
    linked = current.workspace.settings.aside
    owner, _, query = linked.partition(":")
    if linked != st.session_state.get("aside", ""):  # a link or a file has set it
        texts = {key: text for key, text in parse_qsl(query, True) if key in ADJUSTABLE}
        texts = texts if owner == name else {}
        try:
            workspace.adopt(start.parsed(**texts))
        except ValueError as problem:
            show_error(f"Part of this link is damaged and was left out. {problem}")
    changed = {
        key: kind.text(value)
        for key, kind in KINDS.items()
        if (value := getattr(workspace.settings, key)) != getattr(start, key)
    }
    st.session_state["aside"] = f"{name}:{urlencode(changed, safe=',')}" if changed else ""
    current.workspace.change(aside=st.session_state["aside"])
    return workspace


def style() -> None:
    """The Learn pages' own style sheet."""
    st.html(f"<style>{(ASSETS / 'learn.css').read_text('utf-8')}</style>")
