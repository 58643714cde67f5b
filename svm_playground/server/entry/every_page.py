"""The script that Streamlit runs for every page. Its folder joins sys.path, so it lives alone."""

import streamlit as st

from svm_playground.server import session_cleanup, startup
from svm_playground.ui.widgets import component

st.set_page_config(layout="wide")

session_cleanup.note_visitor()
startup.warm_up()
component.register()
if not startup.solver_ready.is_set():
    with st.container(key="hidden-preloader"):
        component.mount("preloader", "preloader", {})
    with st.spinner("Starting the solver. The very first start compiles it, in about 10 seconds."):
        startup.solver_ready.wait()

from svm_playground.ui import navigation  # noqa: E402 - slow, so after the message is on screen

navigation.run()
