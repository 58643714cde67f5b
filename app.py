"""The server: `streamlit run app.py`."""

import streamlit as st

from svm_playground.paths import ENTRY
from svm_playground.server import assets, preview_route, startup

# With pages/ beside the entry script, Streamlit would run a deep link's page on its own.
app = st.App(ENTRY, routes=[assets.ROUTE, preview_route.ROUTE], lifespan=startup.lifespan)
