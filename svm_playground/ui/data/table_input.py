"""The ways in for a table: a file, pasted cells or an example, and how it is to be read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from svm_playground.settings import UPLOAD
from svm_playground.tables import DELIMITERS, ENCODINGS, MAX_CLASSES, MAX_ROWS, Format, Reading
from svm_playground.text import markdown
from svm_playground.ui.data import uploads
from svm_playground.ui.state.session import Incoming, session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls

AUTOMATIC = "[automatic]"  # no sheet can be called this
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "format": ("Format", {name: name for name in get_args(Format)}),
    "encoding": ("Encoding", {name: name for name in ENCODINGS}),
    "delimiter": ("Cells separated by", DELIMITERS),
    "decimal": ("Decimal mark", {".": "point, 1.5", ",": "comma, 1,5"}),
    "header": ("First row", {True: "column names", False: "data"}),
    "skip_rows": ("Rows to skip", {n: str(n) for n in range(101)}),
    "day_first": ("Dates", {True: "day before month", False: "month before day"}),
}


def show(workspace: Workspace) -> None:
    with st.container():
        if not workspace.has_table:
            _upload(workspace)
            st.caption(
                f"Up to {MAX_ROWS:,} rows and {MAX_CLASSES} classes. No cleaning is needed: "
                "titles, gaps, decimal commas, dates and free text are all understood."
            )
    with st.container(horizontal=True):
        if workspace.has_table:
            with st.popover("Upload a file", key=_fresh("upload")):
                _upload(workspace)
        with st.popover("Paste cells", key=_fresh("paste")):
            _paste(workspace)
        if workspace.settings.data == UPLOAD and workspace.files.train:
            with st.popover("Test file", key=_fresh("test")):
                _test_file(workspace)
        if workspace.settings.data != "messages":
            help = "Short messages on two topics, turned into features by TF-IDF."
            st.button("Try a text example", help=help, on_click=workspace.choose, args=["messages"])
        if not workspace.has_table:
            st.button("Try a table of wines", on_click=workspace.choose, args=["wine"])
    with st.container():
        _reading_options(workspace)


def _upload(workspace: Workspace) -> None:
    label = "A table: CSV or other delimited text, Excel, LIBSVM or ARFF"
    if file := uploads.uploader(label, "intake", uploads.PRIVACY):
        uploads.open_table(workspace, file)


def _paste(workspace: Workspace) -> None:
    with st.form("paste", border=False, width=420):
        cells = st.text_area("Cells copied from a spreadsheet", key="pasted", height=200)
        submitted = st.form_submit_button("Read these cells")
    if submitted:
        uploads.open_table(workspace, Incoming(uploads.PASTED, cells.encode(errors="replace")))


def _test_file(workspace: Workspace) -> None:
    help = "Its rows are held out instead of a share of the training file's."
    if file := uploads.uploader("A separate test file with the same columns", "test", help):
        uploads.open_test_table(workspace, file)
    if test := workspace.files.test:
        table = test.table
        st.caption(markdown(" ".join([f"{table.name}: {table.describe()}.", *table.notes])))
        if st.button("Remove the test file"):
            workspace.files = replace(workspace.files, test=None)
            st.rerun()


def _reading_options(workspace: Workspace) -> None:
    """For the file that has just failed to open, or else the one in use."""
    file, reading = session().unread, Reading()
    failed = file is not None
    if file is None and workspace.settings.data == UPLOAD and (upload := workspace.files.train):
        file = Incoming(upload.table.name, upload.content, upload.options)
        reading = upload.table.reading
    if file is None:
        return
    sheets = {"sheet": ("Sheet", {name: name for name in reading.sheets})} if reading.sheets else {}
    if changes := session().reading_changes:
        changed = replace(file, options=replace(file.options, **changes))
        changes.clear()
        (uploads.open_table if failed else uploads.read_again)(workspace, changed)

    title, is_open = markdown(f"How {file.name} is read"), failed or len(reading.sheets) > 1
    with st.expander(title, is_open), st.container(horizontal=True):
        for name, (label, titles) in (sheets | OPTIONS).items():
            given, found = getattr(file.options, name), getattr(reading, name)
            detected = given is None and found is not None
            automatic = f"found: {titles.get(found, found)}" if detected else "find out"
            choose = partial(_override, name)
            value = AUTOMATIC if given not in titles else given
            controls.dropdown(
                label, _fresh(name), {AUTOMATIC: automatic} | titles, value, choose, width=190
            )
        words = list(file.options.missing)
        st.multiselect(
            "Also count as missing",
            words,
            help="Cells that stand for no value in any column, beyond blanks, ? and NA.",
            placeholder="Type a cell, such as -999",
            accept_new_options=True,
            width=395,
            **controls.bound(_fresh("missing"), words, count_as_missing),
        )


def count_as_missing(words: Sequence[str]) -> None:
    _override("missing", tuple(words))


def _override(name: str, value: Any) -> None:
    session().reading_changes[name] = None if value == AUTOMATIC else value


def _fresh(name: str) -> str:
    """A key that changes with every file, which resets its widget."""
    return f"reading-{name}-{session().uploads}"
