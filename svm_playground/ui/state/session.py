"""Everything that belongs to one browser tab. Nothing of a visitor's is kept anywhere else."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from svm_playground.experiment import Upload
from svm_playground.jobs import Job
from svm_playground.settings import link
from svm_playground.tables import ReadOptions
from svm_playground.ui.state.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Incoming:
    """A file that has arrived and is yet to be parsed."""

    name: str
    content: bytes
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(eq=False)
class Session:
    workspace: Workspace
    notice: str = ""  # a problem with a link or a file, shown until the next one is opened
    page: str = ""
    waiting_for: list[Job[Any]] = field(default_factory=list)  # what this run found unfinished
    bound: set[str] = field(default_factory=set)  # the widgets that this page has given a value
    sidebar_shows: Hashable = None  # `in_sidebar` as it was drawn, if this page has a sidebar
    runs: int = 0
    uploads: int = 0
    unread: Incoming | None = None  # the last file, if it failed: other options may yet read it
    to_predict: dict[Hashable, Upload] = field(default_factory=dict)  # by the data it is read like
    workspaces: dict[str, Workspace] = field(default_factory=dict)  # the lessons' own

    @property
    def in_sidebar(self) -> Hashable:
        settings = self.workspace.settings
        return settings.key("data", "split"), settings.balanced, settings.hard

    def dismiss(self) -> None:
        self.notice, self.unread = "", None


def session() -> Session:
    if "session" not in st.session_state:
        opened = link.read(st.query_params.to_dict())
        st.session_state["session"] = Session(Workspace("main", opened.settings), opened.problem)
    found: Session = st.session_state["session"]
    return found
