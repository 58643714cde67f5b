"""SMO step by step: the controls, the charts and the words that /solver and its lesson share."""

from dataclasses import replace
from typing import cast

import streamlit as st

from svm_playground.experiment.teaching.replay import MAX_STEPS, Moment, Replay, replay
from svm_playground.figures import smo
from svm_playground.figures.style import style_of
from svm_playground.settings import KINDS, link
from svm_playground.settings.fields import Number
from svm_playground.tables import counted
from svm_playground.text import number
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component, html
from svm_playground.ui.widgets.chart import Tool, chart
from svm_playground.ui.widgets.html import Fact
from svm_playground.ui.widgets.results import result_of
from svm_playground.ui.widgets.sliders import Slider, sliders

SLIDER_STOPS = 1_000
SPEED_UP = 10  # playing takes one more step a poll for every so many already taken
SLOW_POLLS = 3  # that each of those first steps lasts


def recorded(workspace: Workspace) -> Replay | None:
    """The workspace's steps. Without any, the page has been told why."""
    experiment, pair = workspace.experiment.without("search"), workspace.page.pair
    return result_of(workspace, "replay", replay, experiment, pair, small=experiment.is_small).value


def step_controls(workspace: Workspace, steps: Replay, moment: Moment, *, height: str) -> None:
    """The plot, with the buttons above it and the step's slider below."""
    last = len(steps.moves)
    playing = workspace.playing = workspace.playing and moment.count < last

    def receive(event: component.Event) -> None:
        now, kind = min(workspace.page.step, last), event["kind"]
        places = {"start": 0, "back": max(now - 1, 0), "step": now + 1, "end": MAX_STEPS}
        places |= {"play": now % last + 1, "pause": now}
        if kind in places:
            workspace.playing = kind == "play"
            workspace.change(step=places[kind])
        elif kind == "poll" and workspace.playing:
            stride = now // SPEED_UP or int(event["n"] % SLOW_POLLS == 0)
            workspace.change(step=min(now + stride, last))

    def slide(step: int) -> None:
        workspace.playing = False
        workspace.change(step=step)

    actions = (
        Tool("start", "Start", "Back to the beginning, where every α is 0."),
        Tool("back", "Back", "Take back one step."),
        Tool("step", "Step", "Choose one pair and move it."),
        Tool("pause", "Pause") if playing else Tool("play", "Play", "Keep stepping, ever faster."),
        Tool("end", "Run to the end", "Take every remaining step."),
    )
    with st.container(key="step_controls"):
        alt = "The boundary so far, and the chosen pair"
        figure = smo.pair_plot(moment)
        chart(
            figure, f"{workspace.name}-smo", alt, height=height, on_event=receive, actions=actions
        )
    kind = replace(cast(Number, KINDS["step"]), span=(0, last), step=max(1, last / SLIDER_STOPS))
    sliders(workspace, "step", [Slider("step", kind, moment.count)], slide)
    with st.container(key="hidden-step-poller"):
        query = link.write(session().workspace.setup)
        component.mount(
            "poller", "step-poller", {"query": query, "poll": playing, "run": moment.count}, receive
        )


def figures(steps: Replay, moment: Moment) -> None:
    machine = moment.machine
    primal = number(machine.primal) if machine.is_inner_product else "undefined"
    html.facts(
        [
            Fact("Step", f"{moment.count:,} of {len(steps.moves):,}"),
            Fact("Primal", primal, "½‖w‖² + C Σξ. It is never below the optimum."),
            Fact("Dual", number(machine.dual), "Σα − ½‖w‖². Every step raises it."),
            Fact(
                "Violation",
                number(max(moment.violation, 0), 2),
                "The highest gradient that can rise, less the lowest that can fall.",
            ),
        ]
    )


def charts(workspace: Workspace, steps: Replay, moment: Moment, *, height: int) -> None:
    with st.container(key="side-by-side", horizontal=True):
        box = "The pair's two α in their box, and the step along their line"
        chart(smo.box_chart(moment), f"{workspace.name}-box", box, height=height)
        closing = "The primal and dual objectives, step by step"
        chart(
            smo.objective_chart(steps, moment), f"{workspace.name}-closing", closing, height=height
        )


