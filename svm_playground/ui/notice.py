"""The message above every page about a link, a file or the store."""

import streamlit as st

from svm_playground.paths import ROOT
from svm_playground.text import markdown
from svm_playground.ui.state.session import Session, session
from svm_playground.ui.widgets.problems import show_error

DATA_PAGE = ROOT / "pages" / "data.py"


def show() -> None:
    current = session()
    with st.container(key="notice"):
        if not current.notice:
            return
        if current.is_error:
            show_error(current.notice)
        else:
            st.info(markdown(current.notice), icon=":material/info:")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Dismiss", on_click=current.dismiss)
            if current.unusable and st.button("Open it to fix that"):
                _open_unusable(current)
            elsewhere = current.page_title != "Data"
            if elsewhere and current.unread and current.unread.slot != "predict":
                st.page_link(DATA_PAGE, label="Change how the file is read")
            elif elsewhere and current.workspace.work.awaits_file:
                st.page_link(DATA_PAGE, label="Go to the Data page")


def _open_unusable(current: Session) -> None:
    current.workspace.open_work(current.workspace.entered(current.unusable), "Opening a file")
    current.dismiss()
    st.switch_page(DATA_PAGE)
