"""A score with what it is worth: its interval, its split, its rivals and any doubts."""

import streamlit as st

from svm_playground.experiment import Result, context
from svm_playground.text import class_name, markdown, number, score
from svm_playground.ui.model import split_choice, summary
from svm_playground.ui.state.workspace import PICTURE, Workspace
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.html import Fact
from svm_playground.ui.widgets.results import result_of


def facts(result: Result) -> list[Fact]:
    """The held-out score first, if there is one, and then what helps to read it."""
    if not result.test:
        return summary.scores(result)
    rule, rows = result.split.rule, f"{len(result.test.y):,} held-out rows"
    found = [Fact(f"Held-out {result.metric}", score(result.test.score), f"On {rows}.")]
    if interval := context.interval_of(result):
        help = f"Where the score on {rule.new_rows} probably lies, judging by {rows}."
        found.append(Fact("95% interval", context.interval_text(interval), help))
    if (error := context.mean_error(result)) is not None:
        help = "How far off a held-out prediction is on average, in the target's own units."
        found.append(Fact("Mean error", number(error, 3), help))
    if recall := context.rare_recall(result):
        help = f"It finds {recall.found:,} of the {recall.of:,} held-out rows of the rarest class."
        found.append(Fact(f"Recall of {class_name(recall.label)}", recall.share, help))
    help = f"On {len(result.train.y):,} training rows, which flatter any model."
    training = Fact(f"Training {result.metric}", score(result.train.score), help)
    return [*found, summary.baseline(result), training]


def show(
    workspace: Workspace, result: Result, *, with_button: bool = True, with_rivals: bool = True
) -> None:
    """What has to be said about the score of a table. The Data page has its own buttons."""
    if result.settings.is_toy or result.split.task == "outliers":
        return
    doubts = workspace.cache.get("doubts", result.split, lambda: context.doubts_of(result.split))
    with st.container(key="context", gap="xsmall"):
        if doubts:
            st.warning("\n\n".join(markdown(doubt.text) for doubt in doubts))
        if with_button and (plan := result.split.source.data.plan) and plan.is_guess:
            st.button(
                markdown(f"Keep {plan.target} as the target"),
                key=f"{workspace.name}-keep-target",
                on_click=lambda: workspace.change(target=plan.target),
                type="tertiary",
                icon=":material/check:",
            )
        _split(workspace, result, with_button)
        if with_rivals:
            rivals(workspace, result)


def _split(workspace: Workspace, result: Result, with_button: bool) -> None:
    is_random, at_random = result.split.rule.kind == "random", None
    if is_random or workspace.jobs.is_running(PICTURE):
        workspace.jobs.drop("random split")
    else:
        experiment = workspace.experiment.without("view", "search")
        at_random = result_of(
            workspace, "random split", context.random_split_score, experiment
        ).value
    if sentence := context.split_sentence(result, at_random):
        st.caption(markdown(sentence))
    if with_button and not is_random:
        st.button(
            "Split at random instead",
            key=f"{workspace.name}-split-at-random",
            on_click=lambda: split_choice.choose(workspace, "random"),
            type="tertiary",
            icon=":material/shuffle:",
        )


def rivals(workspace: Workspace, result: Result) -> None:
    if result.settings.is_toy or not result.test:
        return
    balanced = result.settings.balanced
    found = result_of(workspace, "rivals", context.rivals_of, result.split, balanced).value
    if not found:
        return
    header, rows = context.rivals_table(result, found)
    html.table(header, ([title.capitalize(), *scores] for title, *scores in rows))
    if sentence := context.rivals_sentence(result, found):
        st.markdown(f":material/trophy: {markdown(sentence)}")
