"""A lesson on screen: its controls, its plots and its question."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import streamlit as st

from svm_playground.experiment import Result, Split
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.framing import reframed
from svm_playground.lessons import Lesson, Vocabulary
from svm_playground.lessons.lesson import Question
from svm_playground.lessons.measures import MEASURES
from svm_playground.settings import KINDS, PageState
from svm_playground.settings.fields import Choice, Flag, Number
from svm_playground.ui.learn.lesson_context import LessonContext
from svm_playground.ui.learn.lesson_panels import PANELS
from svm_playground.ui.learn.lesson_views import VIEWS
from svm_playground.ui.model import main_plot
from svm_playground.ui.navigation import PAGES
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.problems import show_error

FULL_PAGES = tuple(name for name in PAGES if name != "lessons")
VOCABULARY = Vocabulary(tuple(VIEWS), tuple(PANELS), FULL_PAGES)
# Lines of text that the main plot leaves for its legend, the controls, and each panel under it.
LEGEND, CONTROLS, PANEL = 3.0, 4.6, 7.5
TALL_PANELS = {"costs": 12.5}
SCROLLING = f"<script>{Path(__file__).with_name('scrolling.js').read_text('utf-8')}</script>"


def plots(lesson: Lesson, workspace: Workspace) -> None:
    top, problems = st.container(), st.container(key="problems")
    with problems:
        picture = main_plot.current_picture(workspace)
    with top:
        _controls(workspace, lesson.controls, picture.split if picture else None)
    if picture is None:
        return
    view = VIEWS[lesson.view]
    reserved = LEGEND + CONTROLS * bool(lesson.controls)
    reserved += sum(TALL_PANELS.get(name, PANEL) for name in lesson.below)
    framed = reframed(picture) if view.square else picture
    context = LessonContext(workspace, framed, lesson.setup.settings, reserved)
    left, right = st.columns([view.width, 1], gap="medium")
    with left, st.container(key="picture"):
        _draw(context, [view.draw])
    with right:
        main_plot.remarks(workspace, picture)
        if picture.result:
            _facts(lesson.facts, picture.result, workspace.page)
            _beside(lesson, context)
    if picture.result:
        _draw(context, (PANELS[name] for name in lesson.below))


def _beside(lesson: Lesson, context: LessonContext) -> None:
    workspace, picture = context.workspace, context.picture
    for note in lesson.notes:
        if note.applies(workspace.setup):
            st.container(key=f"note-{lesson.notes.index(note)}").markdown(note.text)
    if picture.mesh and (probe := workspace.probe_in(picture)):
        main_plot.probe_panel(workspace, context.result, probe)
    else:
        _draw(context, (PANELS[name] for name in lesson.beside))


def quiz(lesson: Lesson, question: Question, workspace: Workspace) -> None:
    """The question and, once it has been answered, the reveal."""
    answer = workspace.page.answer
    st.markdown(f"**{question.ask.strip()}**")
    if not answer:
        for k, text in enumerate(question.answers, 1):
            pick = partial(workspace.change, answer=k)
            st.button(text, key=f"answer-{k}", width="stretch", on_click=pick)
        return
    right = question.answers[question.right - 1]
    verdict = (
        ":green[**Right:**]" if answer == question.right else ":orange[**No, the answer is:**]"
    )
    st.markdown(f"{verdict} *{right}.* {question.reveal.strip()}")
    if question.show:
        show = lambda: workspace.apply("Show me", **lesson.showing(workspace.setup))  # noqa: E731
        st.button("Show me", key="show-me", type="primary", on_click=show)


def _controls(workspace: Workspace, names: tuple[str, ...], split: Split | None) -> None:
    sliders = [name for name in names if isinstance(KINDS[name], Number)]
    with st.container(
        key="lesson-controls", horizontal=True, vertical_alignment="bottom", gap="medium"
    ):
        for name in names:
            if isinstance(KINDS[name], Flag):
                controls.toggle(workspace, name)
            elif isinstance(KINDS[name], Choice):
                controls.segments(workspace, name)
            elif name == "split":
                titles = studies.splits_of(workspace.experiment)
                shown = split.rule.text if split and split.rule.text in titles else "random"
                controls.segments(workspace, name, titles, shown)
            elif name == "seed":
                controls.whole_number(workspace, name)
        controls.numbers(workspace, "numbers", [name for name in sliders if name != "seed"], split)


def _facts(names: tuple[str, ...], result: Result, page: PageState) -> None:
    if measures := [MEASURES[name] for name in names]:
        html.facts(
            html.Fact(each.label.format(metric=result.metric), each.text(each.of(result, page)))
            for each in measures
        )


def _draw(context: LessonContext, parts: Iterable[Callable[[LessonContext], None]]) -> None:
    """A part that does not suit the lesson's data says so, and the others are still drawn."""
    for part in parts:
        try:
            part(context)
        except ValueError as problem:
            show_error(str(problem))
