"""The server: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from svm_playground import assets, server

# With pages/ beside the entry script, Streamlit would run a deep link's page on its own.
ENTRY = Path(server.__file__).parent / "entry" / "navigation.py"

app = st.App(ENTRY, routes=[assets.ROUTE, server.PREVIEW_ROUTE], lifespan=server.lifespan)
