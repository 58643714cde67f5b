"""A lesson's or an example's own desk, which leaves the visitor's scene alone.

What has been changed on it travels in the visitor's link, as the one setting `aside`.
"""

from urllib.parse import parse_qsl, urlencode

import streamlit as st

from svm_playground import assets
from svm_playground.lessons.lesson import ADJUSTABLE
from svm_playground.settings import KINDS, Settings
from svm_playground.ui.desk import Desk
from svm_playground.ui.live import complain
from svm_playground.ui.visitor import visitor


def aside(name: str, start: Settings) -> Desk:
    """The desk of that name, which begins as `start`. Call this inside the page's fragment."""
    guest = visitor()
    desk = guest.desks.setdefault(name, Desk(name, start))
    linked = guest.desk.settings.aside
    owner, _, query = linked.partition(":")
    if linked != st.session_state.get("aside", ""):  # a link or a file has set it
        texts = {key: text for key, text in parse_qsl(query, True) if key in ADJUSTABLE}
        texts = texts if owner == name else {}
        try:
            desk.adopt(start.parsed(**texts))
        except ValueError as problem:
            complain(f"Part of this link is damaged and was left out. {problem}")
    changed = {
        key: kind.text(value)
        for key, kind in KINDS.items()
        if (value := getattr(desk.settings, key)) != getattr(start, key)
    }
    st.session_state["aside"] = f"{name}:{urlencode(changed, safe=',')}" if changed else ""
    guest.desk.change(aside=st.session_state["aside"])
    return desk


def style() -> None:
    """The Learn pages' own style sheet."""
    st.html(f"<style>{(assets.FOLDER / 'learn.css').read_text('utf-8')}</style>")
