"""A lesson's or an example's own workspace, which leaves the visitor's scene alone.

The main workspace keeps what has been changed in each, and its link holds those of the one on show.
"""

from svm_playground.experiment import Files
from svm_playground.lessons.lesson import ADJUSTABLE
from svm_playground.settings import Setup
from svm_playground.settings.fields import LessonChanges
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.problems import show_error


def lesson_workspace(name: str, start: Setup) -> Workspace:
    """The workspace of that name, which begins as `start`. Call this inside the page's fragment."""
    main = session().workspace
    is_new = name not in main.lessons
    workspace = main.lessons.setdefault(name, Workspace(name, start.settings, page=start.page))
    given = main.lesson_changes.get(name)
    if given and given != workspace.lesson_changes.get(name):  # by a link, a scene or the store
        try:
            setup = start.parsed(**{key: text for key, text in given.texts if key in ADJUSTABLE})
            workspace.open(Files(), setup, "Opening a link")
        except ValueError as problem:
            show_error(f"Part of this link is damaged and was left out. {problem}")
        if is_new:
            workspace.history = []
    changes = LessonChanges(name, tuple(workspace.setup.texts(unlike=start).items()))
    main.lesson_changes[name] = workspace.lesson_changes[name] = changes
    main.change(lesson_changes=changes if changes.texts else LessonChanges())
    session().on_show = workspace
    return workspace