def story(steps: Replay, moment: Moment) -> None:
    """Which pair, why, and how far. At the end, how the result compares with `SVC`'s."""
    move, ids = moment.move, moment.picture.split.train.data.rows
    (i, j), (high, low) = (ids[k] + 1 for k in move.pair), map(number, move.gradients)
    first = (
        f"**Choose.** Of the points whose yα can rise, **i** = point {i} has the highest "
        f"gradient, {high}. Of those whose yα can fall, **j** = point {j}, at {low}, gains most."
    )
    if moment.count == len(steps.moves):
        first = _ending(steps, moment)
    second = f"{move_of(moment)} Press **Step** to move this pair."
    if moment.count:
        clip = f"A wall **clips** it to {number(move.clipped)}" if move.is_clipped else "It fits"
        best = number(move.unclipped)
        second = f"**Move.** The best step is slope ÷ curvature = {best}. {clip}: {move_of(moment)}"
    with st.container(key="story"):
        st.markdown(f"{first}\n\n{second}")


def move_of(moment: Moment) -> str:
    """What the step did to its pair, in plain text."""
    if not moment.count:
        return "Every α is 0, so there is no boundary yet."
    changes = zip(("αᵢ", "αⱼ"), moment.move.before, moment.move.after, strict=True)
    i, j = (
        f"{name} {number(abs(old))} → {number(abs(new))}".replace(" ", "\u00a0")
        for name, old, new in changes
    )
    return f"{i} and {j}, so Σαy stays 0."


def stand_in(steps: Replay) -> str:
    """Why the steps are those of another model than the one chosen; empty if they are not."""
    if steps.nu is None:
        return ""
    return (
        f"On these rows, ν = {number(steps.nu)} stands for C = {number(steps.result.settings.C)}. "
        "These are the steps of the ordinary SVM with that C."
    )


def by_hand(moment: Moment) -> None:
    """Every number of a small problem."""
    picture, machine = moment.picture, moment.machine
    split, roles = picture.split, dict(zip(moment.move.pair, (" (i)", " (j)"), strict=True))
    columns = machine.y, machine.alpha, moment.gradient, machine.y * machine.f
    html.table(
        ["Point", "class", "place", "y", "α", "g", "y·f(x)"],
        (
            [
                f"{split.train.data.rows[k] + 1}{roles.get(k, '')}",
                style_of(split, split.train.data.y[k]),
                f"({', '.join(map(_tidy, picture.xy[k, : len(picture.plane.titles)]))})",
                *(_tidy(column[k]) for column in columns),
            ]
            for k in range(len(machine.y))
        ),
    )
    if machine.estimator.kernel == "linear" and not picture.plane.is_slice:
        w = ", ".join(map(_tidy, machine.estimator.coef_[0]))
        html.facts(
            [
                Fact("w = Σαyx", f"({w})", "On the features as they are after any scaling."),
                Fact("b", _tidy(machine.solved.intercept)),
                Fact("Margin width", number(machine.width), "2/‖w‖"),
            ]
        )


def _ending(steps: Replay, moment: Moment) -> str:
    best = steps.result.machines[0]
    theirs = f"**SVC** reaches {number(best.dual, 6)} in {counted(best.solved.iterations, 'step')}."
    if steps.result.stop_reason:
        theirs += " That fit is itself unfinished."
    ours = f"The dual is {number(moment.machine.dual, 6)}"
    if not steps.finished:
        advice = "Scaled features and a smaller C need fewer steps."
        return f"**Not finished:** the recording stops here. {advice} {ours}; {theirs}"
    if not best.is_inner_product:
        theirs += " This kernel is not an inner product, so the two may stop at different points."
    if best.is_flat:
        theirs += " The best w is 0, so there is no useful boundary."
    return f"**Done.** No pair violates the KKT conditions any more. {ours}; {theirs}"


def _tidy(value: float) -> str:
    """To three decimals, which hides the solver's tolerance from a check by hand."""
    return number(round(value, 3))
