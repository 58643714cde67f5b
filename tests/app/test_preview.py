import json

import pytest

from svm_playground.experiment import Experiment
from svm_playground.packing import encode
from svm_playground.settings import Settings
from svm_playground.ui.model import plot_tools, preview
from svm_playground.ui.state.workspace import PICTURE, Workspace

MOVE = {"kind": "move", "id": 3, "drag": 1.5, "x": 2.0, "y": 1.0}


def draw(workspace):
    workspace.jobs.run(PICTURE, Experiment.picture, workspace.experiment).wait()


@pytest.fixture
def workspace():
    workspace = Workspace("main", Settings())
    draw(workspace)
    assert preview.offer(workspace, workspace.shown) == workspace.token
    return workspace


def ask(token, *events):
    asked = {"workspace": token, "plots": ["main-plot"], "events": events}
    return preview.answer(json.dumps(asked).encode())


def test_a_preview_is_the_figure_that_the_rerun_will_draw_and_changes_nothing(workspace):
    seen = ask(workspace.token, MOVE, {"kind": "set", "name": "C", "text": "2"})
    assert (workspace.settings, workspace.history, workspace.before_edit) == (Settings(), [], None)
    plot_tools.handle(workspace, MOVE)
    workspace.change(C=2.0)
    draw(workspace)
    assert seen == encode({"main-plot": preview.figure_of(workspace, workspace.shown)})


def test_only_the_workspaces_own_token_gets_a_preview(workspace):
    assert ask(workspace.token, MOVE)
    assert not ask("guess", MOVE)


@pytest.mark.parametrize(
    "event", [{}, {"kind": "undo"}, {"kind": "set", "name": "C", "text": "-1"}, {"kind": "set"}]
)
def test_an_event_that_cannot_be_previewed_gets_no_figure(workspace, event):
    assert not ask(workspace.token, event)
