"""Every page, through every kind of data and the ends of every control."""

import base64
import json
import random
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from svm_playground.paths import ENTRY
from svm_playground.settings import KINDS, STAGES, Setup
from svm_playground.settings.fields import Choice, Choices, Flag, Number
from svm_playground.ui.navigation import PAGES, page_file
from svm_playground.ui.state import workspace as workspaces
from svm_playground.ui.state.session import Session
from tests.experiment.test_editing import drawn
from tests.helpers import experiment, table_text, uploaded

ROUNDS = 3
VALIDATED = set()  # one chart of each kind, because validating is slow


def sparse_text():
    hand = random.Random(0)
    rows = ([k % 2, sorted({1 + k % 2, *hand.sample(range(3, 3000), 5)})] for k in range(40))
    return "".join(f"{y} {' '.join(f'{j}:1' for j in used)}\n" for y, used in rows)


KINDS_OF_DATA = {
    "toy": lambda: experiment(size=60),
    "drawn": lambda: drawn([(0, 0, 0), (1, 1, 1), (0, 1, 1), (1, 0.2, 0), (2, 2, 2)]),
    "empty canvas": lambda: drawn([]),
    "several classes": lambda: experiment("iris"),
    "curve": lambda: experiment("sine", size=40),
    "regression": lambda: uploaded(
        table_text("uvwy", [(k * 0.61 % 1, k * 0.37 % 1, "ab"[k % 2], k * 1.7) for k in range(40)])
    ),
    "text": lambda: experiment("messages"),
    "sparse": lambda: uploaded(sparse_text()),
    "one feature": lambda: uploaded(table_text("uy", [(k * 0.61 % 3, k % 2) for k in range(30)])),
    "five rows": lambda: uploaded("u,v,y\n1.5,2,a\n2.5,1,a\n3.1,5,b\n4.2,3,b\n0.3,4,a\n"),
}

# What the app may say at the ends of its controls. Anything else is some library's own error.
EXPLAINED = re.compile(
    r"separated|overflows|PCA would|at least two|too few|Too few|cross-validat|Cross-validat"
    r"|No value of the sweep|No cell of the grid|No verdict|With a negative offset|collapsed"
)


def ends():
    """Both ends of every control, as (setting, value)."""
    for name, kind in KINDS.items():
        if name in ("data", "task", "size"):
            continue  # the kinds of data stand for these
        if isinstance(kind, Choices):
            yield from ((name, ()), (name, tuple(kind.options)))
        elif isinstance(kind, Choice):
            yield from ((name, option) for option in kind.options)
        elif isinstance(kind, Flag):
            yield from ((name, True), (name, False))
        elif type(kind) is Number:
            for end in (kind.low, kind.high, *(kind.span or ()), *kind.words):
                yield name, kind.parse(str(end))


def unpacked(value):
    if "$array" not in value:
        return value
    kind, columns, text = value["$array"]
    flat = np.frombuffer(base64.b64decode(text), f"<{kind}")
    return flat.reshape(-1, columns) if columns else flat


def check(app, where):
    current = app.session_state["session"]
    while current.waiting_for and not app.exception:
        current.waiting_for[-1].wait()
        app.run()
    assert not app.exception, (where, app.exception[0].stack_trace, app.exception[0].message)
    for error in app.error:
        assert EXPLAINED.search(error.value.replace("\\", "")), (where, error.value)

    written = [*app.markdown, *app.caption, *app.info, *app.warning, *app.success, *app.latex]
    texts = [each.value for each in written] + [each.proto.body for each in app.get("html")]
    assert not [t for t in texts if re.search(r"\b(nan|NaN|inf)\b", t)], where

    parts = [
        json.loads(each.proto.bytes, object_hook=unpacked) for each in app.get("bidi_component")
    ]
    charts = [part for part in parts if part["view"] == "chart"]
    for chart in (each for each in charts if each["height"] != "0px"):  # or it is a legend alone
        drawn_values = [
            np.ravel(trace[axis])
            for trace in chart["figure"]["data"]
            for axis in "yz"
            if axis in trace
        ]
        has_content = any(
            v.dtype.kind != "f" or np.isfinite(v).any() for v in drawn_values if v.size
        )
        if chart["alt"] not in VALIDATED:
            VALIDATED.add(chart["alt"])
            go.Figure(chart["figure"])  # raises unless it is a plotly figure on its own
        assert has_content or app.info, (where, chart["alt"])
    assert any(part["view"] == "poller" for part in parts), where


@pytest.mark.parametrize("data", KINDS_OF_DATA)
def test_no_page_fails_or_shows_nothing(data, monkeypatch):
    monkeypatch.setattr(workspaces, "TIME_LIMIT", 0.05)
    start, hand = KINDS_OF_DATA[data](), random.Random(data)
    waiting = [
        end for end in ends() if not (start.settings.is_edited and STAGES.get(end[0]) == "data")
    ]
    hand.shuffle(waiting)
    visits = len(PAGES) * (ROUNDS - 1)
    changes = iter(waiting[k::visits] for k in range(visits))

    app = AppTest.from_file(str(ENTRY), default_timeout=120)
    current = Session(workspaces.Workspace("main", start.settings, start.files), runs=1)
    app.session_state["session"] = current
    app.run()
    for page in PAGES:
        for turn in range(ROUNDS):
            changed = dict(next(changes)) if turn else {}
            current.workspace.open(
                start.files,
                Setup(start.settings, Setup.of(start.settings.data).page).changed(**changed),
            )
            check(app.switch_page(str(page_file(page))).run(), (page, changed))
