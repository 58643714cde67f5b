"""The sidebar of a page whose picture is sometimes an example with data of its own."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from svm_playground.tables import Task
from svm_playground.ui.sharing import sharing
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace

Reach = Literal["nothing", "data", "model"]  # what of the visitor's scene the picture depends on


def sidebar_for(
    reach_of: Callable[[Workspace], Reach], task: Task | None = None
) -> Callable[[], None]:
    """Draw only what acts on the picture. The page's fragment calls the result, to keep it so."""
    workspace = session().workspace
    if (drawn := reach_of(workspace)) == "nothing":
        with st.sidebar:
            st.caption("This example has points of its own. Your scene stays as it is.")
            sharing(workspace)
    else:
        sidebar(task, model=drawn == "model")

    def follow() -> None:
        if reach_of(workspace) != drawn:
            st.rerun()

    return follow
