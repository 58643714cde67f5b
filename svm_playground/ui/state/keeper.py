"""Keeps one tab's workspace in the store, and finds it again."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

from svm_playground.server.store import DOCUMENT, BrowserFolder, WorkFolder
from svm_playground.server.visits import VISITS, Greeting, Visit
from svm_playground.settings import Settings
from svm_playground.settings.migration import is_known
from svm_playground.ui.state import record
from svm_playground.ui.state.workspace import Workspace

# For each browser, held while work moves between its tabs.
_handovers: "WeakValueDictionary[Path, threading.RLock]" = WeakValueDictionary()


@dataclass(eq=False)
class Keeper:
    workspace: Workspace
    browser: BrowserFolder
    tab: str
    folder: WorkFolder
    problem: str = ""  # what could not be kept, and why
    _saved: bytes = b""
    _is_assigned: bool = False
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def save(self) -> None:
        """Write what has changed, and let go from memory the files that are not on show."""
        with self._lock:
            document = json.dumps(record.write(self.workspace)).encode()
            if document != self._saved or self.problem:
                self.problem, self._saved = self._write(document), document

    def skip_until_changed(self) -> None:
        """Somebody who only looks leaves nothing behind."""
        self._saved = json.dumps(record.write(self.workspace)).encode()

    def tidy(self) -> None:
        """Save, and delete the files that the workspace no longer names."""
        with self._lock:
            named = {upload.digest for upload in record.uploads_of(self.workspace)}
            named |= {search.digest for search in self.workspace.searches.finished}
            with suppress(OSError):
                self.folder.keep_only(named)
            self.save()

    def close(self) -> None:
        self.tidy()
        self.workspace.jobs.clear()
        with suppress(OSError):
            self.folder.leave()

    def recent(self) -> list[tuple[WorkFolder, str]]:
        """This browser's other work, latest first, with what is in each. Hosted, there is none."""
        found = []
        for folder in () if self.browser.store.is_hosted else self.browser.works():
            with suppress(OSError, ValueError, KeyError):
                if folder != self.folder and (summary := folder.read()["summary"]):
                    found.append((folder, str(summary)))
        return found

    def reopen(self, folder: WorkFolder, *, as_copy: bool = False) -> None:
        """Move this tab to that work, or to a copy while another tab has it open.

        The work that the tab had stays in the store. Raises ValueError if nothing can be read.
        """
        with _handover(self.browser):
            holder = _holder(folder)
            if holder and holder.keeper:
                holder.keeper.save()
            workspace = _load(folder)
            is_in_use = as_copy or (holder and holder.is_connected) or folder.is_open_elsewhere
            if holder and not is_in_use and (left := _take_from(holder)):
                left.workspace.jobs.clear()
            with self._lock:
                self.close()
                self._move_to(self.browser.new_work() if is_in_use else folder, workspace)
                self.save()

    def forget(self, folder: WorkFolder) -> None:
        """Delete that work from disk and from memory, whichever tab has it open."""
        with _handover(self.browser):
            holder = _holder(folder)
            if holder and (keeper := holder.keeper):
                holder.is_over = keeper is not self
                with keeper._lock:
                    keeper._move_to(self.browser.new_work(), Workspace("main", Settings()))
                    keeper.skip_until_changed()
            folder.delete()

    def _move_to(self, folder: WorkFolder, workspace: Workspace) -> None:
        self.workspace.become(workspace)
        self.folder, self.problem, self._saved, self._is_assigned = folder, "", b"", False

    def _write(self, document: bytes) -> str:
        folder, workspace, problem = self.folder, self.workspace, ""
        uploads, searches = record.uploads_of(workspace), workspace.searches.finished
        try:
            folder.write(DOCUMENT, document)
            if not self._is_assigned:
                self.browser.assign(self.tab, folder)
                self._is_assigned = True
            for search in searches:
                if not (folder.path / search.digest).exists():
                    folder.write(search.digest, search.content)
        except OSError as error:
            return f"Your work cannot be kept past this visit: {error.strerror}."
        for upload in uploads:
            path = folder.path / upload.digest
            try:
                if not path.exists():
                    folder.write(upload.digest, upload.content)
                upload.path = path
            except (OSError, ValueError) as error:
                cause = error.strerror if isinstance(error, OSError) else "its copy is gone"
                problem = f"{upload.name} cannot be kept past this visit: {cause}."
            if upload not in workspace.work.uploads:
                upload.release()
        return problem


def keeper_for(
    visit: Visit, greeting: Greeting, browser: BrowserFolder, new: Workspace
) -> tuple[Keeper, str]:
    """The keeper of the tab's own work, or else of `new`; and what went wrong, if anything."""
    with _handover(browser):
        for earlier in list(VISITS.values()):
            known = earlier.keeper
            if known and (known.browser, known.tab) == (browser, greeting.tab):
                visit.keeper = _take_from(earlier)  # with its jobs, which are still running
                return known, ""
        keeper = visit.keeper = Keeper(new, browser, greeting.tab, browser.new_work())
        keeper.skip_until_changed()
        try:
            if folder := browser.work_of(greeting.original or greeting.tab):
                keeper.reopen(folder, as_copy=bool(greeting.original))
        except (ValueError, OSError) as problem:
            return keeper, str(problem)
        return keeper, ""


def _handover(browser: BrowserFolder) -> "threading.RLock":
    return _handovers.setdefault(browser.path, threading.RLock())


def _holder(folder: WorkFolder) -> Visit | None:
    visits = list(VISITS.values())
    return next((each for each in visits if each.keeper and each.keeper.folder == folder), None)


def _take_from(visit: Visit) -> Keeper | None:
    keeper, visit.keeper, visit.is_over = visit.keeper, None, True
    return keeper


def _load(folder: WorkFolder) -> Workspace:
    try:
        document = folder.read()
        if not is_known(document["version"]):
            raise KeyError("version")
        return record.read(document, folder.path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(
            "The work that was kept is damaged or from a newer version, so it was not opened."
        ) from None
