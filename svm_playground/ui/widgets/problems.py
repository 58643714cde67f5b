"""How a page says that something cannot be done."""

import streamlit as st

from svm_playground.experiment.result import NeedsPoints
from svm_playground.tables import DataError, StrayCell
from svm_playground.text import markdown
from svm_playground.ui.state.session import session


def show_error(message: str) -> None:
    st.error(markdown(message), icon=":material/error:")


def show_problem(problem: ValueError, prompt: str = "") -> None:
    """Too few points or a file yet to come are no error: they get their message, or `prompt`."""
    is_awaited = session().workspace.work.awaits_file
    if isinstance(problem, NeedsPoints) or (is_awaited and isinstance(problem, DataError)):
        st.info(markdown(prompt or str(problem)), icon=":material/touch_app:")
    elif isinstance(problem, StrayCell) and session().page_title != "Data":
        show_error(f"{problem} See the Data page.")
    else:
        show_error(str(problem))
