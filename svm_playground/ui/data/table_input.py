"""The ways in for a table: a file, pasted cells or an example."""

import streamlit as st

from svm_playground.tables import MAX_CLASSES, MAX_ROWS
from svm_playground.text import markdown
from svm_playground.ui.data import reading, uploads
from svm_playground.ui.state.incoming import Incoming
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace


def show(workspace: Workspace) -> None:
    files = workspace.files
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
        if files.train:
            with st.popover("Test file", key=_fresh("test")):
                _test_file(workspace)
        elif workspace.settings.data != "messages":
            help = "Short messages on two topics, turned into features by TF-IDF."
            st.button("Try a text example", help=help, on_click=workspace.choose, args=["messages"])
        if not workspace.has_table:
            st.button("Try a table of wines", on_click=workspace.choose, args=["wine"])
    with st.container():
        reading.options(workspace, "train", files.train)
        reading.options(workspace, "test", files.test)


def _upload(workspace: Workspace) -> None:
    label = "A table: CSV or other text, Excel, Parquet, MATLAB, LIBSVM or ARFF, zipped or not"
    uploads.box(workspace, "train", label, "intake")


def _paste(workspace: Workspace) -> None:
    with st.form("paste", border=False, width=420):
        cells = st.text_area("Cells copied from a spreadsheet", key="pasted", height=200)
        submitted = st.form_submit_button("Read these cells")
    if submitted:
        uploads.receive(
            workspace, "train", Incoming(uploads.PASTED, cells.encode(errors="replace"))
        )


def _test_file(workspace: Workspace) -> None:
    help = "Its rows are held out instead of a share of the training file's."
    uploads.box(workspace, "test", "A separate test file with the same columns", "test", help)
    if test := workspace.files.test:
        st.button(
            markdown(f"Remove {test.table.name}"), on_click=uploads.remove, args=[workspace, "test"]
        )


def _fresh(name: str) -> str:
    """A key that changes with every file, which closes its popover."""
    return f"input-{name}-{session().uploads}"
