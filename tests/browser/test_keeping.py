"""Work outlasts a reload, a lost connection and a restart, and belongs to one browser."""

import sys
from urllib.request import urlopen

from tests.browser.driver import ROOT, App, eventually, serve
from tests.browser.relay import Relay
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


def file(name="parts.csv", rows=40):
    cells = [
        (round(k * 0.6180339 % 1 + k % 2, 5), round(k * 0.37731 % 1, 5), k * 7 % 11, "ab"[k % 2])
        for k in range(rows)
    ]
    return name, table_text(["width", "depth", "batch_size", "label"], cells).encode()


def prepared(app):
    """With an upload, one of whose columns is left out, and another C."""
    app.open("/").upload(file()).type("C", 3).go("Data")
    app.page.get_by_role("combobox", name="Use of depth").click()
    app.page.get_by_role("option", name="Leave out").click()
    return app.settle()


def is_prepared(app):
    return "Predicting label from 2 columns" in app.text and "C=3" in app.link("data=upload")


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_work_outlasts_a_reload_in_its_own_tab_and_browser_alone(tab, browser, url):
    first = prepared(tab())
    assert is_prepared(first.reload())
    link, secret = first.link("data=upload"), first.context.cookies()
    assert not [cookie for cookie in secret if cookie["value"] in link]
    assert "svm-playground=" not in first.page.evaluate("document.cookie")

    stranger = tab().open(link)
    assert "a link never holds one" in stranger.text
    assert not [word for word in ("parts", "Recent") if word in stranger.page.content()]

    with (
        first.context.expect_page() as opening
    ):  # which copies the tab's storage, as Duplicate does
        first.page.evaluate("open(location.href)")
    twin = App(browser, url, beside=first)
    twin.page.close()
    twin.page = opening.value
    assert is_prepared(twin.settle())
    assert "C=9" in twin.go("Playground").type("C", 9).link("C=")
    assert is_prepared(first.reload())
    assert twin.reload().value("C, typed") == "9"

    first.open("/?data=xor&C=0.5")  # a link opens what it says, and the file stays at hand
    assert (first.value("Data set"), first.value("C, typed")) == ("XOR", "0.5")
    assert first.choose("Data set", "parts.csv").value("C, typed") == "3"


def test_work_outlasts_a_lost_connection_and_a_restart_until_it_is_forgotten(browser, tmp_path):
    (script := tmp_path / "impatient.py").write_text(IMPATIENT_APP)
    command = sys.executable, "-m", "streamlit", "run", script, "--server.port"
    store = tmp_path / "store"
    with serve(*command, store=store) as (url, _), Relay(url) as relay:

        def uploads():
            with urlopen(f"{url}/uploads") as answer:
                return int(answer.read())

        app = prepared(App(browser, relay.url))
        assert uploads() == 1
        relay.cut()
        eventually(lambda: uploads() == 0, pause=0.3)  # the session is gone, as after an hour
        with app.page.expect_event("load"):
            relay.mend()
        assert is_prepared(app.settle())
        assert "Predicting label from 3 columns" in app.click("Undo").text
        app.open("/lessons?lesson=soft-margin").type("C", 0.07)

    with serve(store=store) as (url, _):  # on another port, after the first was killed
        app.url = url
        assert "parts.csv, changes in 1 lesson" in app.open("/data").text
        app.click("Reopen").choose("Data set", "parts.csv")
        assert "Predicting label from 3 columns" in app.text
        assert app.go("Lessons").value("C, typed") == "0.07"

        assert b"batch_size" in stored(store)
        app.go("Data").click("Your work in this tab")
        app.page.locator(".st-key-forget-tab button").first.click()
        app.click("Delete for good")
        assert not [word for word in (b"batch_size", b"parts") if word in stored(store)]
        assert "parts" not in app.reload().page.content()
    app.context.close()
