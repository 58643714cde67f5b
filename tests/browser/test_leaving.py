import sys
import time
from urllib.request import urlopen

from tests.browser.driver import ROOT, App, serve
from tests.helpers import table_text

# The app with no grace for a visitor who has left, and a count of the uploads in its memory.
IMPATIENT_APP = f"""
import gc, sys
sys.path.insert(0, {str(ROOT)!r})
import streamlit as st
from starlette.responses import Response
from starlette.routing import Route
from svm_playground.paths import ENTRY
from svm_playground.server import routes, session_cleanup, startup

session_cleanup.GRACE_SECONDS = session_cleanup.CHECK_SECONDS = 0.3

async def uploads(request):
    return Response(str(sum(type(each).__name__ == "Upload" for each in gc.get_objects())))

more = [*routes.ROUTES, Route("/uploads", uploads)]
app = st.App(ENTRY, routes=more, middleware=routes.MIDDLEWARE, lifespan=startup.lifespan)
"""


def test_an_upload_is_freed_when_its_visitor_leaves_and_not_before(browser, tmp_path):
    (script := tmp_path / "impatient.py").write_text(IMPATIENT_APP)
    rows = [(k * 0.61 % 1, k * 0.37 % 1, k % 2) for k in range(40)]
    with serve(sys.executable, "-m", "streamlit", "run", script, "--server.port") as (url, _):

        def uploads():
            with urlopen(f"{url}/uploads") as answer:
                return int(answer.read())

        app = App(browser, url).open("/predict")
        app.upload(("a.csv", table_text(["u", "v", "label"], rows).encode())).go("Data")
        assert uploads() == 1
        app.context.close()
        deadline = time.monotonic() + 30
        while uploads() and time.monotonic() < deadline:
            time.sleep(0.3)
        assert uploads() == 0
