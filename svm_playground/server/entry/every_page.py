"""The script that Streamlit runs for every page. Its folder joins sys.path, so it lives alone."""

import streamlit as st

from svm_playground.server import startup, visits
from svm_playground.ui.widgets import component

st.set_page_config(layout="wide", initial_sidebar_state=250)

visit = visits.current()
startup.warm_up()
component.register()
with st.container(key="hidden-visit"):
    if visit:
        component.mount("visit", "visit-view", {"token": visit.token})
    if not startup.solver_ready.is_set():
        component.mount("preloader", "preloader", {})
if not startup.solver_ready.is_set():
    with st.spinner("Starting the solver. The very first start compiles it, in about 10 seconds."):
        startup.solver_ready.wait()

from svm_playground.ui import navigation  # noqa: E402 - slow, so after the message is on screen
from svm_playground.ui.state.session import session  # noqa: E402

session().is_stale = False
navigation.run()
