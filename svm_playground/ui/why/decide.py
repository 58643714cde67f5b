"""Decide: where to cut f(x), by hand or from the costs of the two mistakes."""

import math
from dataclasses import replace
from typing import cast

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.threshold import Tally
from svm_playground.experiment.why.decision import Decision, decision_of
from svm_playground.figures.why_threshold import cost_chart, rates_chart
from svm_playground.settings import KINDS
from svm_playground.settings.fields import Number, Numbers
from svm_playground.settings.table import DECISION
from svm_playground.tables import counted
from svm_playground.text import class_name, markdown, number
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import html, inputs
from svm_playground.ui.widgets.chart import Tool, chart
from svm_playground.ui.widgets.component import Event
from svm_playground.ui.widgets.html import Fact
from svm_playground.ui.widgets.problems import show_problem
from svm_playground.ui.widgets.results import Outcome, result_of
from svm_playground.ui.widgets.sliders import Slider, round_step, sliders

WAYS = {"hand": "By hand", "costs": "From costs"}
MOVE = Tool("cut", zooms=True)


def show(workspace: Workspace, result: Result) -> None:
    costs = workspace.settings.costs
    top = st.container()
    with st.container():
        found = _decision(workspace)
    decision = found.latest if found.running else found.value
    with top:
        _controls(workspace, result, decision)
    if not decision:
        return

    def move(event: Event) -> None:
        if "x" in event:
            workspace.change(threshold=_rounded(float(event["x"])), costs=())

    left, right = st.columns(2, gap="medium")
    with left:
        charts = {"rates": rates_chart(decision.folds, result.threshold)}
        if costs:
            charts["costs"] = cost_chart(decision.folds, result.threshold, costs)
        for key, figure in charts.items():
            alt, height = f"The {key} against the threshold", 300 - 90 * (len(charts) - 1)
            chart(figure, key, alt, height=height, on_event=move, tools=[MOVE], stale=found.running)
    with right:
        if not found.running:
            _table(decision, result, costs)


def beside_plot(workspace: Workspace, result: Result) -> None:
    """What the threshold does, from the folds."""
    found = _decision(workspace, quiet=True)
    if found.failed:
        st.caption("The folds could not be fitted, so the threshold is not judged. See Decide.")
        return
    decision = found.value
    values = _rates(decision.folds.tally(result.threshold)) if decision else ["…"] * 3
    label = class_name(decision.flagged) if decision else "the rarer class"
    helps = [
        f"Of the flagged rows, those that are {label}",
        f"Of the rows that are {label}, those that are flagged",
        f"The rows that are labelled {label}",
    ]
    st.caption(markdown(f"Flagging {label} at {number(result.threshold)}, on the folds:"))
    facts = zip(("Precision", "Recall", "Flagged"), values, helps, strict=True)
    html.facts(Fact(name, value, f"{help}, out of fold.") for name, value, help in facts)


def _decision(workspace: Workspace, *, quiet: bool = False) -> Outcome[Decision]:
    experiment = workspace.experiment
    # `experiment.without` would forget that an unfinished fit was told to go on.
    plain = replace(experiment, settings=experiment.settings.without(*DECISION, "view"))
    explain = (lambda problem: None) if quiet else show_problem
    small = experiment.settings.is_toy
    return result_of(workspace, "decision", decision_of, plain, small=small, explain=explain)


def _controls(workspace: Workspace, result: Result, decision: Decision | None) -> None:
    costs = workspace.settings.costs

    def choose(way: str) -> None:
        workspace.change(
            threshold=_rounded(result.threshold), costs=(1.0, 1.0) if way == "costs" else ()
        )

    left, right = st.columns([1, 2.05], gap="medium", vertical_alignment="center")
    with left:
        inputs.buttons("Set the threshold", "decide-by", WAYS, "costs" if costs else "hand", choose)
    with right:
        if costs:
            _cost_sliders(workspace, decision)
        else:
            low, high = min(result.train.f.min(), -1), max(result.train.f.max(), 1)
            kind = replace(
                cast(Number, KINDS["threshold"]), span=(low, high), step=round_step(high - low) / 2
            )
            sliders(workspace, "decide", [Slider("threshold", kind, workspace.settings.threshold)])


def _cost_sliders(workspace: Workspace, decision: Decision | None) -> None:
    costs = dict(zip(("false_alarm", "miss"), workspace.settings.costs, strict=True))
    flagged, other = map(class_name, (decision.flagged, decision.other) if decision else "AB")
    each = replace(cast(Numbers, KINDS["costs"]).each, span=(1, 1000))
    kinds = [
        replace(each, label="False alarm", help=f"The cost of flagging a row that is {other}."),
        replace(each, label="Miss", help=f"The cost of not flagging a row that is {flagged}."),
    ]

    def change(**typed: float) -> None:
        now = dict(zip(costs, workspace.settings.costs or costs.values(), strict=True))
        workspace.change(costs=tuple((now | typed).values()))

    row = [Slider(name, kind, costs[name]) for name, kind in zip(costs, kinds, strict=True)]
    sliders(workspace, "decide-costs", row, change)


def _table(decision: Decision, result: Result, costs: tuple[float, ...]) -> None:
    cut, side = result.threshold, "above" if decision.folds.flags_positive else "at or below"
    st.markdown(
        markdown(f"A row is flagged as {class_name(decision.flagged)} when f(x) is {side}")
        + f" **{number(cut)}**."
        + (" That is the cheapest cut on the folds, found again after each fit." if costs else "")
    )
    rows = []
    for name, ranking in (("Folds", decision.folds), ("Held out", decision.held_out)):
        for at in dict.fromkeys((cut, 0.0)) if ranking else ():
            assert ranking
            tally = ranking.tally(at)
            cost = [number(tally.cost(costs), 3)] if costs else []
            rows.append([f"{name}, at {number(at)}", *_rates(tally), *cost])
    html.table(["", "precision", "recall", "flagged", *(["cost per row"] if costs else [])], rows)
    held_out = " The held-out rows only report the result." if decision.held_out else ""
    st.caption(
        f"The folds are {counted(len(decision.folds.f), 'training row')}, each scored by a model "
        f"that was fitted without it.{held_out} Click a chart to move the threshold."
    )


def _rates(tally: Tally) -> list[str]:
    rates = tally.precision, tally.recall, tally.share_flagged
    return ["–" if math.isnan(rate) else f"{rate:.1%}" for rate in rates]


def _rounded(cut: float) -> float:
    return float(f"{cut:.4g}")
