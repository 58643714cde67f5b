"""What surrounds every page: navigation, styles and presentation mode."""

from pathlib import Path

import streamlit as st

from svm_playground.paths import ASSETS, ROOT
from svm_playground.ui.state.session import session
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.problems import show_error

PAGES_FOLDER = ROOT / "pages"
ORDER = (
    *("playground", "compare", "sweeps", "regression"),  # explore
    *("lessons", "kernels", "solver"),  # learn
    *("data", "tune", "predict"),  # your data
)
PAGES = tuple(dict.fromkeys([*ORDER, *sorted(page.stem for page in PAGES_FOLDER.glob("*.py"))]))


def page_file(name: str) -> Path:
    return PAGES_FOLDER / f"{name}.py"


def run() -> None:
    current = session()
    workspace, current.sidebar_shows = current.workspace, None
    pages = [
        st.Page(page_file(name), title=name.capitalize(), default=name == "playground")
        for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · SVM Playground", ASSETS / "icon.svg")
    if page.title != current.page_title:
        current.page_title, current.bound = page.title, set()
        workspace.jobs.leave_page()

    html.style("app.css", *(["present.css"] if workspace.page.present else []))
    with st.container(key="leave"):
        if workspace.page.present:
            st.button(
                "Leave presentation",
                type="tertiary",
                on_click=lambda: workspace.change(present=False),
            )
    with st.container(key="notice"):
        if current.notice:
            show_error(current.notice)
            with st.container(horizontal=True):
                st.button("Dismiss", on_click=current.dismiss)
                if current.unread and page.title != "Data":
                    st.page_link(page_file("data"), label="Change how the file is read")
    page.run()
