"""One browser tab: its workspace, and what the runs of its pages need to remember."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from svm_playground.jobs import Job
from svm_playground.settings import Settings, link
from svm_playground.settings.fields import LessonChanges
from svm_playground.tables import ReadOptions
from svm_playground.ui.state.workspace import Workspace


@dataclass(frozen=True)
class Incoming:
    """A file that has arrived and is yet to be parsed."""

    name: str
    content: bytes
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass
class EditedTable:
    """Streamlit reports all changes since a table was drawn, so they are replayed on its `base`."""

    base: Settings
    made: Settings  # what the changes last came to
    version: int = 0


@dataclass(eq=False)
class Session:
    workspace: Workspace
    notice: str = ""  # a problem with a link or a file, shown until the next one is opened
    page_title: str = ""
    waiting_for: list[Job[Any]] = field(default_factory=list)  # what this run found unfinished
    bound: set[str] = field(default_factory=set)  # the widgets that this page has given a value
    sidebar_shows: Hashable = None  # `in_sidebar` as it was drawn, if this page has a sidebar
    runs: int = 0
    uploads: int = 0
    unread: Incoming | None = None  # the last file, if it failed: other options may yet read it
    reading_changes: dict[str, Any] = field(default_factory=dict)  # since the file was last read
    lesson_changes: LessonChanges = field(default_factory=LessonChanges)  # as last put in the link
    edited_table: EditedTable | None = None

    @property
    def in_sidebar(self) -> Hashable:
        settings = self.workspace.settings
        return settings.key("data", "split"), settings.balanced, settings.hard

    def dismiss(self) -> None:
        self.notice, self.unread = "", None


def session() -> Session:
    if "session" not in st.session_state:
        opened = link.read(st.query_params.to_dict())
        workspace = Workspace("main", opened.setup.settings, page=opened.setup.page)
        st.session_state["session"] = Session(workspace, opened.problem)
    found: Session = st.session_state["session"]
    return found
