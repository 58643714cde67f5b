"""What surrounds every page: navigation, styles and presentation mode."""

from pathlib import Path

import streamlit as st

import datasets
from svm_playground import assets
from svm_playground.ui.live import complain
from svm_playground.ui.visitor import visitor

PAGES_FOLDER = Path(datasets.__file__).parents[1] / "pages"  # its neighbour, installed or not
PAGES = (
    *("playground", "compare", "sweeps", "regression"),  # explore
    *("lessons", "kernels", "solver"),  # learn
    *("data", "tune", "predict"),  # your data
)


def page_file(name: str) -> Path:
    return PAGES_FOLDER / f"{name}.py"


def run() -> None:
    guest = visitor()
    desk, guest.sidebar_shows = guest.desk, None
    pages = [
        st.Page(page_file(name), title=name.capitalize(), default=name == "playground")
        for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · SVM Playground", assets.FOLDER / "icon.svg")
    if page.title != guest.page:
        guest.page, guest.bound = page.title, set()
        desk.jobs.drop_running(keep=lambda slot: slot.startswith("tune"))

    sheets = ["app.css", *["present.css"] * desk.settings.present]
    st.html(
        f"<style>{''.join((assets.FOLDER / name).read_text('utf-8') for name in sheets)}</style>"
    )
    with st.container(key="leave"):
        if desk.settings.present:
            st.button(
                "Leave presentation", type="tertiary", on_click=lambda: desk.change(present=False)
            )
    with st.container(key="notice"):
        if guest.notice:
            complain(guest.notice)
            with st.container(horizontal=True):
                st.button("Dismiss", on_click=guest.dismiss)
                if guest.unread and page.title != "Data":
                    st.page_link(page_file("data"), label="Change how the file is read")
    page.run()
