"""What the store holds of this browser's work: to reopen, or to forget."""

import time
from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from svm_playground.experiment import Upload
from svm_playground.server.store import WorkFolder
from svm_playground.settings import Settings
from svm_playground.tables import counted
from svm_playground.text import markdown
from svm_playground.ui import data_sets
from svm_playground.ui.data import uploads
from svm_playground.ui.state import record
from svm_playground.ui.state.keeper import Keeper
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace


def show(workspace: Workspace) -> None:
    keeper = session().keeper
    recent, own = keeper.recent() if keeper else [], record.summary(workspace)
    if not (recent or own):
        return
    title = "Recent work" if recent else "Your work in this tab"
    with st.expander(title, expanded=bool(recent) and not workspace.has_table):
        for folder, summary in recent:
            with _line(summary, _ago(time.time() - folder.last_used)):
                st.button(
                    "Reopen", key=f"reopen-{folder.path.name}", on_click=_reopen, args=[folder]
                )
                _forget_button(folder.path.name, summary, partial(_forget_other, folder))
        for upload, name in data_sets.titles(workspace).items():
            if name != own:  # or else the next line is the same
                with _line(name, "a data set in this tab"):
                    forget = partial(_forget_file, workspace, upload)
                    _forget_button(upload.identity, name, forget)
        if own:
            with _line(own, "all of this tab"):
                _forget_button("tab", own, partial(_forget_tab, workspace))
        st.caption(markdown(_where(keeper)))


def _line(title: str, note: str) -> st.delta_generator.DeltaGenerator:
    line = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    line.html(f'<div class="column"><b>{escape(title)}</b> <small>{escape(note)}</small></div>')
    return line


def _forget_button(key: str, what: str, forget: Callable[[], None]) -> None:
    with st.popover("Forget", key=f"forget-{key}"):
        st.markdown(markdown(f"This deletes {what}. Undo cannot bring it back."))
        st.button("Delete for good", key=f"delete-{key}", type="primary", on_click=forget)


def _reopen(folder: WorkFolder) -> None:
    current = session()
    current.dismiss()
    try:
        if current.keeper:
            current.keeper.reopen(folder)
    except ValueError as problem:
        current.tell(str(problem))
    current.check_files()


def _forget_other(folder: WorkFolder) -> None:
    if keeper := session().keeper:
        keeper.forget(folder)


def _forget_file(workspace: Workspace, upload: Upload) -> None:
    workspace.forget(upload)
    session().dismiss()
    if keeper := session().keeper:
        keeper.tidy()


def _forget_tab(workspace: Workspace) -> None:
    session().dismiss()
    if keeper := session().keeper:
        keeper.forget(keeper.folder)
    else:
        workspace.become(Workspace("main", Settings()))


def _where(keeper: Keeper | None) -> str:
    where = uploads.privacy().replace("It", "Your work", 1)
    if keeper and not keeper.browser.store.is_hosted:
        where += f" The folder is {keeper.browser.store.root}."
    return f"{where} {session().unkept}"


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
