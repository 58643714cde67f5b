"""Taking in files. A file that cannot be read changes nothing: the visitor keeps what they had."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from svm_playground.experiment import Files, Upload
from svm_playground.jobs import Report
from svm_playground.server.streamlit_internals import forget_uploaded_files
from svm_playground.settings import scene
from svm_playground.tables import DataError, Table
from svm_playground.text import markdown
from svm_playground.ui.navigation import PAGES, page_file
from svm_playground.ui.state.session import Incoming, session
from svm_playground.ui.state.workspace import Workspace

T = TypeVar("T")
Given = TypeVar("Given")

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


def read(
    workspace: Workspace,
    parse: Callable[[Incoming, Given, Report], T],
    file: Incoming,
    given: Given,
) -> T | None:
    """Parse a file as a job, and wait. On failure the visitor's notice says why."""
    current = session()
    job = workspace.jobs.run("read", parse, file, given, small=len(file.content) < SMALL_BYTES)
    if job.running:
        with st.spinner(markdown(f"Reading {file.name}"), show_time=True):
            job.wait()
    workspace.jobs.drop("read")
    current.uploads += 1
    forget_uploaded_files()
    current.notice = f"{file.name} was not opened. {job.error}" if job.error else ""
    if job.error and not isinstance(job.error, DataError):
        raise job.error
    return job.value


def read_upload(file: Incoming, like: Table | None, _: Report) -> Upload:
    return Upload.read(file.name, file.content, file.options, like)


def open_table(workspace: Workspace, file: Incoming) -> None:
    upload = read(workspace, read_upload, file, None)
    session().unread = None if upload else file
    if upload:
        workspace.open(Files(upload))
    st.rerun()


def read_again(workspace: Workspace, file: Incoming) -> None:
    """Read the file in use with other options. Its test file stays, and what settings can."""
    old = workspace.experiment.table()
    if (files := read(workspace, _read_both, file, workspace.files.test)) and files.train:
        workspace.open(files, workspace.setup if files.train.table.columns == old.columns else None)
    st.rerun()


def open_test_table(workspace: Workspace, file: Incoming) -> None:
    if upload := read(workspace, read_upload, file, workspace.experiment.table()):
        workspace.files = replace(workspace.files, test=upload)
    st.rerun()


def open_scene(workspace: Workspace, file: Incoming) -> None:
    if opened := read(workspace, _read_scene, file, None):
        workspace.open(opened.files if opened.files.train else workspace.files, opened.setup)
        if opened.page_name in PAGES:
            st.switch_page(page_file(opened.page_name))
    st.rerun()


def _read_both(file: Incoming, test: Upload | None, report: Report) -> Files:
    train = read_upload(file, None, report)
    return Files(train, test and Upload.read(test.table.name, test.content, like=train.table))


def _read_scene(file: Incoming, *_: object) -> scene.Scene:
    return scene.read(file.content)
