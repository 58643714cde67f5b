from dataclasses import replace

from streamlit.testing.v1 import AppTest

from svm_playground.settings import Settings
from svm_playground.ui import desk as desks
from svm_playground.ui.visitor import Visitor
from tests.app.test_walk import ENTRY, check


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
