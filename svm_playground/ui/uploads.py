"""Taking in files. A file that cannot be read changes nothing: the visitor keeps what they had."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from datasets import DataError
from svm_playground import scene
from svm_playground.experiment import Files, Upload
from svm_playground.text import markdown
from svm_playground.ui.desk import Desk
from svm_playground.ui.shell import PAGES, page_file
from svm_playground.ui.visitor import Incoming, visitor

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
        key=f"{key}-{visitor().uploads}",
        help=help,
        max_upload_size=most_mb,
    )
    return Incoming(file.name, file.getvalue()) if file else None


def read(desk: Desk, file: Incoming, parse: Callable[[], T]) -> T | None:
    """Parse a file as a job, and wait. On failure the visitor's notice says why."""
    guest = visitor()
    key = guest.uploads, file.name, file.options
    job = desk.jobs.run("read", key, lambda _: parse(), small=len(file.content) < SMALL_BYTES)
    if job.running:
        with st.spinner(markdown(f"Reading {file.name}"), show_time=True):
            job.wait()
    desk.jobs.drop("read")
    guest.uploads += 1
    if context := get_script_run_ctx():  # or Streamlit keeps every file that was ever dropped
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    guest.notice = f"{file.name} was not opened. {job.error}" if job.error else ""
    if job.error and not isinstance(job.error, DataError):
        raise job.error
    return job.value


def open_table(desk: Desk, file: Incoming) -> None:
    upload = read(desk, file, lambda: Upload.read(file.name, file.content, file.options))
    visitor().unread = None if upload else file
    if upload:
        desk.open(Files(upload))
    st.rerun()


def read_again(desk: Desk, file: Incoming) -> None:
    """Read the file in use with other options. Its test file stays, and what settings can."""
    old, test = desk.experiment.table(), desk.files.test

    def parse() -> Files:
        train = Upload.read(file.name, file.content, file.options)
        return Files(train, test and Upload.read(test.table.name, test.content, like=train.table))

    if (files := read(desk, file, parse)) and files.train:
        desk.open(files, desk.settings if files.train.table.columns == old.columns else None)
    st.rerun()


def open_test_table(desk: Desk, file: Incoming) -> None:
    like = desk.experiment.table()
    if upload := read(desk, file, lambda: Upload.read(file.name, file.content, like=like)):
        desk.files = replace(desk.files, test=upload)
    st.rerun()


def open_scene(desk: Desk, file: Incoming) -> None:
    if opened := read(desk, file, lambda: scene.read(file.content)):
        desk.open(opened.files if opened.files.train else desk.files, opened.settings)
        if opened.page in PAGES:
            st.switch_page(page_file(opened.page))
    st.rerun()
