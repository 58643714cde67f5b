"""One browser tab: its workspace, and what the runs of its pages need to remember."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from svm_playground.jobs import Job
from svm_playground.server import startup, visits
from svm_playground.settings import UPLOAD, Settings, Setup, link
from svm_playground.ui.state import scenes
from svm_playground.ui.state.incoming import Incoming
from svm_playground.ui.state.keeper import Keeper, keeper_for
from svm_playground.ui.state.workspace import Workspace

NO_FILE = "This link was made with an uploaded file, and a link never holds one. {}"
NO_COOKIE = "Your work cannot be kept past this visit, because the browser blocks this site's data."


@dataclass
class EditedTable:
    """Streamlit reports all changes since a table was drawn, so they are replayed on its `base`."""

    base: Settings
    made: Settings  # what the changes last came to
    version: int = 0


@dataclass(eq=False)
class Session:
    workspace: Workspace
    keeper: Keeper | None = None
    notice: str = ""  # about a link, a file or the store; shown until dismissed or replaced
    is_error: bool = True  # whether the notice is one
    page_title: str = ""
    on_show: Workspace | None = None  # a lesson's or example's workspace, if this page shows one
    waiting_for: list[Job[Any]] = field(default_factory=list)  # what this run found unfinished
    controls: dict[str, Any] = field(default_factory=dict)  # what each shows, by key
    sidebar_shows: Hashable = None  # `in_sidebar` as it was drawn, if this page has a sidebar
    is_stale: bool = False  # whether something outside the page's fragment must be drawn again
    runs: int = 0
    uploads: int = 0
    pending: Incoming | None = None  # a file that a callback has asked to have read
    unread: Incoming | None = None  # the last file, if it failed: other options may yet read it
    unusable: str = ""  # that file's key in the list of data sets, if it could at least be read
    edited_table: EditedTable | None = None

    @property
    def in_sidebar(self) -> Hashable:
        workspace, settings = self.workspace, self.workspace.settings
        model = settings.balanced, settings.hard, settings.model, settings.kernel == "linear"
        return settings.key("data", "split"), model, tuple(scenes.contents(workspace))

    @property
    def unkept(self) -> str:
        """What the store cannot keep, and why."""
        if self.keeper:
            return self.keeper.problem
        return NO_COOKIE if visits.current() else ""

    def tell(self, notice: str, *, is_error: bool = True) -> None:
        self.dismiss()
        self.notice, self.is_error, self.is_stale = notice, is_error, True

    def dismiss(self) -> None:
        self.notice, self.is_error, self.unread, self.unusable = "", True, None, ""

    def save(self) -> None:
        """Bring the store up to date, and say so at once if it cannot be."""
        if self.keeper:
            known = self.keeper.problem
            self.keeper.save()
            if self.keeper.problem not in ("", known):
                self.tell(f"{self.keeper.problem} Use Save scene, under Present and share.")

    def check_files(self) -> None:
        """Leave a data set whose stored files can no longer be read."""
        try:
            for upload in self.workspace.work.uploads:
                upload.parse()
        except ValueError as problem:
            self.workspace.choose(Settings.data)
            self.tell(f"{upload.name} could not be read again. {problem}")


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = _begin()
    found: Session = st.session_state["session"]
    return found


def _begin() -> Session:
    """The tab's work as it was left, with the link opened in it if that is a new one."""
    opened, visit = link.read(st.query_params.to_dict()), visits.current()
    setup = opened.setup
    if setup.settings.data == UPLOAD and (st.context.url or "").endswith("/lessons"):
        setup = setup.moved_to(Setup())  # a lesson has no use for its sender's file
    fresh = Workspace("main", setup.settings, page=setup.page)
    scenes.open_lesson_changes(fresh)
    current, is_linked = Session(fresh), True
    if visit and (greeting := visits.greeting_of(visit)):
        browser = startup.store().browser(visit.secret)
        current.keeper, current.notice = keeper_for(visit, greeting, browser, fresh)
        workspace = current.workspace = current.keeper.workspace
        is_linked = greeting.follows_link or workspace.setup == setup
        if greeting.follows_link and link.write(setup) != link.write(workspace.setup):
            scenes.open_link(workspace, setup)
        current.check_files()
    if is_linked and opened.problem:
        current.tell(opened.problem)
    elif current.workspace.work.awaits_file and not current.notice:
        current.tell(NO_FILE.format(_ways_to_the_file(current)), is_error=False)
    return current


def _ways_to_the_file(current: Session) -> str:
    if current.keeper and current.keeper.recent():
        return "Reopen your recent work on the Data page, upload the file or open its scene file."
    return "Upload the file again, or open its scene file."
