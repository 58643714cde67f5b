import threading
from dataclasses import replace

from streamlit.testing.v1 import AppTest

from svm_playground.experiment.search import tuning
from svm_playground.settings import Settings
from svm_playground.ui.navigation import page_file
from svm_playground.ui.search import tune_results
from svm_playground.ui.state import workspace as workspaces
from svm_playground.ui.state.session import Session
from tests.app.test_walk import ENTRY, check


def test_an_unfinished_fit_is_marked_and_goes_on_when_asked(monkeypatch):
    monkeypatch.setattr(workspaces, "TIME_LIMIT", 1e-4)
    slow = replace(Settings(), size=3000, noise=0.4, C=1000.0, gamma=30.0)
    app = AppTest.from_file(str(ENTRY), default_timeout=120)
    app.session_state["session"] = Session(workspaces.Workspace("main", slow))
    check(app.run(), "at the limit")
    assert app.warning[0].value.startswith("Unfinished")

    monkeypatch.setattr(workspaces, "TIME_LIMIT", 60)
    check(app.button("main-go-on").click().run(), "going on")
    assert not app.warning


def test_a_search_that_ends_while_its_page_is_drawn_is_not_called_a_failure(monkeypatch):
    searched, release, tune = threading.Event(), threading.Event(), tuning.tune
    workspace = workspaces.Workspace("main", Settings())

    def tune_and_linger(*arguments, **options):
        found = tune(*arguments, **options)
        searched.set()
        release.wait(60)
        return found

    def end_the_search(*_):
        release.set()
        workspace.jobs._slots["tune"].wait()

    monkeypatch.setattr(tuning, "tune", tune_and_linger)
    app = AppTest.from_file(str(ENTRY), default_timeout=120)
    app.session_state["session"] = Session(workspace)
    app.run().switch_page(str(page_file("tune"))).run()
    assert searched.wait(60)
    monkeypatch.setattr(tune_results, "cell_table", end_the_search)
    assert not app.run().error
    check(app, "after the search")
    assert app.button("use-cell").label == "Use the recommendation"
