import json

import pytest

from svm_playground.settings import Settings
from svm_playground.ui import hands, preview, widget
from svm_playground.ui.desk import Desk

MOVE = {"kind": "move", "id": 3, "drag": 1.5, "x": 2.0, "y": 1.0}


@pytest.fixture
def desk():
    desk = Desk("main", Settings())
    desk.picture().wait()
    assert preview.offer(desk, desk.picture().value) == desk.token
    return desk


def ask(token, *events):
    return preview.answer(json.dumps({"desk": token, "events": events}).encode())


def test_a_preview_is_the_figure_that_the_rerun_will_draw_and_changes_nothing(desk):
    seen = ask(desk.token, MOVE, {"kind": "set", "name": "C", "text": "2"})
    assert (desk.settings, desk.history, desk.ghost) == (Settings(), [], None)
    hands.handle(desk, MOVE)
    desk.change(C=2.0)
    desk.picture().wait()
    assert seen == widget.encode(preview.figure_of(desk, desk.picture().value))


def test_only_the_desks_own_token_gets_a_preview(desk):
    assert ask(desk.token, MOVE)
    assert not ask("guess", MOVE)


@pytest.mark.parametrize(
    "event", [{}, {"kind": "undo"}, {"kind": "set", "name": "C", "text": "-1"}, {"kind": "set"}]
)
def test_an_event_that_cannot_be_previewed_gets_no_figure(desk, event):
    assert not ask(desk.token, event)
