"""The dialog in which a page is made, as a job like any other, and then handed over."""

import streamlit as st

from svm_playground.lessons import course
from svm_playground.settings import link
from svm_playground.text import markdown
from svm_playground.ui.learn.lesson_screen import VOCABULARY
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component
from svm_playground.ui.widgets.results import result_of
from svm_playground.web_page import choice

SLOT = "web page"


def _drop() -> None:
    session().workspace.jobs.drop(SLOT)


@st.dialog("Save as a web page", on_dismiss=_drop)
def show(shown: Workspace) -> None:
    """`shown` is the workspace whose picture is on the page, which may be a lesson's."""
    current = session()
    name = current.page_title.lower()
    if name == "lessons":
        name = next((x.page_name for x in course(VOCABULARY).lessons if x.name == shown.name), "")
    saving = choice.saving_for(name, shown.page, shown.settings.is_toy)
    st.markdown(f"{saving.description} It is one file, and needs no server and no network.")
    if saving is choice.REPORT:
        help = "Without this, a point shows only where it lies and its part in the model."
        if st.checkbox("Include the rows' cells and identifiers", help=help):
            saving = choice.REPORT_WITH_CELLS
    with st.container():
        made = result_of(current.workspace, SLOT, saving.make, shown.experiment, shown.page)
    with st.container():
        if made.running:
            st.progress(made.job.fraction, markdown(made.job.status) + "…")
        elif made.value:
            label = f"Download ({len(made.value) / 1e6:.1f} MB)"
            file_name = f"svm-{saving.name}.html"
            st.download_button(
                label, made.value, file_name, "text/html", type="primary", on_click="ignore"
            )
    current.runs += 1
    with st.container(key="hidden-page-poller"):
        query = link.write(current.workspace.setup)
        message = {"query": query, "poll": made.running, "run": current.runs}
        component.mount("poller", "page-poller", message)
