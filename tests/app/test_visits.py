import threading
from dataclasses import replace

from streamlit.testing.v1 import AppTest

from svm_playground.experiment.searching import tuning
from svm_playground.settings import Settings
from svm_playground.ui import desk as desks
from svm_playground.ui import grid
from svm_playground.ui.shell import page_file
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


def test_a_search_that_ends_while_its_page_is_drawn_is_not_called_a_failure(monkeypatch):
    searched, release, tune = threading.Event(), threading.Event(), tuning.tune
    desk = desks.Desk("main", Settings())

    def tune_and_linger(*arguments, **options):
        found = tune(*arguments, **options)
        searched.set()
        release.wait(60)
        return found

    def end_the_search(*_):
        release.set()
        desk.jobs._slots["tune"].wait()

    monkeypatch.setattr(tuning, "tune", tune_and_linger)
    app = AppTest.from_file(str(ENTRY), default_timeout=120)
    app.session_state["visitor"] = Visitor(desk)
    app.run().switch_page(str(page_file("tune"))).run()
    assert searched.wait(60)
    monkeypatch.setattr(grid, "cell_table", end_the_search)
    assert not app.run().error
    check(app, "after the search")
    assert app.button("use-cell").label == "Use the recommendation"
