"""The server: `streamlit run app.py`."""

import streamlit as st

from svm_playground.paths import ENTRY
from svm_playground.server import routes, startup

# With pages/ beside the entry script, Streamlit would run a deep link's page on its own.
app = st.App(ENTRY, routes=routes.ROUTES, middleware=routes.MIDDLEWARE, lifespan=startup.lifespan)
