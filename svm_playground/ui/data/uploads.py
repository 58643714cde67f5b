"""Taking in files. A file that will not do changes nothing: the visitor keeps what they had."""

from dataclasses import replace

import streamlit as st

from svm_playground.jobs import Job
from svm_playground.server.streamlit_internals import forget_uploaded_files
from svm_playground.settings import scene
from svm_playground.tables import MAX_BYTES, ReadOptions, StrayCell
from svm_playground.text import markdown
from svm_playground.ui.navigation import PAGES, page_file
from svm_playground.ui.state import incoming, scenes
from svm_playground.ui.state.data_work import key_of
from svm_playground.ui.state.incoming import Arrival, Incoming, NewTable, Slot
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace

SMALL_BYTES = 2_000_000
PASTED = "pasted cells"  # the name of a table that came from no file
READING = "read"  # the slot of its job


def privacy() -> str:
    """Where an upload rests, and for how long."""
    keeper = session().keeper
    if keeper is None:
        return "It stays in the server's memory, for you alone, until you leave."
    if keeper.browser.store.is_hosted:
        return "It is kept on the server, for this tab alone, until two hours after you leave."
    return "It is kept on this computer, for this browser alone, until 30 days after its last use."


def box(workspace: Workspace, slot: Slot, label: str, key: str, help: str = "") -> None:
    """A place to drop a file for that slot, or a scene."""
    help = f"{help} Up to {MAX_BYTES >> 20} MB; or a scene file. {privacy()}".strip()
    if file := _dropped(label, key, help) or session().pending:
        receive(workspace, file.slot if file is session().pending else slot, file)


def scene_box(workspace: Workspace) -> None:
    if file := _dropped("Open a scene", "scene", "A file made by “Save scene”."):
        if not scene.is_scene(file.content):
            _finish(f"{file.name} was not opened. {scene.NOT_A_SCENE.format('')}")
            st.rerun()
        receive(workspace, "train", file)


def receive(workspace: Workspace, slot: Slot, file: Incoming) -> None:
    """Read the file, take it in if it will do, and run the page again. Not for a callback."""
    file, current = replace(file, slot=slot), session()
    job = _read(workspace, file)
    if job.error and not isinstance(job.error, ValueError | MemoryError):
        _finish(f"{file.name} was not opened.")
        raise job.error
    if (arrival := job.value) is None:
        _finish(f"{file.name} was not opened. {job.error or 'It needs more memory than there is.'}")
        if not (file.is_in_use or scene.is_scene(file.content)):
            current.unread = _refused(file, job.error)
        st.rerun()
    incoming.take_in(workspace, file, arrival)
    _finish(arrival.remark if isinstance(arrival, scenes.Opened) else "", is_error=False)
    if isinstance(arrival, NewTable) and key_of(arrival.upload) != workspace.work.key:
        current.tell(f"{file.name} cannot be used as it stands. {arrival.problem}")
        current.unread, current.unusable = _refused(file, arrival.problem), key_of(arrival.upload)
    current.save()
    if isinstance(arrival, scenes.Opened) and arrival.page_name in PAGES:
        st.switch_page(page_file(arrival.page_name))
    st.rerun()


def unread(slot: Slot) -> Incoming | None:
    """The file that has just failed in that slot."""
    file = session().unread
    return file if file and file.slot == slot else None


def retry(workspace: Workspace, slot: Slot, options: ReadOptions) -> None:
    """Have the file that failed read with other options."""
    if file := unread(slot):
        _ask(replace(file, options=options))


def reread(workspace: Workspace, slot: Slot, options: ReadOptions) -> None:
    """Have the file in use read with other options."""
    if upload := incoming.upload_in(workspace.work, slot):
        _ask(Incoming(upload.name, upload.content, options, slot, is_in_use=True))


def remove(workspace: Workspace, slot: Slot) -> None:
    """Take the test or prediction file away, in a step that can be undone."""
    work = workspace.work
    if upload := incoming.upload_in(work, slot):
        files = replace(work.files, test=None) if slot == "test" else work.files
        new = None if slot == "predict" else work.prediction_file
        workspace.open_work(
            replace(work, files=files, prediction_file=new), f"Removing {upload.name}"
        )
        session().is_stale = True


def _dropped(label: str, key: str, help: str) -> Incoming | None:
    """The box is emptied after each file, so that a second file of the same name is a new one."""
    file = st.file_uploader(label, key=f"{key}-{session().uploads}", help=help)
    return Incoming(file.name, file.getvalue()) if file else None


def _ask(file: Incoming) -> None:
    """A callback cannot wait, so the next upload box to be drawn reads the file."""
    session().pending, session().is_stale = file, True


def _read(workspace: Workspace, file: Incoming) -> Job[Arrival]:
    small = len(file.content) < SMALL_BYTES
    call = file, workspace.work, workspace.cache
    job = workspace.jobs.run(READING, incoming.read, *call, small=small)
    if job.running:
        with st.spinner(markdown(f"Reading {file.name}"), show_time=True):
            note = st.empty()
            while job.running:
                note.caption(job.status if job.is_waiting else "")
                job.wait(0.25)
    workspace.jobs.drop(READING)
    return job


def _refused(file: Incoming, problem: Exception | None) -> Incoming:
    return replace(file, stray=problem.cell if isinstance(problem, StrayCell) else "")


def _finish(notice: str, *, is_error: bool = True) -> None:
    current = session()
    current.uploads, current.pending = current.uploads + 1, None
    forget_uploaded_files()
    current.tell(notice, is_error=is_error)
