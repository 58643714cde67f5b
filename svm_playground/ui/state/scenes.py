"""The data set on show as a scene, and a scene or a link as work in a workspace."""

from dataclasses import dataclass, replace

from svm_playground.experiment import Experiment, Files, Upload
from svm_playground.experiment.predict.prediction import template
from svm_playground.settings import Settings, Setup
from svm_playground.settings.fields import LessonChanges
from svm_playground.settings.scene import Scene, Search
from svm_playground.tables import Table, counted, quoted
from svm_playground.ui.state.data_work import DataWork
from svm_playground.ui.state.workspace import Workspace

GUESSED = ("target", "task", "roles", "split")


@dataclass(frozen=True)
class Opened:
    work: DataWork
    page_name: str
    searches: tuple[Search, ...]
    remark: str


def scene_of(workspace: Workspace, page_name: str) -> Scene:
    """It holds the target and roles in use, so that no later release guesses others."""
    setup, experiment = workspace.setup, workspace.experiment
    pinned = Setup(_pinned(experiment), setup.page)
    guessed = {name: text for name, text in setup.texts(unlike=pinned).items() if name in GUESSED}
    searches = tuple((s.settings, s.result) for s in workspace.searches.of_rows(experiment))
    return Scene(pinned, workspace.files, page_name, workspace.prediction_file, searches, guessed)


def contents(workspace: Workspace) -> list[str]:
    """What a scene would hold besides the settings and edits."""
    is_searched = bool(workspace.searches.of_rows(workspace.experiment))
    names = [upload.name for upload in workspace.work.uploads]
    return [*names, "the search"] if is_searched else names


def opened(scene: Scene) -> Opened:
    """Raises DataError if the scene's file to predict on cannot be read."""
    setup, unpinned = scene.setup, scene.setup.parsed(**scene.guessed)
    if scene.guessed and _pinned(Experiment(unpinned.settings, scene.files)) == setup.settings:
        setup = unpinned  # today's guesses are the same
    work = DataWork(setup, scene.files)
    if scene.prediction_file and not work.awaits_file:
        work = replace(work, prediction_file=scene.prediction_file.read_again(table_like(work)))
    remark = _since_version_1(Experiment(setup.settings, scene.files)) if scene.version == 1 else ""
    return Opened(work, scene.page_name, scene.searches, remark)


def open_scene(workspace: Workspace, scene: Opened) -> None:
    workspace.open_work(scene.work, "Opening a scene")
    for settings, result in scene.searches:
        workspace.searches.put(Experiment(settings, scene.work.files), result)
    if scene.page_name == "lessons" or workspace.page.lesson_changes.texts:
        open_lesson_changes(workspace)


def open_link(workspace: Workspace, setup: Setup) -> None:
    """Open a link in a tab that has work of its own."""
    workspace.open(Files(), setup, "Opening a link")
    open_lesson_changes(workspace)


def open_lesson_changes(workspace: Workspace) -> None:
    """Have the lesson that the page state names start from the changes that it gives."""
    page = workspace.page
    if name := page.lesson_changes.lesson or page.lesson:
        workspace.lesson_changes[name] = LessonChanges(name, page.lesson_changes.texts)


def table_like(work: DataWork) -> Upload | Table:
    """What a file of further rows for this data set is read like."""
    experiment = Experiment(work.setup.settings)
    if work.setup.settings.is_toy:
        return template(experiment.source().data)
    return work.files.train or experiment.table()


def _pinned(experiment: Experiment) -> Settings:
    settings = experiment.settings
    try:
        plan, rule = experiment.without("only").plan(), experiment.split().rule
    except ValueError:  # a toy, or data that cannot be used as it stands
        return settings
    return replace(settings, target=plan.target, task=plan.task, roles=plan.roles, split=rule.text)


def _since_version_1(experiment: Experiment) -> str:
    """Version 1 stored neither what it had guessed nor how it split the rows."""
    settings = experiment.settings
    try:
        plan, split = experiment.plan(), experiment.split()
    except ValueError:
        return ""
    remarks = []
    given = {plan.target, *dict(settings.roles)}
    has_guessed_roles = not experiment.table().is_sparse and any(
        column.name not in given for column in plan.columns
    )
    if experiment.files.train and (not settings.target or has_guessed_roles):
        what = "some columns' roles" if settings.target else "its target and roles"
        remarks.append(
            f"This scene is from version 1 and left {what} to be guessed, which is done in another "
            f"way now. It predicts {quoted(plan.target)} from {counted(len(plan.used), 'column')}: "
            "check them on the Data page."
        )
    if split.test and not experiment.files.test and not split.rule.is_plain_random:
        remarks.append(
            "Version 1 held rows out at random. They are now held out so that the score is an "
            "honest one, so it differs from the one that was saved."
        )
    return " ".join(remarks)
