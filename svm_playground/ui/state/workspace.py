"""All of a visitor's work: settings, page state, files and edits, and the jobs that follow them."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from svm_playground.experiment import Experiment, Files, Picture, Upload, explain
from svm_playground.experiment.stages import StageCache
from svm_playground.jobs import Jobs
from svm_playground.models import Model
from svm_playground.settings import UPLOAD, PageState, Settings, Setup
from svm_playground.tables import Task

TIME_LIMIT = 20.0  # seconds that a fit runs before it is shown unfinished
MAX_UNDOS = 200
PICTURE = "picture"  # the slot of the main plot's job


@dataclass(eq=False)
class Workspace:
    """A visitor has a main workspace, which every page shares; a lesson has one of its own."""

    name: str
    settings: Settings
    files: Files = field(default_factory=Files)
    page: PageState = field(default_factory=PageState)
    to_predict: dict[str, Upload] = field(default_factory=dict)  # by the data set it is read like
    lessons: dict[str, "Workspace"] = field(default_factory=dict)
    jobs: Jobs = field(default_factory=Jobs)
    cache: StageCache = field(default_factory=StageCache)
    history: list[Settings] = field(default_factory=list)
    remembered: dict[str, Setup] = field(default_factory=dict)  # by data set, latest last
    extensions: int = 0
    token: str = field(default_factory=secrets.token_urlsafe)  # known to its own browser tab alone

    playing: bool = False  # whether SMO is being stepped through
    before_edit: Picture | None = None  # the picture from before the last edit
    pruned: bool = False  # whether that edit kept only the support vectors
    drag: float = 0  # identifies the latest drag of a point
    selected: int | None = None
    probe: tuple[float, float] | None = None
    input_errors: dict[str, str] = field(default_factory=dict)  # about input, by control

    @property
    def setup(self) -> Setup:
        return Setup(self.settings, self.page)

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

    def change(self, **values: Any) -> None:
        """Set any settings or page state by name."""
        setup = self.setup.changed(**values)
        new, self.page = setup.settings, setup.page
        if new.key("data") != self.settings.key("data") and self.settings.is_edited:
            self.checkpoint()  # the edits belong to the old points; Undo brings both back
            new = replace(new, removed=frozenset(), placed=())
        self.adopt(new)

    def adopt(self, new: Settings) -> None:
        old, self.settings = self.settings, new
        self.input_errors.clear()
        if new.key("data") != old.key("data"):
            self.selected = None
        if new.key("data", "split", "view") != old.key("data", "split", "view"):
            self.probe = None
        if new.key("data", "split", "model") != old.key("data", "split", "model"):
            self.before_edit, self.pruned, self.extensions = None, False, 0

    def choose(self, data: str) -> None:
        """Move to another data set, as it was left if it has been used before."""
        self.remembered.pop(self.settings.data, None)
        self.remembered[self.settings.data] = self.setup
        self._start(self.setup.moved_to(self.remembered.get(data) or Setup.of(data)))

    def open(self, files: Files, setup: Setup | None = None) -> None:
        """Start on a new upload, or on a whole scene."""
        awaited = self.settings.data == UPLOAD and not self.files.train  # by a link: keep its model
        fresh = self.setup if awaited else self.setup.moved_to(Setup.of(UPLOAD))
        self.remembered[self.settings.data] = self.setup
        if files.train is not self.files.train:
            self.to_predict.pop(UPLOAD, None)  # it was read like the old file
        self.files = files
        self._start(setup or fresh)

    def checkpoint(self) -> None:
        """Call before an edit, so that it can be undone and the old boundary stays in view."""
        self.history = [*self.history[-MAX_UNDOS:], self.settings]
        self.before_edit, self.pruned = self.shown, False

    def undo(self) -> None:
        if self.history:
            self.before_edit, self.pruned = self.shown, False
            self.adopt(replace(self.settings, **self.history.pop().values("data", "edit")))

    def go_on(self) -> None:
        self.extensions += 1

    def probe_in(self, picture: Picture) -> explain.Probe | None:
        machine = picture.result and picture.result.machine(self.page.pair)
        return explain.probe(picture, machine, *self.probe) if machine and self.probe else None

    def _start(self, setup: Setup) -> None:
        self.page = setup.page
        self.adopt(setup.settings)
        self.jobs.clear()
        self.cache, self.history, self.before_edit = StageCache(), [], None
