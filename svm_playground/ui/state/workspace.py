"""All of a visitor's work: settings, page state, files and edits, and the jobs that follow them."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from svm_playground.experiment import Experiment, Files, Picture, Upload, explain
from svm_playground.experiment.stages import StageCache
from svm_playground.jobs import Jobs
from svm_playground.models import Model
from svm_playground.settings import KINDS, STAGES, UPLOAD, PageState, Settings, Setup
from svm_playground.settings.fields import LessonChanges, Number
from svm_playground.tables import Task
from svm_playground.ui.state.data_work import DataWork, Step, key_of
from svm_playground.ui.state.searches import Searches

TIME_LIMIT = 20.0  # seconds that a fit runs before it is shown unfinished
MAX_UNDOS = 200
GENERATING = ("size", "noise", "seed")  # the settings that make a toy's points
PICTURE = "picture"  # the slot of the main plot's job


@dataclass(eq=False)
class Workspace:
    """A visitor has a main workspace, which every page shares; a lesson has one of its own."""

    name: str
    settings: Settings
    files: Files = field(default_factory=Files)  # of the data set on show, like the next three
    page: PageState = field(default_factory=PageState)
    prediction_file: Upload | None = None
    other_readings: tuple[tuple[str, Settings], ...] = ()
    remembered: dict[str, DataWork] = field(default_factory=dict)  # the others, latest last
    searches: Searches = field(default_factory=Searches)
    lesson_changes: dict[str, LessonChanges] = field(default_factory=dict)  # by lesson
    history: list[Step] = field(default_factory=list)  # replaced, never changed: copies share it

    lessons: dict[str, "Workspace"] = field(default_factory=dict)
    jobs: Jobs = field(default_factory=Jobs)
    cache: StageCache = field(default_factory=StageCache)
    extensions: int = 0
    token: str = field(default_factory=secrets.token_urlsafe)  # known to its own browser tab alone

    playing: bool = False  # whether SMO is being stepped through
    before_edit: Picture | None = None  # the picture from before the last edit
    pruned: bool = False  # whether that edit kept only the support vectors
    drag: float = 0  # identifies the latest drag of a point
    sliding: str = ""  # the number that the latest step has changed, and may change further
    selected: int | None = None
    probe: tuple[float, float] | None = None
    input_errors: dict[str, str] = field(default_factory=dict)  # about input, by control

    @property
    def setup(self) -> Setup:
        return Setup(self.settings, self.page)

    @property
    def work(self) -> DataWork:
        return DataWork(self.setup, self.files, self.prediction_file, self.other_readings)

    @property
    def works(self) -> dict[str, DataWork]:
        """Every data set that has been used, the one on show last."""
        return self.remembered | {self.work.key: self.work}

    @property
    def shown(self) -> Picture | None:
        """The latest finished picture."""
        picture: Picture | None = self.jobs.latest(PICTURE)
        return picture

    @property
    def experiment(self) -> Experiment:
        return Experiment(self.settings, self.files, TIME_LIMIT, self.extensions, self.cache)

    @property
    def plot_key(self) -> str:
        return f"{self.name}-plot"

    @property
    def has_table(self) -> bool:
        """Whether the data is a file or an example, rather than a toy or a file yet to come."""
        return bool(self.files.train) if self.settings.data == UPLOAD else not self.settings.is_toy

    @property
    def task(self) -> Task | None:
        """None while the data cannot be used."""
        try:
            return self.experiment.task
        except ValueError:
            return None

    @property
    def model(self) -> Model:
        return self.settings.model_for(self.task or "classification")

    @property
    def last_step(self) -> Step | None:
        """What Undo would take back. A step that has come to nothing does not count."""
        return next((step for step in reversed(self.history) if self._matters(step)), None)

    def change(self, **values: Any) -> None:
        """Set any settings or page state by name. A change of settings can be undone."""
        names = [name for name in STAGES if name in values and values[name] != self.setup[name]]
        if not names or names == [self.sliding]:
            self._set(values)
            return
        self.apply(KINDS[names[0]].label, **values)
        if len(names) == 1 and isinstance(KINDS[names[0]], Number):
            self.sliding = names[0]

    def apply(self, label: str, /, **values: Any) -> None:
        """Set these as one step, which Undo calls `label`."""
        if values.get("data", self.settings.data) != self.settings.data:
            self.open(Files(), self.setup.changed(**Settings().values("edit") | values), label)
        else:
            self._record(label, replace(self.page, **_page_state(values)))
            self._set(values)

    def adopt(self, new: Settings) -> None:
        old, self.settings = self.settings, new
        self.input_errors.clear()
        if new.key("data") != old.key("data"):
            self.selected = None
        if new.key("data", "split", "view") != old.key("data", "split", "view"):
            self.probe = None
        if new.key("data", "split", "model") != old.key("data", "split", "model"):
            self.before_edit, self.pruned, self.extensions = None, False, 0

    def choose(self, key: str) -> None:
        """Move to another data set, as it was left if it has been used before."""
        if key not in (self.work.key, UPLOAD):
            self._show(self.entered(key))

    def entered(self, key: str) -> DataWork:
        """That data set as `choose` would show it."""
        if (left := self.works.get(key)) is None:
            return DataWork(self.setup.moved_to(Setup.of(key)))
        return replace(left, setup=self.setup.returned_to(left.setup))

    def add(self, train: Upload) -> str:
        """Put a file in the list of data sets, and return its key."""
        new = self.setup if self.work.awaits_file else self.setup.moved_to(Setup.of(UPLOAD))
        if key_of(train) not in self.works:
            self.remembered[key_of(train)] = DataWork(new, Files(train))
        return key_of(train)

    def open(self, files: Files, setup: Setup, label: str = "Opening a scene") -> None:
        """Put these in the place of whatever work there is on their data set, as one step."""
        work = DataWork(setup, files if setup.settings.data == UPLOAD else Files())
        if kept := self.works.get(work.key):
            work = replace(work, prediction_file=kept.prediction_file)
        self.open_work(work, label)

    def open_work(self, work: DataWork, label: str) -> None:
        is_unused = work.key not in self.works and work.setup.settings.data != UPLOAD
        unused = DataWork(Setup.of(work.key)) if is_unused else None
        self._record(label, work.setup.page, self.remembered.get(work.key, unused))
        self._show(work)

    def checkpoint(self) -> None:
        """Call before an edit, so that it can be undone and the old boundary stays in view."""
        self._record("Editing points", self.page)
        self.before_edit, self.pruned = self.shown, False

    def undo(self) -> None:
        """Take back the last step. A file that it brought stays in the list of data sets."""
        if (step := self.last_step) is None:
            return
        self.history = self.history[: max(k for k, s in enumerate(self.history) if s is step)]
        self.before_edit, self.pruned = self.shown, False
        self._show(self._before(step))
        if step.replaced:
            self.remembered[step.replaced.key] = step.replaced

    def forget(self, train: Upload) -> None:
        """Drop a file with all that belongs to it, beyond the reach of Undo."""
        key = key_of(train)
        if self.work.key == key:
            self.choose(next(reversed(self.remembered), Settings.data))
        self.remembered.pop(key, None)
        self.history = [
            replace(step, replaced=None) if step.replaced and step.replaced.key == key else step
            for step in self.history
            if step.shown.key != key
        ]
        self.searches = self.searches.without(train)
        self.jobs.clear()

    def become(self, other: "Workspace") -> None:
        """Take on all of another's state, so that whatever refers to this one follows."""
        self.jobs.clear()
        vars(self).update(vars(other))

    def go_on(self) -> None:
        self.extensions += 1

    def probe_in(self, picture: Picture) -> explain.Probe | None:
        machine = picture.result and picture.result.machine(self.page.pair)
        return explain.probe(picture, machine, *self.probe) if machine and self.probe else None

    def _set(self, values: dict[str, Any]) -> None:
        if any(values.get(name, self.setup[name]) != self.setup[name] for name in GENERATING):
            values = Settings().values("edit") | values  # the edits belong to the old points
        setup = self.setup.changed(**values)
        self.page = setup.page
        self.adopt(setup.settings)

    def _record(self, label: str, page: PageState, replaced: DataWork | None = None) -> None:
        names = tuple(name for name, value in vars(page).items() if value != self.setup[name])
        self.history = [*self.history[-MAX_UNDOS:], Step(label, self.work, replaced, names)]
        self.sliding = ""

    def _before(self, step: Step) -> DataWork:
        """The work that `step` began with, under today's page state but for what it changed."""
        old = step.shown.setup
        now = self.setup if step.shown.key == self.work.key else self.setup.moved_to(old)
        page = replace(now.page, **{name: old[name] for name in step.page_names})
        return replace(step.shown, setup=Setup(old.settings, page))

    def _matters(self, step: Step) -> bool:
        other = step.replaced
        is_back = other is None or self.remembered.get(other.key) == other
        return self._before(step) != self.work or not is_back

    def _show(self, work: DataWork) -> None:
        if (work.key, work.files) != (self.work.key, self.files):
            self.jobs.leave_data()
            self.cache, self.extensions = StageCache(), 0
            self.before_edit = self.selected = self.probe = None
        self.remembered = {k: v for k, v in self.works.items() if k not in (work.key, UPLOAD)}
        self.files, self.prediction_file = work.files, work.prediction_file
        self.other_readings, self.page, self.sliding = work.other_readings, work.setup.page, ""
        self.adopt(work.setup.settings)


def _page_state(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in STAGES}
