"""The main plot as it will be once the browser's pending events have been applied.

A Streamlit rerun makes the browser re-render the whole page, which takes several times as long as
the fit. So while the hand moves, the browser asks here. The events are tried on a copy of the desk:
only the rerun that follows changes anything.
"""

import json
from dataclasses import replace
from weakref import WeakValueDictionary

from svm_playground.experiment import Picture
from svm_playground.fields import Number
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import Figure
from svm_playground.jobs import QUICK_SECONDS, Job
from svm_playground.settings import KINDS
from svm_playground.ui import hands, widget
from svm_playground.ui.desk import Desk

_desks: WeakValueDictionary[str, Desk] = WeakValueDictionary()


def figure_of(desk: Desk, picture: Picture) -> Figure:
    settings, probe = desk.settings, desk.probe_in(picture)
    return plot(picture, Overlay(settings.pair, desk.selected, desk.ghost, probe, settings.slack))


def offer(desk: Desk, picture: Picture) -> str:
    """The token with which to ask for previews, or nothing if they would not be quick."""
    if picture.is_surface or not desk.experiment.is_small or desk.picture().running:
        return ""
    _desks[desk.token] = desk
    return desk.token


def answer(request: bytes) -> bytes:
    """The encoded figure; empty if there is none to be had at once, whatever the reason."""
    job = Job[bytes](None)
    job.attempt(lambda job: _tried(request, job), QUICK_SECONDS)
    return job.value or b""


def _tried(request: bytes, job: Job[bytes]) -> bytes:
    asked = json.loads(request)
    desk = replace(_desks[asked["desk"]], complaints={})
    if not desk.experiment.is_small or desk.jobs.is_running("picture"):
        return b""
    for event in asked["events"]:
        if event["kind"] == "set" and isinstance(kind := KINDS[event["name"]], Number):
            desk.change(**{event["name"]: kind.parse(event["text"])})
        elif event["kind"] == "move":
            hands.handle(desk, event)
        else:
            return b""
    return widget.encode(figure_of(desk, desk.experiment.picture(job.report)))
