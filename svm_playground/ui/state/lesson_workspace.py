"""A lesson's or an example's own workspace, which leaves the visitor's scene alone.

What has been changed in it travels in the visitor's link, as `lesson_changes`.
"""

from svm_playground.lessons.lesson import ADJUSTABLE
from svm_playground.settings import Setup
from svm_playground.settings.fields import LessonChanges
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.problems import show_error


def lesson_workspace(name: str, start: Setup) -> Workspace:
    """The workspace of that name, which begins as `start`. Call this inside the page's fragment."""
    current, main = session(), session().workspace
    workspace = main.lessons.setdefault(name, Workspace(name, start.settings, page=start.page))
    linked = main.page.lesson_changes
    if linked != current.lesson_changes:  # a link or a file has set them
        texts = {key: text for key, text in linked.texts if key in ADJUSTABLE}
        try:
            setup = start.parsed(**texts) if linked.lesson == name else start
            workspace.page = setup.page
            workspace.adopt(setup.settings)
        except ValueError as problem:
            show_error(f"Part of this link is damaged and was left out. {problem}")
    changed = tuple(workspace.setup.texts(unlike=start).items())
    current.lesson_changes = LessonChanges(name, changed) if changed else LessonChanges()
    main.change(lesson_changes=current.lesson_changes)
    return workspace
