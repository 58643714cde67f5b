"""Taking in files. A file that cannot be read changes nothing: the visitor keeps what they had."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from svm_playground.experiment import Files, Upload
from svm_playground.settings import scene
from svm_playground.tables import DataError
from svm_playground.text import markdown
from svm_playground.ui.navigation import PAGES, page_file
from svm_playground.ui.state.session import Incoming, session
from svm_playground.ui.state.workspace import Workspace

T = TypeVar("T")

SMALL_BYTES = 2_000_000
PASTED = "pasted cells"  # the name of a table that came from no file
PRIVACY = "It stays in the server's memory, for you alone, until you leave."


def uploader(label: str, key: str, help: str, *, most_mb: int | None = None) -> Incoming | None:
    """The file that has just been dropped, if any. Pass it to `read`.

    The box is emptied after each file, so that a second file of the same name is a new one.
    """
    file = st.file_uploader(
        label,
        key=f"{key}-{session().uploads}",
        help=help,
        max_upload_size=most_mb,
    )
    return Incoming(file.name, file.getvalue()) if file else None


def read(workspace: Workspace, file: Incoming, parse: Callable[[], T]) -> T | None:
    """Parse a file as a job, and wait. On failure the visitor's notice says why."""
    current = session()
    key = current.uploads, file.name, file.options
    job = workspace.jobs.run("read", key, lambda _: parse(), small=len(file.content) < SMALL_BYTES)
    if job.running:
        with st.spinner(markdown(f"Reading {file.name}"), show_time=True):
            job.wait()
    workspace.jobs.drop("read")
    current.uploads += 1
    if context := get_script_run_ctx():  # or Streamlit keeps every file that was ever dropped
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    current.notice = f"{file.name} was not opened. {job.error}" if job.error else ""
    if job.error and not isinstance(job.error, DataError):
        raise job.error
    return job.value


def open_table(workspace: Workspace, file: Incoming) -> None:
    upload = read(workspace, file, lambda: Upload.read(file.name, file.content, file.options))
    session().unread = None if upload else file
    if upload:
        workspace.open(Files(upload))
    st.rerun()


def read_again(workspace: Workspace, file: Incoming) -> None:
    """Read the file in use with other options. Its test file stays, and what settings can."""
    old, test = workspace.experiment.table(), workspace.files.test

    def parse() -> Files:
        train = Upload.read(file.name, file.content, file.options)
        return Files(train, test and Upload.read(test.table.name, test.content, like=train.table))

    if (files := read(workspace, file, parse)) and files.train:
        workspace.open(
            files, workspace.settings if files.train.table.columns == old.columns else None
        )
    st.rerun()


def open_test_table(workspace: Workspace, file: Incoming) -> None:
    like = workspace.experiment.table()
    if upload := read(workspace, file, lambda: Upload.read(file.name, file.content, like=like)):
        workspace.files = replace(workspace.files, test=upload)
    st.rerun()


def open_scene(workspace: Workspace, file: Incoming) -> None:
    if opened := read(workspace, file, lambda: scene.read(file.content)):
        workspace.open(opened.files if opened.files.train else workspace.files, opened.settings)
        if opened.page in PAGES:
            st.switch_page(page_file(opened.page))
    st.rerun()
