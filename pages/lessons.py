"""Lessons: a short course, one live plot at a time."""

from functools import partial

import streamlit as st

from svm_playground.experiment import Files
from svm_playground.lessons import Lesson, course
from svm_playground.text import markdown
from svm_playground.ui.learn import lesson_screen
from svm_playground.ui.navigation import page_file
from svm_playground.ui.sharing import sharing
from svm_playground.ui.state.lesson_workspace import lesson_workspace
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.fragment import page_fragment
from svm_playground.ui.widgets.problems import show_error

main, offered = session().workspace, course(lesson_screen.VOCABULARY)
lessons, was_presenting = offered.lessons, main.page.present
html.style("learn.css")
st.container(key="hidden-script").html(lesson_screen.SCROLLING, unsafe_allow_javascript=True)


def open_lesson(place: int) -> None:
    main.change(lesson=lessons[place].name)
    for workspace in session().workspace.lessons.values():
        workspace.jobs.leave_page()


def header(place: int) -> None:
    titles = {k: f"{k + 1}. {lesson.title}" for k, lesson in enumerate(lessons)}
    with st.container(key="lesson-picker", horizontal=True, vertical_alignment="center"):
        html.heading(titles[place], "")
        controls.dropdown(
            "Lesson", "lesson-list", titles, place, open_lesson, label_visibility="collapsed"
        )
        st.button("Previous", disabled=not place, on_click=open_lesson, args=(place - 1,))
        st.button(
            "Next", disabled=place + 1 == len(lessons), on_click=open_lesson, args=(place + 1,)
        )


def next_steps(lesson: Lesson, workspace: Workspace) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        afresh = Files(), lesson.setup, "Start over"
        st.button("Start over", type="tertiary", on_click=workspace.open, args=afresh)
        label = f"Open in {lesson.page_name.capitalize()}"
        help = "Take this scene there, with every control. Undo brings your own back."
        if st.button(f"{label} →", type="tertiary", help=help):
            kept = {name: main.setup[name] for name in ("present", "lesson")}
            main.open(Files(), workspace.setup.changed(**kept, answer=0), label)
            st.switch_page(page_file(lesson.page_name))


@page_fragment
def screen() -> None:
    names, wanted = [lesson.name for lesson in lessons], main.page.lesson
    place = names.index(wanted) if wanted in names else 0
    header(place)
    with st.container(key="lesson-problems"):
        if wanted and wanted not in names:
            st.warning(markdown(f"There is no lesson “{wanted[:40]}” here, so this is the first."))
        for problem in offered.problems:
            show_error(problem)
        lesson = lessons[place]
        workspace = lesson_workspace(lesson.name, lesson.setup)

    with st.container(key="lesson"):
        with st.container(key="lesson-words"):
            st.container(key="lesson-text").markdown(lesson.text)
            with st.container(key="lesson-quiz"):
                if lesson.question:
                    with st.container(key="question", border=True):
                        lesson_screen.quiz(lesson, lesson.question, workspace)
                next_steps(lesson, workspace)
                if place + 1 < len(lessons):  # for narrow screens, where the header is far above
                    go_on = partial(open_lesson, place + 1)
                    st.button("Next lesson", key="next-lesson", width="stretch", on_click=go_on)
        with st.container(key="lesson-plots"):
            lesson_screen.plots(lesson, workspace)
        with st.container(key="details"):
            sharing(main)
    if main.page.present != was_presenting:
        st.rerun()  # the whole page, for its styles


screen()
