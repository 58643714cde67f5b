"""The script that Streamlit runs for every page. Its folder joins sys.path, so it lives alone."""

import streamlit as st

from svm_playground import departures, server
from svm_playground.ui import widget

st.set_page_config(layout="wide")

departures.note_visitor()
server.warm_up()
widget.register()
if not server.solver_ready.is_set():
    with st.container(key="unseen-rehearsal"):
        widget.mount("rehearsal", "rehearsal", {})
    with st.spinner("Starting the solver. The very first start compiles it, in about 10 seconds."):
        server.solver_ready.wait()

from svm_playground.ui import shell  # noqa: E402 - slow, so after the message is on screen

shell.run()
