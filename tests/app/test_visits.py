import time
import weakref
from dataclasses import replace

from streamlit.testing.v1 import AppTest

from svm_playground import server
from svm_playground.settings import Settings
from svm_playground.ui import desk as desks
from svm_playground.ui.visitor import Visitor
from tests.app.test_walk import ENTRY, check
from tests.helpers import experiment


def test_an_unfinished_fit_is_marked_and_goes_on_when_asked(monkeypatch):
    monkeypatch.setattr(desks, "TIME_LIMIT", 1e-4)
    slow = replace(Settings(), size=3000, noise=0.4, C=1000.0, gamma=30.0)
    app = AppTest.from_file(str(ENTRY), default_timeout=120)
    app.session_state["visitor"] = Visitor(desks.Desk("main", slow))
    check(app.run(), "at the limit")
    assert app.warning[0].value.startswith("Unfinished")

    monkeypatch.setattr(desks, "TIME_LIMIT", 60)
    check(app.button("main-go-on").click().run(), "going on")
    assert not app.warning


def test_only_a_visitor_who_has_been_away_for_the_whole_grace_is_freed(monkeypatch):
    class Runtime:
        def __init__(self):
            self.sessions = {name: experiment().split() for name in ("here", "away", "gone")}

        def is_active_session(self, name):
            return name == "here"

        def close_session(self, name):
            del self.sessions[name]

    runtime, now = Runtime(), time.monotonic()
    long_ago, data = now - server.GRACE_SECONDS - 1, weakref.ref(runtime.sessions["gone"])
    monkeypatch.setattr(server, "_last_seen", {"here": long_ago, "away": now - 5, "gone": long_ago})
    server.free_departed(runtime, now)
    assert set(runtime.sessions) == {"here", "away"}
    assert data() is None
